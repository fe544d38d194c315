/** The fields and the answer of Claude Code's hooks, which other hosts have copied. */
import type { Fields } from "../../base/mod.ts";
import type { HookInput, HookOrigin, Refusal } from "../shared/hooks/protocol.ts";
import { parseRecordId } from "../shared/records/hash.ts";
import { stringOf } from "../shared/records/json.ts";

const BEFORE_CALL = new Set<unknown>(["PreToolUse", "PreSkillShellCommand"]);

export function readOrigin(payload: Fields): HookOrigin {
  return {
    session: parseRecordId(payload.session_id) ?? "",
    thread: parseRecordId(payload.agent_id),
    cwd: stringOf(payload.cwd),
  };
}

export function permissionFields({ action, reason }: Refusal): Fields {
  return { permissionDecision: action === "block" ? "deny" : "ask", permissionDecisionReason: reason };
}

export function refuseAsClaudeCode(refusal: Refusal, { payload }: HookInput): object {
  const { hook_event_name: hookEventName = "PreToolUse" } = payload;
  if (!BEFORE_CALL.has(hookEventName)) return { decision: "block", reason: refusal.reason };
  return { hookSpecificOutput: { hookEventName, ...permissionFields(refusal) } };
}
