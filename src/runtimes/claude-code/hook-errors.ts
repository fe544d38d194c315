/** Claude Code's records of a hook that failed. Only those of the guard, before a call or a prompt, are read. */
import { type Fields, fieldsOf } from "../../base/mod.ts";
import { GUARD_REFUSAL } from "../../contracts/mod.ts";
import { firstString, stringOf } from "../shared/records/json.ts";
import { isGuardCommand } from "../shared/secops-files/hook-error.ts";

const BEFORE_ACTING = new Set<unknown>(["PreToolUse", "PreSkillShellCommand", "UserPromptSubmit"]);
/** A hook that answers in JSON is not named. One that fails closed, or exits with 2, is. */
const NAMED_HOOK =
  /^(?:PreToolUse:\S{1,200} hook error: |UserPromptSubmit operation blocked by hook:\n)\[([^\n]{1,2000}?)\]: /;

/** The error in an attachment, which is written when the call goes ahead regardless. */
export function parseHookAttachment(record: Fields): string | undefined {
  const attachment = fieldsOf(record.attachment);
  const { type, hookEvent, command, exitCode, timedOut } = attachment;
  const isTimeout = type === "hook_cancelled" && timedOut === true;
  if (!isTimeout && type !== "hook_non_blocking_error" && type !== "hook_error_during_execution") return undefined;
  if (!BEFORE_ACTING.has(hookEvent) || !isGuardCommand(command)) return undefined;
  if (isTimeout) return "timed out";
  const message = firstString(attachment, ["stderr", "content"])?.replace("Failed with non-blocking status code: ", "");
  return [...(typeof exitCode === "number" ? [`exit ${exitCode}`] : []), ...(message ? [message] : [])].join(": ");
}

/** The error in the words with which a call or a prompt was refused. */
export function parseHookRefusal(refusal: unknown): string | undefined {
  const text = stringOf(refusal) ?? "";
  const [opening, command] = NAMED_HOOK.exec(text) ?? [];
  if (opening === undefined || !isGuardCommand(command)) return undefined;
  const error = text.slice(opening.length);
  return error.startsWith(GUARD_REFUSAL) ? undefined : error;
}
