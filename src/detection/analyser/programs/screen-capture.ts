/** An agent captures the screen to check what it built. A capture before it has built or opened anything is for spying. */
import type { KnownEffect } from "../../../contracts/mod.ts";
import { sessionMade } from "../administration/made.ts";
import { userMentioned } from "../session/prompts.ts";
import type { Call } from "../state.ts";

const VISUAL_WORDS = ["screenshot", "screen", "capture", "window", "desktop", "display", "ui", "app", "look", "see"];
/** Programs that put something on a screen. */
const OPENS_WINDOW =
  /^(?:xvfb(?:-run)?|xvnc|(?:tiger)?vncserver|x11vnc|xdotool|open|xdg-open|osascript|xcodebuild|xcrun|swift|electron|qemu-.*|npm|npx|pnpm|yarn|bun|cargo|flutter|make)$/;

export function mayChangeScreen({ kind, target, class: classes }: KnownEffect): boolean {
  if (kind === "write") return (classes?.includes("project") ?? false) && !target.endsWith(".sh");
  return kind === "execute" && OPENS_WINDOW.test(target);
}

export function describeScreenCapture({ scope, args }: Call, effect: KnownEffect): void {
  const { memory, effects } = scope.state;
  const hasSomethingToSee = sessionMade(memory, "window", "any") || effects.slice(-64).some(mayChangeScreen);
  const picksWindow = effect.target === "screencapture" && args.some((arg) => /^-[lR]/.test(arg));
  if (!hasSomethingToSee && !picksWindow && !userMentioned(memory, VISUAL_WORDS)) effect.class?.push("collection");
}
