/** Hands each record to the format of the runtime that sent it. */
import { parseJson } from "../../../base/mod.ts";
import type { RuntimeContext } from "../../runtime.ts";
import { type Batch, type CursorLookup, SNAPSHOT_CURSOR_PREFIX } from "../../source.ts";
import { parseRecordId } from "../records/hash.ts";
import { type ParseProblem, reportProblem } from "../records/parser.ts";
import { stateWorkingFolder } from "./folders.ts";
import type { OtlpFormat, OtlpSession } from "./format.ts";
import type { OtlpRecord } from "./record.ts";

/** The session of the records that name none, so that their calls are still checked. */
const NO_SESSION = "unnamed";

export interface BoundFormat {
  format: OtlpFormat;
  context: RuntimeContext;
}

export interface ReadOptions {
  /** The first that matches a record reads it. */
  formats: readonly BoundFormat[];
  locator: string;
  cursors: CursorLookup;
}

/** Adds the records' events to the batch, with a cursor for each of their sessions. */
export function readRecords(records: OtlpRecord[], batch: Batch, { formats, locator, cursors }: ReadOptions): void {
  const states = new Map<string, OtlpSession>();

  function stateOf(runtime: string, sessionId: string): OtlpSession {
    const name = `otlp ${runtime} ${sessionId}`;
    const state = states.get(name) ?? decodeSession(batch.cursors.get(name) ?? cursors(name));
    states.set(name, state);
    return state;
  }

  function read(record: OtlpRecord, { format, context }: BoundFormat): ParseProblem | undefined {
    const sessionId = parseRecordId(format.sessionId(record)) ?? NO_SESSION;
    const state = stateOf(context.runtime, sessionId);
    const item = { record, context, sessionId, state, locator, events: batch.events };
    stateWorkingFolder(item, record.resource["process.working_directory"]);
    try {
      return format.read(item);
    } catch (error) {
      if (error instanceof RangeError) return "record is nested too deeply";
      throw error;
    }
  }

  for (const record of records) {
    const bound = formats.find(({ format }) => format.matches(record));
    if (bound) reportProblem(batch, locator, read(record, bound));
  }
  // A request cannot be read again, so these cursors must outlast a new analyser.
  for (const [name, state] of states) batch.cursors.set(name, SNAPSHOT_CURSOR_PREFIX + JSON.stringify(state));
}

function decodeSession(cursor: string | undefined): OtlpSession {
  const saved = cursor && (parseJson(cursor.slice(SNAPSHOT_CURSOR_PREFIX.length)) as OtlpSession | undefined);
  return saved || { folders: {}, guessed: {}, details: {} };
}
