// Not through mod.ts, since the dashboard loads this file and has no TypeBox.
import { GUARD_TOOL } from "../contracts/policy.ts";

export function isGuardDecision({ kind, tool }: { kind: string; tool: string }): boolean {
  return kind === "record" && tool === GUARD_TOOL;
}
