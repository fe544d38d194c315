import type { AgentEvent, Skip, StoredEvent } from "../contracts/mod.ts";

/** A cursor that starts with this cannot be rebuilt by reading again, so it is kept when the others are dropped. */
export const SNAPSHOT_CURSOR_PREFIX = "snapshot ";

/** Looks up what an earlier batch stored under a cursor's name. */
export type CursorLookup = (name: string) => string | undefined;

/** A bounded piece of a source. Its events and cursors must be committed together. */
export interface Batch {
  /** In transcript order. */
  events: AgentEvent[];
  /** Events from a replay file, which were analysed when they were first read. */
  replayed: StoredEvent[];
  skipped: Skip[];
  /** Where to go on after this batch, by name. The values are opaque and hold no secret. */
  cursors: Map<string, string>;
  /** About how much of the source's `bytes` it covers. */
  bytes: number;
}

/** One file or database that a reader recognised. */
export interface Source {
  runtime: string;
  path: string;
  /** Its size, for progress. */
  bytes: number;
  /** It is known to hold nothing new, and need not be read. */
  isDrained?: boolean;
  /** Yields what is new since the cursors; nothing at all when the source is unchanged. */
  read(cursors: CursorLookup): AsyncIterable<Batch>;
}

export interface Discovery {
  sources: Source[];
  /** Files and folders that could not be looked at. */
  skipped: Skip[];
  /**
   * Why this scan cannot be a clean bill of health: a path that does not exist or holds nothing we recognise, a
   * database in a schema we do not know. The other sources are still read.
   */
  errors: Skip[];
  /** The places that were searched. */
  looked: string[];
  /** The folders and files, there or not, whose change can change what is found. A folder stands for its own entries. */
  watched: Set<string>;
}
