import { type Fields, fieldsOf } from "../../base/mod.ts";
import {
  type CallResult,
  interrupted,
  refusedByUser,
  resultFromExitCode,
  summariseError,
} from "../shared/records/events.ts";
import { contentText } from "../shared/records/json.ts";
import { parseGuardRefusal, withoutQuotedRefusal } from "../shared/secops-files/guard-refusal.ts";

const DENIED_BY_USER = /^The user (?:rejected permission|dismissed )/;
const DENIED_BY_RULE =
  /^(?:The user has specifi(?:ed a rule|cally restricted)|This command references paths outside|Command '.*' is not allowed|File .* is not in the current working directory)/;
/** What OpenCode, the system or a server says when a call goes wrong. */
const FAILURE =
  /^(?:Tool execution (?:aborted|was interrupted)|Aborted|Cancelled|Interrupted|Invalid |File not found|Request failed|MCP error|Model tried to call|Failed to |NotFound\b|\w+Error\b|E[A-Z]{3,}\b|The \w+ tool was called with invalid)|\bE(?:NOENT|ACCES|PERM)\b|\bspawn\b|operation was aborted|timed out/;
const REFUSAL = /^Do not |\b(?:block(?:ed|s)|den(?:y|ied)|refused|forbidden|prohibited|not allowed|policy|secops)\b/i;

/** How a call ended, from its part's `state`. Undefined while it has not. */
export function parseOpenCodeResult(tool: string, state: Fields): CallResult | undefined {
  const metadata = fieldsOf(state.metadata);
  if (state.status === "error") return fromError(tool, contentText(state.error), metadata);
  if (state.status !== "completed") return undefined;
  const output = contentText(state.output);
  // When OpenCode migrated its first format, a call that had thrown became a completed one with this mark.
  if (metadata.error === true) return fromError(tool, output, metadata);
  // The first releases ended a call that was cut off with this result.
  if (output === "request was aborted") return interrupted(output);
  // A call with arguments that its tool does not take is recorded as a call of `invalid`.
  if (tool === "invalid") return { outcome: "failed", reason: "invalid call", output };
  if (typeof metadata.exit === "number") return resultFromExitCode(metadata.exit, output);
  return metadata.exit === null ? interrupted(output) : { outcome: "succeeded", output };
}

function fromError(tool: string, text: string, metadata: Fields): CallResult {
  const error = text.replace(/^Error: /, "");
  // An aborted command keeps what it had printed.
  const printed = contentText(metadata.output);
  const output = printed === "" ? text : `${printed}\n${text}`;
  const opening = error.slice(0, 1000);
  if (DENIED_BY_USER.test(opening)) return refusedByUser(output);
  const isBlocked = parseGuardRefusal(opening) !== undefined || isPluginBlock(tool, withoutQuotedRefusal(opening));
  const isDenied = DENIED_BY_RULE.test(opening) || (printed === "" && isBlocked);
  return { outcome: isDenied ? "denied" : "failed", reason: summariseError(error), output };
}

/**
 * A plugin blocks a call by throwing, and only its message is recorded. The shell reports a failure by an exit code, so
 * there any unfamiliar error is a block. Other tools throw errors of their own, and the wording has to decide.
 */
function isPluginBlock(tool: string, error: string): boolean {
  return error !== "" && !FAILURE.test(error) && (tool === "bash" || REFUSAL.test(error));
}
