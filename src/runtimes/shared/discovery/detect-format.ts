import { REPLAY_FORMAT } from "../../../contracts/mod.ts";
import { isClaudeCodeRecord } from "../../claude-code/transcript.ts";
import { isCodexRecord } from "../../codex/rollout.ts";
import { isConfigAuditRecord } from "../../openclaw/config-audit.ts";
import { isGatewayLogRecord } from "../../openclaw/gateway-log.ts";
import { isOpenClawRecord } from "../../openclaw/transcript.ts";
import { type Fields, isFields, parseJson } from "../records/json.ts";
import { leadingRecords, recordAfterGarbage } from "../records/parser.ts";
import { parseTimestamp } from "../records/time.ts";
import { encodingOf } from "../stream/encodings.ts";
import type { FileInput, Input } from "../stream/input.ts";
import { LineSplitter } from "../stream/line-splitter.ts";

export type Format = "openclaw" | "config-audit" | "gateway-log" | "claude-code" | "codex" | "replay" | "sqlite";

const SQLITE_MAGIC = "SQLite format 3\0";
/** How far to look for a record that we know, past damage and records that we do not. */
const MOST_LINES = 200;
/** For a file that nothing but its content speaks for: a workspace may hold huge documents of JSON. */
const MOST_BYTES = 2 ** 20;
/** These first records run to tens of kilobytes; how they open is enough, and spares a rerun from reading them. */
const OPENINGS: [opening: RegExp, format: Format][] = [
  [/^\{"timestamp":"[^"]*",(?:"\w+":\d+,)?"type":"session_meta","payload":\{/, "codex"],
  [/^\{"parentUuid":(?:null|"[^"]*"),"isSidechain":/, "claude-code"],
];

/** Tells a file's format by its content. Unless it is `likely` to be telemetry, it has to start as JSON does. */
export async function sniff(input: FileInput, likely: boolean): Promise<Format | undefined> {
  const isPlain = encodingOf(input.head) === "utf-8";
  if (isPlain) {
    const head = input.head.toString("latin1");
    if (head.startsWith(SQLITE_MAGIC)) return "sqlite";
    const opening = OPENINGS.find(([pattern]) => pattern.test(head));
    const newline = head.indexOf("\n");
    const first = opening === undefined && newline > 0 ? parseJson(head.slice(0, newline)) : undefined;
    const format = opening?.[1] ?? (isFields(first) ? formatOf(first) : undefined);
    if (format !== undefined) return format;
    if (!likely && !/^(?:\xEF\xBB\xBF)?\s*\{ ?"/.test(head)) return undefined;
  }
  for await (const record of firstRecords(input, likely ? Number.POSITIVE_INFINITY : MOST_BYTES)) {
    const format = formatOf(record);
    if (format !== undefined) return format;
  }
  return undefined;
}

/** The time of an OpenClaw transcript's first message, which orders the copies of one session. */
export async function firstMessageTime(input: Input): Promise<number | undefined> {
  for await (const record of firstRecords(input)) {
    if (record.type === "message") return parseTimestamp(record.timestamp);
  }
  return undefined;
}

function formatOf(record: Fields): Format | undefined {
  if (record.format === REPLAY_FORMAT) return "replay";
  if (isOpenClawRecord(record)) return "openclaw";
  if (isClaudeCodeRecord(record)) return "claude-code";
  if (isCodexRecord(record)) return "codex";
  if (isGatewayLogRecord(record)) return "gateway-log";
  return isConfigAuditRecord(record) ? "config-audit" : undefined;
}

async function* firstRecords(input: Input, mostBytes = Number.POSITIVE_INFINITY): AsyncIterable<Fields> {
  const splitter = new LineSplitter();
  let bytes = 0;
  for await (const chunk of input.chunks(0)) {
    if (bytes >= mostBytes) return;
    bytes += chunk.length;
    splitter.push(chunk);
    for (let line = splitter.next(); line !== undefined; line = splitter.next()) {
      yield* recordsIn(line.text);
      if (line.number >= MOST_LINES) return;
    }
  }
  yield* recordsIn(splitter.rest()?.text);
}

function recordsIn(line = ""): Fields[] {
  const value = parseJson(line);
  if (value !== undefined) return isFields(value) ? [value] : [];
  const { records, rest } = leadingRecords(line);
  // Only a header is taken from behind stray text: other records are quoted in logs and documents too often.
  const hidden = recordAfterGarbage(rest);
  return hidden?.type === "session" ? [...records, hidden] : records;
}
