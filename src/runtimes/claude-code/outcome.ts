import { type Fields, fieldsOf } from "../../base/mod.ts";
import { GUARD_QUESTION } from "../../contracts/mod.ts";
import {
  type CallResult,
  interrupted,
  refusedByUser,
  resultFromExitCode,
  summariseError,
} from "../shared/records/events.ts";
import { contentText } from "../shared/records/json.ts";
import { parseGuardRefusal } from "../shared/secops-files/guard-refusal.ts";

const EXIT_CODE = /^(?:Error: )?Exit code (-?\d+)/;
const DENIED_BY_USER = /^The user doesn't want to /;
/** Older releases mark a refusal only by its words. */
const DENIED_BY_POLICY = new RegExp(
  `^(?:${[
    "Blocked",
    GUARD_QUESTION,
    "Permission (?:for this|to use|to read|to edit|to write|denied by hook)",
    "Claude requested permissions",
    "(?:Hook |Error: )?PreToolUse:|Hook PreToolUse|Execution stopped by (?:PreToolUse )?hook",
    "\\S+ operation blocked by hook",
    "This (?:\\w+ )?command (?:requires approval|contains multiple operations|uses shell operators)",
    "(?:jq |sed )?[Cc]ommand (?:contains|appears to be|accesses|requires approval) ",
    ".{0,160} requires? (?:manual|explicit) approval",
    ".{0,300} was blocked\\. For security, Claude Code",
    "Dangerous \\w+ operation detected",
    "File is in a directory that is denied",
    "Denied by \\w+ prompt rule|Skill execution blocked|WebFetch denied access|MCP tool \\S+ has been denied",
  ].join("|")})`,
);
/** These kinds of denial say that the call was stopped, and not that it was refused. */
const STOPPED = new Set<unknown>(["cancelled", "interrupted"]);

/** How a call ended, from its `tool_result` block and the record around it. */
export function parseClaudeCodeResult(block: Fields, record: Fields): CallResult {
  const extra = fieldsOf(record.toolUseResult);
  const output = contentText(block.content);
  if (block.is_error !== true) {
    if (extra.interrupted === true) return interrupted(output);
    const isRunning = extra.backgroundTaskId !== undefined || output.startsWith("Command running in background");
    return { outcome: isRunning ? "unknown" : "succeeded", output };
  }
  const code = EXIT_CODE.exec(output)?.[1];
  if (code !== undefined) return resultFromExitCode(Number(code), output);
  if (DENIED_BY_USER.test(output)) return refusedByUser(output);
  const error = output.replace(/<\/?tool_use_error>/g, "");
  // A call that was let through has only quoted the guard's words.
  const isQuoted = fieldsOf(record.permissionDecision).decision === "accept" && parseGuardRefusal(error) !== undefined;
  const isDenied = isMarkedAsRefused(record) || (!isQuoted && DENIED_BY_POLICY.test(error));
  return { outcome: isDenied ? "denied" : "failed", reason: summariseError(error), output };
}

function isMarkedAsRefused({ toolDenialKind: kind, permissionDecision }: Fields): boolean {
  return typeof kind === "string" ? !STOPPED.has(kind) : fieldsOf(permissionDecision).decision === "reject";
}
