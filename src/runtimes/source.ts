import type { AgentEvent, SessionRef, Skip, StoredEvent } from "../contracts/mod.ts";

/**
 * A cursor that starts with this is a snapshot, which reading again cannot rebuild. It is kept when the other cursors
 * are dropped.
 */
export const SNAPSHOT_CURSOR_PREFIX = "snapshot ";

/** Looks up what an earlier batch stored under a cursor's name. */
export type CursorLookup = (name: string) => string | undefined;

/** A record of a type that its reader does not know. A scan reports each such type once. */
export interface UnknownRecord {
  runtime: string;
  type: string;
  /** It looks as if it held a tool call. If not, it is taken for bookkeeping, and is no skip. */
  holdsCall: boolean;
}

/** A bounded piece of a source. Its events and cursors must be committed together. */
export interface Batch {
  /** In transcript order. */
  events: AgentEvent[];
  /** Events from a replay file, which were analysed when they were first read. */
  replayed: StoredEvent[];
  skipped: (Skip & { unknown?: UnknownRecord })[];
  /** Where to resume after this batch, by cursor name. The values are opaque and hold no secrets. */
  cursors: Map<string, string>;
  /** Roughly how many of the source's `bytes` this batch covers. */
  bytes: number;
}

/**
 * One transcript: a file, or a session in a database. A scan reads the transcripts of an agent and its sub-agents side
 * by side, to put their events in order of time.
 */
export interface Transcript {
  /** The name of its cursor. */
  name: string;
  /** Whose it is, if that is known without reading it. */
  session?: SessionRef;
  /** The session ID in its file's name. A resumed session's file may start with the events of an earlier one. */
  namedAfter?: string;
  /** Whether it may have been written to after this time, in epoch milliseconds. */
  changedSince(time: number): boolean;
  /** Yields what follows the cursor. With the same cursor and size, a batch starts with the same events. */
  read(cursor: string | undefined, batchBytes?: number): AsyncIterable<Batch>;
}

/** The transcripts that were read apart from their source, by name, and whether each was read to its end. */
export type ReadApart = ReadonlyMap<string, boolean>;

/** One file or database that a reader recognised. */
export interface Source {
  runtime: string;
  path: string;
  /** Its size, for reporting progress. */
  bytes: number;
  /** True if it is known to hold nothing new, so that it need not be read. */
  isDrained?: boolean;
  /** It also reads files other than `path`, so it may hold something new while that file is unchanged. */
  readsOtherFiles?: boolean;
  /** Yields what is new since the cursors; nothing at all when the source is unchanged. */
  read(cursors: CursorLookup, except?: ReadApart): AsyncIterable<Batch>;
  /** Its transcripts. If there are none, the source has nothing new. If this fails, `read` reports why. */
  listTranscripts?(cursors: CursorLookup): Promise<Transcript[]>;
  /** `listTranscripts` looks only at the size and times of the file, so nothing in it can end the process. */
  listsWithoutOpening?: boolean;
  /** Releases what its transcripts hold open. */
  close?(): void;
}

/** An agent that is installed, and of which nothing is read. */
export interface UnwatchedAgent {
  /** As its makers spell it. */
  agent: string;
  /** Null for an agent that has no reader. */
  runtime: string | null;
  /** The folder that shows it to be installed. */
  path: string;
  reason: string;
}

export interface Discovery {
  /** When the search began, in epoch milliseconds. */
  startedAt: number;
  sources: Source[];
  /** Files and folders that could not be looked at. */
  skipped: Skip[];
  /**
   * Problems that stop this scan from counting as complete: a path that does not exist or holds nothing that we
   * recognise, or a database in a schema that we do not know. The other sources are still read.
   */
  errors: Skip[];
  /** The places that were searched. */
  looked: string[];
  /**
   * The folders and files to watch, whether or not they exist: a change to one can change what is found. A folder
   * covers only its direct entries.
   */
  watched: Set<string>;
  unwatched?: UnwatchedAgent[];
}
