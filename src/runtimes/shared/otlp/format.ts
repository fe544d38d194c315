import type { AgentEvent, SessionDetails } from "../../../contracts/mod.ts";
import type { RuntimeContext } from "../../runtime-context.ts";
import type { ParseProblem } from "../records/parser.ts";
import type { SessionFolders } from "../records/session-folders.ts";
import type { OtlpRecord } from "./record.ts";

/** How one runtime exports its sessions over OTLP. Its `Reader` offers it. */
export interface OtlpFormat {
  /** Whether this runtime sent the record, whatever it is about. */
  matches(record: OtlpRecord): boolean;
  /** The runtime's own ID of the record's session, the same as in its transcripts. */
  sessionId(record: OtlpRecord): unknown;
  /** Adds the record's events, with the functions in `events.ts`. Returns the reason if it is not understood. */
  read(item: OtlpItem): ParseProblem | undefined;
}

/** The record that is being read. */
export interface OtlpItem {
  record: OtlpRecord;
  context: RuntimeContext;
  sessionId: string;
  /** False if the session was inferred, which may come out differently when the record is sent in another batch. */
  isSessionNamed: boolean;
  state: OtlpSession;
  locator: string;
  events: AgentEvent[];
}

/**
 * What is kept of a session from one request to the next. It is saved in a cursor, so its field names are a stored
 * format, and it may hold IDs, hashes and folders, but never a record's text.
 */
export interface OtlpSession {
  /** As the export states them. */
  folders: SessionFolders;
  /** As its calls suggest them, for an export that states none. */
  guessed: SessionFolders;
  details: SessionDetails;
  /** The session that started this one as a sub-agent. */
  parent?: string;
  /** Hashes and times of the latest calls, for a format in which a later record refers to them. */
  recent?: [hash: string, time: number][];
}
