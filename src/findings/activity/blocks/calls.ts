/** Reads stored calls, with what they touched. */

import { perStore, type Store } from "../../../../db/mod.ts";
import { ATTACHMENT_TOOL, type Outcome } from "../../../contracts/mod.ts";
import { parseEffects } from "../../stored-effects.ts";
import { findTouched, type Touched } from "./touched.ts";

interface Row {
  seq: number;
  threadId: number;
  kind: string;
  time: number;
  tool: string;
  summary: string;
  outcome: Outcome;
  reason: string | null;
  counted: number;
  effects: string | null;
  runtime: string;
  /** The row of its session, or 0. */
  sessionId: number;
  project: string | null;
}

export interface StoredCall extends Row, Touched {}

export interface CallDetails extends StoredCall {
  id: string;
  session: string | null;
  locator: string;
}

const FIELDS = `seq, thread_id AS threadId, kind, time, tool, summary, outcome, reason, counted, effects, threads.runtime,
  coalesce(session_id, 0) AS sessionId, project`;
const TABLES = "events CROSS JOIN threads ON threads.id = thread_id LEFT JOIN sessions ON sessions.id = session_id";
const PAGE_ROWS = 200;
/** How far apart two records of one call may be. */
const SAME_CALL = { seqs: 64, ms: 10 * 60_000 };

const statements = perStore(({ sqlite }) => ({
  page: sqlite.prepare<Row, [after: number, last: number]>(
    `SELECT ${FIELDS} FROM ${TABLES} WHERE seq > ? AND seq <= ? AND kind = 'call' ORDER BY seq LIMIT ${PAGE_ROWS}`,
  ),
  one: sqlite.prepare<Omit<CallDetails, keyof Touched>, [seq: number]>(
    `SELECT ${FIELDS}, events.id, session, locator FROM ${TABLES} WHERE seq = ?`,
  ),
  before: sqlite.prepare<Row, [thread: number, seq: number, tool: string, time: number]>(
    `SELECT ${FIELDS} FROM ${TABLES}
     WHERE thread_id = ?1 AND seq BETWEEN ?2 - ${SAME_CALL.seqs} AND ?2 AND counted AND tool = ?3
       AND abs(time - ?4) <= ${SAME_CALL.ms}
     ORDER BY seq DESC LIMIT 1`,
  ),
}));

function touchedBy({ tool, summary, project, effects }: Row): Touched {
  return findTouched({ tool, summary, project, effects: parseEffects(effects) });
}

/** An uncounted call may be a second record of the call before it, so it keeps only what that one lacks. */
function withTouched<Call extends Row>(store: Store, row: Call): Call & Touched {
  const touched = touchedBy(row);
  const mayRepeat = row.kind === "call" && !row.counted && row.effects !== null && row.tool !== ATTACHMENT_TOOL;
  const before = mayRepeat && statements(store).before.get(row.threadId, row.seq, row.tool, row.time);
  if (!before) return Object.assign(row, touched);
  const { hosts, files, packages } = touchedBy(before);
  return Object.assign(row, {
    hosts: touched.hosts.filter((host) => !hosts.includes(host)),
    files: touched.files.filter((file) => !files.includes(file)),
    packages: touched.packages.filter((own) => !packages.some((other) => Bun.deepEquals(own, other))),
  });
}

/** The calls from `first` to `last`, in order. */
export function* readCalls(store: Store, first: number, last: number): Generator<StoredCall> {
  for (let after = first - 1; ; ) {
    const rows = statements(store).page.all(after, last);
    for (const row of rows) yield withTouched(store, row);
    if (rows.length < PAGE_ROWS) return;
    after = rows.at(-1)?.seq ?? last;
  }
}

/** A call, or a decision of the guard. */
export function readCall(store: Store, seq: number): CallDetails | undefined {
  const row = statements(store).one.get(seq);
  return row ? withTouched(store, row) : undefined;
}
