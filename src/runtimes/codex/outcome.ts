import { type Ending, endedWithCode, reasonOf } from "../shared/records/events.ts";
import { fieldsOf, isFields, parseJson, textOf } from "../shared/records/json.ts";

const BODY = /^Output:\n?/m;
const EXIT_CODE = /^(?:Process exited with code|Exit code:) (-?\d+)$/gm;
const RUNNING = /^Process running with session ID (\d{1,20})$/m;
const REFUSAL =
  /^[^\n]{0,200}?(?:rejected by (?:the )?user|rejected: |Rejected\(|approval policy is|blocked by policy)/;
const FAILURE = /^(?:[\w ]{0,40}\bfailed\b|aborted|unsupported call|execution error|err: |error: )/i;

export interface CodexEnding extends Ending {
  /** The ID of the process, if it is still running. */
  process?: string;
  /** The output shows that a process ended. */
  exited?: boolean;
}

/** How a call ended, from the `output` of its result: text under a header, JSON with metadata, or blocks. */
export function endingOf(value: unknown): CodexEnding {
  const text = textOf(isFields(value) ? (value.content ?? value.output) : value);
  const wrapped = fieldsOf(text.startsWith('{"output":') ? parseJson(text) : value);
  const { exit_code: exitCode } = fieldsOf(wrapped.metadata);
  if (typeof exitCode === "number") return { ...endedWithCode(exitCode, textOf(wrapped.output)), exited: true };

  // Only the header is the runtime's: a command may print these same words.
  const body = BODY.exec(text);
  const header = body === null ? text.slice(0, 200) : text.slice(0, body.index);
  const output = body === null ? text : text.slice(body.index + body[0].length);
  // The last, because the header may begin by quoting the command.
  const code = [...header.matchAll(EXIT_CODE)].at(-1)?.[1];
  if (code !== undefined) return { ...endedWithCode(Number(code), output), exited: true };
  const process = RUNNING.exec(header)?.[1];
  if (process !== undefined || text.startsWith("Script running")) return { outcome: "unknown", output, process };
  if (REFUSAL.test(text)) return { outcome: "denied", reason: reasonOf(text), output: text };
  if (FAILURE.test(text) || wrapped.success === false)
    return { outcome: "failed", reason: reasonOf(text), output: text };
  return { outcome: "succeeded", output: text };
}
