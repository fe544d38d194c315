import type { Fields } from "../../base/mod.ts";
import type { AgentEvent, SessionDetails } from "../../contracts/mod.ts";
import type { RuntimeContext } from "../runtime.ts";
import type { EventIdentity, EventOrigin } from "../shared/records/events.ts";
import { parseRecordId, shortHash } from "../shared/records/hash.ts";
import type { PendingCall } from "../shared/records/pending.ts";
import type { SessionFolders } from "../shared/records/session-folders.ts";
import type { OutputKind } from "./outcome.ts";

export const STARTS_WITH_UUID = /^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/i;

export interface OpenCall extends PendingCall {
  thread: string;
  gives?: OutputKind;
  /** The ID of the shell that this call polls or types into. */
  polls?: string;
  /** It is a command that the user typed, and so no call of the agent's. */
  isTyped?: boolean;
}

export interface State {
  id?: string;
  parent?: string;
  time: number;
  folders: SessionFolders;
  details: SessionDetails;
  pending: OpenCall[];
  /** Background commands that are still running, by the ID of their shell. */
  running: (PendingCall & { thread: string })[];
  /** The runtime has given a notice of background work, and the model has made no call since. */
  isNotified: boolean;
}

/** The session event that is being read. */
export interface Turn extends EventOrigin {
  record: Fields;
  data: Fields;
  context: RuntimeContext;
  state: State;
  events: AgentEvent[];
}

export function initialState(): State {
  return { time: 0, folders: {}, details: {}, pending: [], running: [], isNotified: false };
}

/** A fork copies each record with its ID, but changes the paths in it, so a random ID alone is the key. */
export function identify({ record, data, time }: Turn): EventIdentity {
  const id = parseRecordId(record.id);
  if (id !== undefined && STARTS_WITH_UUID.test(id)) return { key: id, shared: true };
  return { key: `${id ?? time}:${shortHash(JSON.stringify(data))}` };
}
