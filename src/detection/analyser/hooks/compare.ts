/** Whether one state of a runtime's settings guards less than another. */
import { coversMatcher } from "./entries.ts";
import { findWeakerCommand } from "./guard-command.ts";
import type { HookFormat } from "./hook-format.ts";
import type { GuardHook, HookInspection } from "./inspect.ts";

/** Where a hook had no timeout of its own, this much is as good as the runtime's default of minutes. */
const AMPLE_SECONDS = 30;

export function isShorterTimeout(
  { entry }: HookFormat,
  before: number | undefined,
  after: number | undefined,
): boolean {
  const usual = entry?.timeout.defaultSeconds ?? AMPLE_SECONDS;
  return (after ?? usual) < (before ?? Math.min(usual, AMPLE_SECONDS));
}

function findWeakerHook(format: HookFormat, before: GuardHook, after: GuardHook): string | undefined {
  const obstacle = after.obstacles.find((text) => !before.obstacles.includes(text));
  if (obstacle) return obstacle;
  // The words of a command that is already wrapped say little of what it does.
  if (before.command !== after.command && after.obstacles.some((text) => text.startsWith("its command")))
    return "its command has changed";
  if (!coversMatcher(before.matcher, after.matcher)) return "it covers fewer tools";
  if (isShorterTimeout(format, before.timeoutSeconds, after.timeoutSeconds)) return "its timeout is shorter";
  if (before.hostFailsClosed && !after.hostFailsClosed) return "it no longer fails closed";
  if (before.trust?.hash && after.trust && JSON.stringify(before.trust) !== JSON.stringify(after.trust))
    return "the user would have to trust it again";
  return findWeakerCommand(before, after);
}

/**
 * Of the hooks that have the same command, an agent runs only one, and may choose the weakest. It does so after it has
 * applied their matchers.
 */
function findWeakerCopy(format: HookFormat, before: HookInspection, after: HookInspection): string | undefined {
  for (const copy of after.hooks) {
    const losses = before.hooks
      .filter(({ event, command }) => event === copy.event && command === copy.command)
      .map((hook) => findWeakerHook(format, hook, { ...copy, matcher: hook.matcher, trust: hook.trust }));
    if (losses.length > 0 && !losses.includes(undefined)) return `a copy may run in its place, and ${losses[0]}`;
  }
  return undefined;
}

/** Each hook needs a successor that does at least as much. Returns what the first one without lost. */
export function findWeakening(format: HookFormat, before: HookInspection, after: HookInspection): string | undefined {
  for (const hook of before.hooks) {
    const losses = after.hooks
      .filter(({ event, scope, file }) => event === hook.event && (file === hook.file || scope !== "project"))
      .map((successor) => findWeakerHook(format, hook, successor));
    if (!losses.includes(undefined)) return losses[0] ?? `${hook.event} no longer runs it`;
  }
  if (before.hooks.length === 0) return undefined;
  const changed =
    after.variables.find((pair) => !before.variables.includes(pair)) ??
    before.variables.find((pair) => pair.startsWith("SECOPS_") && !after.variables.includes(pair));
  return changed ? `its ${changed.split("=")[0]} changes` : findWeakerCopy(format, before, after);
}
