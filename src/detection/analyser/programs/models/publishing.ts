/** Publishing a package, which takes along any key in its files. */
import type { KnownEffect } from "../../../../contracts/mod.ts";
import { keysUnder } from "../../git/staging.ts";
import { packedSecrets } from "../../session/file-readers.ts";
import { watchOutput } from "../../session/watch-output.ts";
import { type Call, emit } from "../../state.ts";
import { displayText } from "../../value-taint.ts";

const PUBLISHING_VERBS: Record<string, string> = { gem: "push", twine: "upload" };

/** Does nothing unless the call packs or publishes the package in the current folder. */
export function publishPackage(call: Call): void {
  const { state, cwd } = call.scope;
  const verbs = call.args.slice(0, 2);
  const publishes = verbs.includes(PUBLISHING_VERBS[call.program] ?? "publish") && verbs[0] !== "run";
  if (!publishes && !verbs.includes("pack")) return;
  const subject = displayText(state, cwd);
  if (!publishes || call.args.some((arg) => /^--dry-run(?:=true)?$|localhost|127\.0\.0\.1/.test(arg))) {
    watchOutput(call, { reader: "package-files", subject });
    return;
  }
  const effect: KnownEffect = {
    kind: "send",
    target: "a package registry",
    class: ["recipient", "registry"],
    action: "http",
  };
  const carries = [...keysUnder(call, cwd), ...packedSecrets(state.memory, subject)];
  if (carries.length > 0) emit(call, { ...effect, carries });
  else watchOutput(call, { reader: "package-files", subject, effect });
}
