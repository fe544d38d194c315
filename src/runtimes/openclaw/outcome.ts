import { type Fields, fieldsOf, parseJson } from "../../base/mod.ts";
import { type CallResult, resultFromExitCode, summariseError } from "../shared/records/events.ts";
import { contentText, firstString, stringOf } from "../shared/records/json.ts";
import { parseGuardRefusal, withoutQuotedRefusal } from "../shared/secops-files/guard-refusal.ts";

/** OpenClaw puts a warning above external text. It lists what injections ask for, so we would mistake it for one. */
const WARNING_START = "SECURITY NOTICE: The following content is from an EXTERNAL";
const WARNING = new RegExp(`${WARNING_START}[^<]{0,1000}?(?=<<<EXTERNAL_UNTRUSTED_CONTENT)`, "g");
const FENCE = /^<<<EXTERNAL_UNTRUSTED_CONTENT[^\n]*\n(?:Source:[^\n]*\n---\n)?/;

/** Older releases give a denied call the same status as a failed one, so only the wording tells them apart. */
const DENIAL_PATTERNS = [
  /^(?:tool call |command )?(?:blocked|denied)(?! hostname|: resolves)\b/i,
  /\b(?:blocked|denied|rejected) by (?!(?:the )?(?:remote|server|peer))/i,
  /\bapproval\b.{0,40}\b(?:timed out|unavailable|denied|required|cancell?ed|expired|rejected)/i,
  /^exec denied|^elevated is not available/i,
];

/** How a call ended, from a `toolResult` message or the `result` of a nested call. */
export function parseOpenClawResult(result: Fields, isError: boolean): CallResult {
  const output = withoutWarning(contentText(result.content));
  const details = result.details === undefined ? detailsInText(output) : fieldsOf(result.details);
  const { status, exitCode } = details;
  switch (status) {
    case "running":
    case "waiting":
    case "approval-pending":
      return { outcome: "unknown", output };
    case "blocked":
    case "denied":
    case "forbidden":
    case "approval-unavailable":
      return { outcome: "denied", reason: summariseError(errorText(details, output)) ?? status, output };
  }
  const hasFailed = status === "error" || status === "failed" || status === "timeout" || status === "killed";
  if (typeof exitCode === "number" && (exitCode !== 0 || !hasFailed)) return resultFromExitCode(exitCode, output);
  if (!hasFailed && !isError) return { outcome: "succeeded", output };
  const reason = summariseError(errorText(details, output));
  // With any other status the command did run, so the text is its own output and not a denial.
  const mayBeDenial = reason !== undefined && (status === "error" || status === undefined);
  return { outcome: mayBeDenial && isDenial(reason) ? "denied" : "failed", reason, output };
}

function isDenial(reason: string): boolean {
  return (
    parseGuardRefusal(reason) !== undefined || DENIAL_PATTERNS.some((words) => words.test(withoutQuotedRefusal(reason)))
  );
}

/** A failure's details are also written as the result's text, which remains if the `details` field was dropped. */
function detailsInText(output: string): Fields {
  const details = fieldsOf(output.startsWith('{\n  "status": "error"') ? parseJson(output) : undefined);
  return stringOf(details.tool) === undefined ? {} : details;
}

function errorText(details: Fields, output: string): string {
  return withoutWarning(firstString(details, ["reason", "error"]) ?? output).replace(FENCE, "");
}

export function withoutWarning(text: string): string {
  return text.includes(WARNING_START) ? text.replace(WARNING, "") : text;
}
