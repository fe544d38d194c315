import { fieldsOf, isFields, parseJson } from "../../base/mod.ts";
import { type CallResult, resultFromExitCode, summariseError } from "../shared/records/events.ts";
import { contentText } from "../shared/records/json.ts";
import { parseGuardRefusal } from "../shared/secops-files/guard-refusal.ts";

const BODY = /^Output:\n?/m;
const EXIT_CODE = /^(?:Process exited with code|Exit code:) (-?\d+)$/gm;
const RUNNING = /^Process running with session ID (\d{1,20})$/m;
const YIELDED = /^Script running with cell ID (\S{1,64})/;
const DENIAL =
  /^[^\n]{0,200}?(?:rejected by (?:(?:the )?user|configuration)|rejected: |Rejected\(|approval policy is|blocked by (?:policy|PreToolUse hook|app configuration))|^(?:This action was rejected due to|automatic approval review denied|user (?:rejected|cancelled) MCP)/;
const FAILURE = /^(?:[\w ]{0,40}\bfailed\b|aborted|unsupported call|execution error|err: |error: )/i;

export interface CodexResult extends CallResult {
  /** The ID of the process, if it is still running. */
  process?: string;
  /** The ID of the script, if it is still running. */
  cell?: string;
  /** True if the output shows that a process exited. */
  exited?: boolean;
}

/** How a call ended, from its result's `output`: text under a header, JSON with metadata, or a list of blocks. */
export function parseCodexResult(value: unknown): CodexResult {
  const text = contentText(isFields(value) ? (value.content ?? value.output) : value);
  // Some releases go on to quote the command, which could imitate a header.
  const refused = parseGuardRefusal(text);
  if (refused && isRefusal(text)) return refused;
  const wrapped = fieldsOf(text.startsWith('{"output":') ? parseJson(text) : value);
  const { exit_code: exitCode } = fieldsOf(wrapped.metadata);
  if (typeof exitCode === "number")
    return { ...resultFromExitCode(exitCode, contentText(wrapped.output)), exited: true };

  // Search only the header, which Codex writes. The command's own output could contain the same words.
  const body = BODY.exec(text);
  const header = body === null ? text.slice(0, 200) : text.slice(0, body.index);
  const output = body === null ? text : text.slice(body.index + body[0].length);
  // Take the last match, because the header may begin by quoting the command.
  const code = [...header.matchAll(EXIT_CODE)].at(-1)?.[1];
  if (code !== undefined) return { ...resultFromExitCode(Number(code), output), exited: true };
  const process = RUNNING.exec(header)?.[1];
  if (process !== undefined || text.startsWith("Script running")) {
    return { outcome: "unknown", output, process, cell: YIELDED.exec(text)?.[1] };
  }
  if (text.startsWith("Script terminated")) return { outcome: "failed", reason: "Script terminated", output: text };
  if (isRefusal(text)) return { outcome: "denied", reason: summariseError(text), output: text };
  if (FAILURE.test(text) || wrapped.success === false)
    return { outcome: "failed", reason: summariseError(text), output: text };
  return { outcome: "succeeded", output: text };
}

export function isRefusal(error: string): boolean {
  return DENIAL.test(error);
}
