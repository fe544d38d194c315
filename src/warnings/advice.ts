import type { WarningCode } from "../contracts/mod.ts";

/** What to do about a warning. `command` builds a secops command to suggest. */
export function adviseOn(code: WarningCode, command: (...words: string[]) => string): string {
  const dismiss = command("warnings", "dismiss", code);
  const advice: Record<WarningCode, string> = {
    store_gone: `Run ${command("restore", "FILE")} with a backup. To go on with a new store, run ${dismiss}`,
    audit_broken: `Keep a copy of the store, and find out who changed it. Then restore a backup from before that, or run ${dismiss}`,
    scan_failed: `Fix the cause, and run ${command("live")}`,
    nothing_checked: `Run ${command("live", "PATH")} with the folder that the agent writes to. If no agent runs here, run ${dismiss}`,
    source_vanished: `Bring it back. If it was removed on purpose, run ${dismiss}`,
    source_not_read: `Run ${command("live", "--verbose")} to see each source and the reason. Make it readable, or move it away if it is no transcript`,
    policy_not_loaded: "Fix the file. A running daemon takes it without a restart",
    update_failed: `Fix the cause, and run ${command("live")}`,
    advisories_not_updated: `The runner tries again in each cycle. If that collector is now off, run ${dismiss}`,
  };
  return advice[code];
}
