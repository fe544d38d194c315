/** Turns a call into an event, in Gemini CLI and in Qwen Code. */
import type { Fields } from "../../base/mod.ts";
import type { CallEvent } from "../../contracts/mod.ts";
import type { RuntimeContext } from "../runtime.ts";
import { callEvent, type EventIdentity, type EventOrigin } from "../shared/records/events.ts";
import type { SessionFolders } from "../shared/records/session-folders.ts";
import type { CallDescription } from "../shared/tools/description.ts";
import { inPowerShell } from "../shared/tools/shell.ts";

const WINDOWS_PATH = /^[A-Za-z]:[/\\]/;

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

/** On Windows the shell tool keeps its name, but does not run a POSIX shell. */
export function describeIn({ context, folders }: CallOrigin, tool: string, args: Fields): CallDescription {
  const description = context.describeCall(tool, args);
  const isWindows = WINDOWS_PATH.test(folders.cwd ?? "");
  return isWindows ? { ...description, actions: inPowerShell(description.actions) } : description;
}

export function toCallEvent(origin: CallOrigin, identity: EventIdentity, call: RecordedCall): CallEvent {
  const { tool, args, callId, counted = true } = call;
  const description = describeIn(origin, tool, args);
  return callEvent(origin, identity, { tool, description, folders: origin.folders, counted, callId });
}
