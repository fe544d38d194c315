/** What the reader remembers between the records of a rollout. It is saved in the cursor, so it holds no text. */
import type { AgentEvent } from "../../contracts/mod.ts";
import type { RuntimeContext } from "../runtime.ts";
import type { EventIdentity, EventOrigin } from "../shared/records/events.ts";
import { looksRandom, shortHash } from "../shared/records/hash.ts";
import type { PendingCall } from "../shared/records/pending.ts";
import { numberRepeatedKey, type Repeat } from "../shared/records/repeats.ts";
import type { SessionFolders } from "../shared/records/session-folders.ts";
import type { Signature } from "./signature.ts";

/** A call that the model made directly, and that has no output yet. */
export interface OpenCall extends PendingCall {
  /** The ID of the running process that this call writes to or polls. */
  polls?: string;
  /** The ID of the running script that this call waits for. */
  waitsFor?: string;
  /** The hash of its command. */
  command?: string;
}

/** A script that has not ended. Its `id` is that of its call. */
export interface OpenScript extends PendingCall {
  /** Set once it has yielded: the ID by which `wait` then collects its output. */
  cell?: string;
  /** Its calls may run side by side, so their order in the text says nothing of which has run. */
  isConcurrent: boolean;
  /** It may start a command that outlives it. */
  hasCommands: boolean;
  /** It was counted as a call, because none is written out in it. The first call that it makes is not counted again. */
  prepaid: boolean;
}

/** A call that is written out in a script, and that no completed item has reported yet. */
export interface WrittenCall extends EventIdentity, Signature {
  /** The key of its script. */
  script: string;
  /** The script computes some of its arguments, so what ran may differ from what is written. */
  isComputed?: boolean;
  /** The tool's name, if the script computes all of the arguments. The call then has no event until its item comes. */
  deferredTool?: string;
}

export interface CallState {
  /** The session in which the history began. A fork repeats its parent's records, and must give them the same keys. */
  lineage: string;
  folders: SessionFolders;
  pending: OpenCall[];
  running: PendingCall[];
  scripts: OpenScript[];
  written: WrittenCall[];
  repeats: Repeat[];
  /** Hashes of the IDs and commands of the latest direct calls, so that their completed items do not count again. */
  announced: string[];
  /** How many `prepaid` scripts have ended with their command still running. */
  prepaidCommands: number;
  /** Whether the rollout has an item for each command. Older ones have them only for patches and MCP calls. */
  reportsCommands?: boolean;
}

/** The item of a rollout that is being read. */
export interface RolloutItem extends EventOrigin {
  context: RuntimeContext;
  state: CallState;
  events: AgentEvent[];
}

export function newCallState(lineage: string): CallState {
  const lists = { pending: [], running: [], scripts: [], written: [], repeats: [], announced: [] };
  return { lineage, folders: {}, prepaidCommands: 0, ...lists };
}

/** An identity that is the same in a fork's copy of the event, even if the ID is too short to be unique. */
export function identify(state: CallState, id: string, content: string): EventIdentity {
  const key = `${id}:${shortHash(content)}`;
  return { key: looksRandom(id) ? key : `${state.lineage}/${numberRepeatedKey(state.repeats, key)}`, shared: true };
}
