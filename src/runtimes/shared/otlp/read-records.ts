/** Hands each record to the format of the runtime that sent it. */
import { redactIdentifier } from "../../../base/redact/mod.ts";
import type { RuntimeContext } from "../../runtime.ts";
import type { Batch, CursorLookup } from "../../source.ts";
import { parseRecordId } from "../records/hash.ts";
import { type ParseProblem, reportProblem, SKIP_REASONS } from "../records/parser.ts";
import { loadCursor, saveCursor } from "./cursors.ts";
import { stateWorkingFolder } from "./folders.ts";
import type { OtlpFormat, OtlpSession } from "./format.ts";
import type { OtlpRecord } from "./record.ts";

/** The session of the records that name none, so that their calls are still checked. */
const NO_SESSION = "unnamed";
const NEW_SESSION = JSON.stringify({ folders: {}, guessed: {}, details: {} } satisfies OtlpSession);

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

/** Adds the records' events to the batch, with a cursor for each session that they change. */
export function readRecords(records: OtlpRecord[], batch: Batch, { formats, locator, cursors }: ReadOptions): void {
  const sessions = new Map<string, { state: OtlpSession; before: string }>();
  const save = (name: string, value: string): void => saveCursor(batch, name, value);
  const load = (name: string): string | undefined => loadCursor(batch, name, cursors);

  function stateOf(runtime: string, sessionId: string): OtlpSession {
    const name = `otlp session ${runtime} ${sessionId}`;
    let session = sessions.get(name);
    if (!session) {
      const before = load(name) ?? NEW_SESSION;
      session = { state: JSON.parse(before), before };
      sessions.set(name, session);
    }
    return session.state;
  }

  /** A span that names no session belongs to that of its trace, which an earlier request may have shown. */
  function sessionOfTrace({ traceId, conversation }: OtlpRecord): string | undefined {
    if (traceId === "") return undefined;
    const name = `otlp trace ${traceId}`;
    if (conversation !== undefined && redactIdentifier(conversation) === conversation) save(name, conversation);
    return conversation ?? load(name) ?? traceId;
  }

  function read(record: OtlpRecord, { format, context }: BoundFormat): ParseProblem | undefined {
    const named = parseRecordId(format.sessionId(record));
    const inferred = record.signal === "traces" ? sessionOfTrace(record) : undefined;
    const sessionId = named ?? inferred ?? NO_SESSION;
    const state = stateOf(context.runtime, sessionId);
    const item = {
      record,
      context,
      sessionId,
      isSessionNamed: named !== undefined,
      state,
      locator,
      events: batch.events,
    };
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
    if (bound) reportProblem(batch, locator, read(record, bound) ?? (record.isCut && SKIP_REASONS.cut));
  }
  for (const [name, { state, before }] of sessions) {
    const after = JSON.stringify(state, (_, value) => (typeof value === "string" ? redactIdentifier(value) : value));
    // A batch without a cursor is taken to be tried again, and its skips would not be counted.
    if (after !== before || batch.skipped.length > 0) save(name, after);
  }
}
