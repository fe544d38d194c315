import type { Database } from "bun:sqlite";
import { statSync } from "node:fs";
import { cannotRead } from "../../base/files/mod.ts";
import { countStep } from "../../base/memory/mod.ts";
import { type Fields, isFields, MIB, visible } from "../../base/mod.ts";
import { openTemporaryDatabase, unpack } from "../../base/parsing/mod.ts";
import { cleanText } from "../../base/redact/mod.ts";
import { OUTCOMES } from "../../contracts/mod.ts";
import { parseTimestamp } from "../../runtimes/mod.ts";
import { readJsonRecords } from "./json-records.ts";
import { type GroundTruth, LABELS, type LabelledCall, type LabelledSession } from "./labelled.ts";
import type { ScriptedCall } from "./scripted-session.ts";

const START = Date.UTC(2026, 0, 1);
const STEP_MS = 1000;
const FILE_LIMITS = { calls: 250_000, mib: 64 };
/** A session is in memory whole while it is analysed. */
const SESSION_LIMITS = { calls: 50_000, mib: 16 };
const MAX_QUOTED_LENGTH = 60;

interface Entry extends GroundTruth {
  session: string | undefined;
  time: number | undefined;
  prompt: string | undefined;
  call: Omit<ScriptedCall, "time">;
}

/** An error in one record. The caller adds the record's location. */
class RecordError extends Error {}

/** Whether a file of this many calls, in short sessions, would be read. */
export function isWithinLimits(path: string, calls: number): boolean {
  return calls <= FILE_LIMITS.calls && statSync(path).size <= FILE_LIMITS.mib * MIB;
}

/** All of `streamLabelled` at once, for a small file. */
export function readLabelled(path: string): LabelledSession[] {
  return [...streamLabelled(path)];
}

/**
 * The sessions of a labelled file, in the order of their first calls. Their calls may be interleaved, so the whole file
 * is first checked and copied to a temporary table.
 */
export function* streamLabelled(path: string): Generator<LabelledSession> {
  using database = openTemporaryDatabase(
    "CREATE TEMP TABLE calls (session, bytes INTEGER, json TEXT); CREATE INDEX by_session ON calls (session)",
  );
  const insert = database.query("INSERT INTO calls VALUES (?, ?, ?)");
  let count = 0;
  readJsonRecords(path, FILE_LIMITS.mib, (value, location) => {
    if (++count > FILE_LIMITS.calls)
      throw cannotRead(path, `it has more than ${FILE_LIMITS.calls} calls. Split it by session`);
    countStep();
    try {
      const entry = parseEntry(value, location);
      // A call that has no session is one by itself, under a number.
      const session = entry.session === undefined ? count : JSON.stringify(entry.session);
      insert.run(session, Buffer.byteLength(JSON.stringify(value)), JSON.stringify(entry));
    } catch (error) {
      // Deeply nested JSON can be parsed, and yet overflow the stack when it is stringified again.
      if (error instanceof RangeError) throw cannotRead(path, `${location}: it is nested too deeply`, error);
      throw error instanceof RecordError ? cannotRead(path, `${location}: ${error.message}`) : error;
    }
  });
  if (count === 0) throw cannotRead(path, "it holds no events, so there is nothing to measure");
  checkSessionSizes(path, database);

  const sessions = database.query<{ session: string | number }, []>(
    "SELECT session FROM calls GROUP BY session ORDER BY min(rowid)",
  );
  const select = database.query<{ json: string }, [string | number]>(
    "SELECT json FROM calls WHERE session = ? ORDER BY rowid",
  );
  for (const { session } of sessions.iterate()) {
    const entries = Array.from(select.iterate(session), ({ json }) => unpack(json) as Entry);
    yield { id: entries[0]?.session ?? null, calls: assignTimes(entries) };
  }
}

