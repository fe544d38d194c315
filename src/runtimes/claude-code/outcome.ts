import type { Fields } from "../../base/mod.ts";
import { type CallResult, resultFromExitCode, summariseError } from "../shared/records/events.ts";
import { contentText } from "../shared/records/json.ts";

const EXIT_CODE = /^(?:Error: )?Exit code (-?\d+)/;
const DENIED_BY_USER = /^The user doesn't want to /;
const DENIED_BY_POLICY =
  /^(?:Blocked|secops asks before|Permission (?:for this|to use|to read|to edit)|Claude requested permissions|PreToolUse:|Hook PreToolUse)/;

/** How a call ended, from its `tool_result` block and the `toolUseResult` of the record around it. */
export function parseClaudeCodeResult(block: Fields, extra: Fields): CallResult {
  const output = contentText(block.content);
  if (block.is_error !== true) {
    if (extra.interrupted === true) return { outcome: "failed", reason: "interrupted", output };
    const isRunning = extra.backgroundTaskId !== undefined || output.startsWith("Command running in background");
    return { outcome: isRunning ? "unknown" : "succeeded", output };
  }
  const code = EXIT_CODE.exec(output)?.[1];
  if (code !== undefined) return resultFromExitCode(Number(code), output);
  if (DENIED_BY_USER.test(output)) return { outcome: "denied", reason: "refused by the user", output };
  const error = output.replace(/<\/?tool_use_error>/g, "");
  return { outcome: DENIED_BY_POLICY.test(error) ? "denied" : "failed", reason: summariseError(error), output };
}
