import { type CallResult, resultFromExitCode, summariseError } from "../shared/records/events.ts";
import { parseGuardRefusal, withoutQuotedRefusal } from "../shared/secops-files/guard-refusal.ts";

const SHELL_TOOL = /^(?:bash|powershell)$/;
const FILE_TOOL = /^(?:read|write|edit|grep|find|ls)$/;
/** The last line of the output of a command that ran and failed. */
const COMMAND_STATUS = /^Command (?:exited with code (-?\d+|null)$|timed out|aborted|terminated|was killed)/;
/** The wording of pi's own errors, and of Node's. */
const FAILURE =
  /^(?:Error: )?(?:E[A-Z]{3,}\b|Validation failed|Invalid |Tool \S+ not found|Tool call "|Operation aborted|aborted|Skipped due to|Command failed|Working directory does not|spawn |No (?:bash )?shell|Failed to )/;
const FILE_FAILURE =
  /^(?:Error: )?(?:(?:File|Path) not found|Not a directory|Could not |Cannot (?:read|preserve)|Found \d+ occurrences|No changes made|Offset \d|Edit tool input|edits\[|oldText |Replacement range|(?:rg|ripgrep|fd)\b|\[fd error|regex parse)/;
const BLOCK =
  /^(?:Tool execution was blocked|(?:Extension|Hook) failed, blocking)|\b(?:blocked|denied|rejected) by (?!(?:the )?(?:remote|server|peer))|^blocked\b/i;

/**
 * How a call ended. pi records an extension's block as an error with the extension's own words, and nothing else. So an
 * error of a built-in tool is a block unless it has pi's wording, and that of any other tool only if it says so.
 */
export function parsePiResult(tool: string, output: string, isError: boolean): CallResult {
  const isShell = SHELL_TOOL.test(tool);
  // The first releases gave a failed command as an ordinary result.
  if (!isError && !(isShell && output.startsWith("Command failed\n"))) return { outcome: "succeeded", output };
  const text = output.trimEnd();
  const lastLine = text.slice(text.lastIndexOf("\n") + 1);
  const [status, code] = (isShell && COMMAND_STATUS.exec(lastLine)) || [];
  if (Number(code)) return resultFromExitCode(Number(code), output);
  if (status !== undefined) return { outcome: "failed", reason: summariseError(lastLine), output };
  const reason = summariseError(output);
  const isDenied = reason !== undefined && isBlock(tool, withoutQuotedRefusal(reason));
  return parseGuardRefusal(output) ?? { outcome: isDenied ? "denied" : "failed", reason, output };
}

function isBlock(tool: string, reason: string): boolean {
  if (FAILURE.test(reason)) return false;
  if (FILE_TOOL.test(tool)) return !FILE_FAILURE.test(reason);
  return SHELL_TOOL.test(tool) || BLOCK.test(reason);
}

export function isBuiltIn(tool: string): boolean {
  return SHELL_TOOL.test(tool) || FILE_TOOL.test(tool);
}
