/** A skill's inline command is in the transcript only if it failed or was refused permission. */
import type { AgentEvent } from "../../contracts/mod.ts";
import type { RuntimeContext } from "../runtime.ts";
import {
  type CallResult,
  callEvent,
  type EventIdentity,
  type EventOrigin,
  resultEvent,
} from "../shared/records/events.ts";
import type { SessionFolders } from "../shared/records/session-folders.ts";

const FAILURE =
  /^(?:<tool_use_error>|<local-command-stderr>)?(?:Error: )?(?:Shell|Bash) command (permission check )?failed for pattern "(?:!`([^`]+)`|```!\s*([\s\S]+?)\n?```)": /;
const TOOL = "Bash";

/** The call that a skill's error shows, with its result. The model did not make it, so it is not counted. */
export function inlineCommandEvents(
  origin: EventOrigin & { context: RuntimeContext; state: { folders: SessionFolders } },
  { key, shared }: EventIdentity,
  error: string,
): AgentEvent[] {
  const [opening, wasRefused, inline, fenced] = FAILURE.exec(error) ?? [];
  if (opening === undefined) return [];
  const identity = { key: `${key}:inline`, shared };
  const description = origin.context.describeCall(TOOL, { command: inline ?? fenced });
  const output = error.slice(opening.length);
  const result: CallResult = wasRefused
    ? { outcome: "denied", reason: "refused by a permission check", output }
    : { outcome: "failed", reason: "a skill's inline command failed", output };
  return [
    callEvent(origin, identity, { tool: TOOL, description, folders: origin.state.folders, counted: false }),
    resultEvent(origin, identity, result),
  ];
}
