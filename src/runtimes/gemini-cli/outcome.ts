/** How a call ended, in Gemini CLI and in Qwen Code. */
import { type Fields, fieldsOf, listOf } from "../../base/mod.ts";
import {
  type CallResult,
  interrupted,
  refusedByUser,
  resultFromExitCode,
  summariseError,
} from "../shared/records/events.ts";
import { contentText, stringOf } from "../shared/records/json.ts";

const DENIED_BY_USER = /^\[Operation Cancelled\] (?:Reason: )?User (?:denied|did not allow)/;
const DENIED_BY_POLICY = new RegExp(
  `^(?:${[
    "Tool execution (?:blocked|denied)",
    'Tool execution for ".{1,200}" (?:denied by policy|requires user confirmation)',
    "Tool blocked by plan mode",
    "Permission denied by hook",
    "Qwen Code requires permission",
    "Unauthorized tool call",
    "Path not in workspace",
    "(?:File p|P)ath must be within",
    // A tool that would need approval is not offered when nobody can give it.
    'Tool "(?:run_shell_command|write_file|replace|edit|web_fetch)" not found',
  ].join("|")})`,
);
const COMMAND_REFUSED =
  /^Command(?: rejected:| injection detected:| substitution using | '.{1,2000}' is blocked by |\(s\) not in the allowed )/;
const IN_BACKGROUND = /^(?:Command (?:is running in|moved to) background|Background (?:shell|command) started)/;
const INTERRUPTED = /^Command (?:was (?:automatically )?cancelled|timed out)/;
const WRAPPER_START = /^<untrusted_context\b[^>\n]{0,200}>\n/;
const WRAPPER_END = "\n</untrusted_context>";
/** It repeats the command, which is no part of the output. */
const REPORT_START = /^(?:(?:Command: [\s\S]*?\n)?Directory: .*\n)?(?:Output|Stdout): /;
const REPORT_END =
  /(?:\nError: \(none\))?(?:(?:^|\n)Exit Code: (-?\d+|\(none\)))?(?:\nSignal: (.+))?(?:\nBackground PIDs: .+)?(?:\nProcess Group PGID: .+)?(?=\n\n|\n?$)/g;
const REPORT_END_LENGTH = 2000;

/** What the runtime recorded of a call's end. Any of it may be missing. */
export interface RecordedEnd {
  /** The body of its `functionResponse`. */
  response: Fields;
  status?: unknown;
  isShell: boolean;
}

export function parseResult({ response, status, isShell }: RecordedEnd): CallResult {
  const error = stringOf(response.error) ?? stringOf(fieldsOf(response.error).message);
  const output = unwrap(error ?? responseText(response));
  const isError = error !== undefined || status === "error" || status === "cancelled";
  if (isError && DENIED_BY_USER.test(output)) return refusedByUser(output);
  if ((isError && DENIED_BY_POLICY.test(output)) || (isShell && COMMAND_REFUSED.test(output))) {
    return { outcome: "denied", reason: summariseError(output), output };
  }
  if (status === "cancelled") return interrupted(output);
  const result: CallResult = isShell ? parseShellReport(output) : { outcome: "succeeded", output };
  if (!isError || result.outcome === "failed") return result;
  // A hook hid the result, but only after the call had run.
  return {
    ...result,
    outcome: output.startsWith("Tool result blocked") ? "unknown" : "failed",
    reason: summariseError(result.output),
  };
}

/** The `functionResponse` objects among a message's parts. */
export function listResponses(parts: unknown): Fields[] {
  return [parts].flat().flatMap((part) => {
    const { functionResponse } = fieldsOf(part);
    return functionResponse === undefined ? [] : [fieldsOf(functionResponse)];
  });
}

/** A tool that gives several parts has them beside its response, which then says only that it succeeded. */
export function withSiblingText(response: Fields, parts: unknown): Fields {
  const text = contentText(listOf(parts));
  return text === "" ? response : { ...response, output: `${responseText(response)}\n${text}` };
}

function responseText(response: Fields): string {
  const body = response.output ?? response.content;
  if (typeof body === "string" || Array.isArray(body)) return contentText(body);
  return Object.keys(response).length === 0 ? "" : JSON.stringify(body ?? response);
}

function unwrap(text: string): string {
  const start = WRAPPER_START.exec(text)?.[0].length;
  if (start === undefined) return text;
  const end = text.lastIndexOf(WRAPPER_END);
  return end < 0 ? text.slice(start) : text.slice(start, end) + text.slice(end + WRAPPER_END.length);
}

/** A command that fails is still a call that succeeded, with the exit code among the last lines of its report. */
function parseShellReport(report: string): CallResult {
  if (IN_BACKGROUND.test(report)) return { outcome: "unknown", output: report };
  if (INTERRUPTED.test(report)) return interrupted(report);
  const body = report.replace(REPORT_START, "");
  const tailStart = Math.max(0, body.length - REPORT_END_LENGTH);
  const end = [...body.slice(tailStart).matchAll(REPORT_END)].findLast(([text]) => text !== "");
  const [lines = "", code = "0", signal = "(none)"] = end ?? [];
  const at = end === undefined ? body.length : tailStart + end.index;
  const output = (body.slice(0, at) + body.slice(at + lines.length)).replace(/^\(empty\)$/, "");
  if (signal !== "(none)" && signal !== "0") return { outcome: "failed", reason: "killed by a signal", output };
  return code === "(none)" ? { outcome: "unknown", output } : resultFromExitCode(Number(code), output);
}
