/** Turns a call into an event, in Gemini CLI and in Qwen Code. */
import type { Fields } from "../../base/mod.ts";
import type { CallEvent } from "../../contracts/mod.ts";
import type { RuntimeContext } from "../runtime.ts";
import { callEvent, type EventIdentity, type EventOrigin } from "../shared/records/events.ts";
import type { SessionFolders } from "../shared/records/session-folders.ts";

export const SHELL_TOOL = "run_shell_command";

export interface CallOrigin extends EventOrigin {
  context: RuntimeContext;
  folders: SessionFolders;
}

export interface RecordedCall {
  tool: string;
  args: Fields;
  callId?: string;
  counted?: boolean;
}

export function toCallEvent(origin: CallOrigin, identity: EventIdentity, call: RecordedCall): CallEvent {
  const { context, folders } = origin;
  const { tool, args, callId, counted = true } = call;
  const description = context.describeCall(tool, args);
  // Earlier releases give an MCP tool its bare name, so any tool that is not built in is some server's.
  for (const action of description.actions) if (action.type === "tool") action.server ??= "unknown";
  return callEvent(origin, identity, { tool, description, folders, counted, callId });
}