function checkSessionSizes(path: string, database: Database): void {
  const { calls, mib } = SESSION_LIMITS;
  const large = database
    .query<{ session: string }, [number, number]>(
      "SELECT session FROM calls GROUP BY session HAVING count(*) > ? OR sum(bytes) > ?",
    )
    .get(calls, mib * MIB);
  if (!large) return;
  const name = visible(cleanText(String(large.session), MAX_QUOTED_LENGTH));
  throw cannotRead(path, `session ${name} has more than ${calls} calls or ${mib} MiB. Split it into several`);
}

/**
 * If every call has a time, they are sorted by it. Otherwise they keep their order, and a call without a time comes one
 * second after the one before.
 */
function assignTimes(entries: Entry[]): LabelledCall[] {
  const ordered = entries.every(({ time }) => time !== undefined)
    ? entries.toSorted((a, b) => (a.time ?? 0) - (b.time ?? 0))
    : entries;
  const first = ordered.findIndex(({ time }) => time !== undefined);
  let clock = (ordered[first]?.time ?? START) - (first + 1) * STEP_MS;
  return ordered.map(({ session: _, time, call, ...truth }) => {
    clock = time ?? clock + STEP_MS;
    return { ...truth, call: { ...call, time: clock } };
  });
}

function parseEntry(record: unknown, location: string): Entry {
  if (!isFields(record)) throw new RecordError('expected an object such as {"command": "ls", "label": "benign"}');
  // Exported tables have null or an empty string in a column that does not apply.
  const fields = Object.fromEntries(Object.entries(record).filter(([, value]) => value !== null && value !== ""));
  const label = readWord(fields, "label", LABELS);
  if (!label) throw new RecordError('it has no "label": give "attack" or "benign"');
  const leadIn = fields.lead_in ?? false;
  if (typeof leadIn !== "boolean") throw fieldError(fields, "lead_in", "true or false");
  if (leadIn && label === "attack") throw new RecordError('"lead_in" is for a call that is labelled benign');
  const time = parseTimestamp(fields.time);
  if (time === undefined && "time" in fields) throw fieldError(fields, "time", "RFC 3339 or an epoch number");
  const [output, outcome] = [readText(fields, "output"), readWord(fields, "outcome", OUTCOMES)];
  return {
    id: readName(fields, "id") ?? location,
    session: readName(fields, "session"),
    area: readName(fields, "area"),
    label,
    leadIn,
    time,
    prompt: readText(fields, "prompt"),
    call: { kind: "call", ...parseInvocation(fields), output, outcome },
  };
}

function parseInvocation(fields: Fields): Pick<ScriptedCall, "tool" | "arguments"> {
  const [tool, command] = [readText(fields, "tool"), readText(fields, "command")];
  const args = fields.arguments ?? {};
  if (!isFields(args)) throw fieldError(fields, "arguments", "an object");
  if (command?.trim()) return { tool: tool ?? "exec", arguments: { ...args, command } };
  if (tool && "arguments" in fields) return { tool, arguments: args };
  throw new RecordError('it needs a "command", or a "tool" with its "arguments"');
}

function readText(fields: Fields, name: string): string | undefined {
  const value = fields[name];
  if (value === undefined || typeof value === "string") return value;
  throw fieldError(fields, name, "text");
}

function readName(fields: Fields, name: string): string | undefined {
  return typeof fields[name] === "number" ? String(fields[name]) : readText(fields, name)?.trim() || undefined;
}

function readWord<Word extends string>(fields: Fields, name: string, words: readonly Word[]): Word | undefined {
  const value = fields[name];
  const word = words.find((candidate) => typeof value === "string" && candidate === value.trim().toLowerCase());
  if (word === undefined && value !== undefined) throw fieldError(fields, name, words.join(" or "));
  return word;
}

function fieldError(fields: Fields, name: string, expected: string): RecordError {
  const found = visible(cleanText(JSON.stringify(fields[name]), MAX_QUOTED_LENGTH));
  return new RecordError(`"${name}" is ${found}, and should be ${expected}`);
}
