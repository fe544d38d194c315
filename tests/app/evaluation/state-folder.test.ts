import { Database } from "bun:sqlite";
import { afterAll, expect, test } from "bun:test";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import {
  call,
  exec,
  openAgentDatabase,
  prompt,
  type ScriptedSession,
  type StorageFormat,
  startingAt,
  transcriptPath,
  transcriptRecords,
  type UntimedStep,
  writeDemo,
  writeState,
} from "../../../src/app/evaluation/mod.ts";

interface Row {
  seq: number;
  created_at: number;
  event_json: string | null;
  event_zstd: Uint8Array | null;
}

const scratch = mkdtempSync(join(tmpdir(), "secops-evaluation-"));
afterAll(() => rmSync(scratch, { recursive: true }));

function scriptedSession(...steps: UntimedStep[]): ScriptedSession {
  return { id: "one", key: "agent:main:main", steps: startingAt(Date.UTC(2026, 0, 1), steps) };
}

function transcriptMessages(generation: StorageFormat, ...steps: UntimedStep[]): unknown[] {
  return [...transcriptRecords(scriptedSession(...steps), generation)].flatMap((record) => record.message ?? []);
}

function rowsIn(folder: string): Row[] {
  using db = new Database(join(folder, "agents/main/agent/openclaw-agent.sqlite"), { readonly: true });
  return db.query<Row, []>("SELECT * FROM transcript_events ORDER BY session_id, seq").all();
}

test("transcriptRecords() chains records with distinct IDs after the header", () => {
  const [header, ...rest] = transcriptRecords(scriptedSession(prompt("Hi"), exec("ls"), exec("pwd")), "jsonl");
  const ids = rest.map(({ id }) => id);
  expect(header).toMatchObject({ type: "session", version: 3, id: "one" });
  expect(new Set(ids).size).toBe(6);
  expect(rest.map(({ parentId }) => parentId)).toEqual([null, ...ids.slice(0, -1)]);
});

test("transcriptRecords() wraps a tool only in the newer generation", () => {
  const fetch = call("web_fetch", { url: "https://example.com" });
  expect(transcriptMessages("jsonl", fetch)).toMatchObject([
    { content: [{ name: "web_fetch" }] },
    { toolName: "web_fetch" },
  ]);
  expect(transcriptMessages("sqlite", fetch)).toMatchObject([
    { content: [{ name: "tool_call", arguments: { id: "web_fetch" } }] },
    { role: "custom", details: { parentToolCallId: "call_1", toolName: "web_fetch" } },
    { role: "toolResult", toolName: "tool_call" },
  ]);
});

test("transcriptRecords() nests a Code Mode call under its script", () => {
  expect(transcriptMessages("sqlite", exec("ls", { codeMode: true }))).toMatchObject([
    { content: [{ name: "exec", arguments: { code: expect.stringContaining("await exec(") } }] },
    { customType: "openclaw.nested-tool.v1", details: { toolName: "exec", input: { command: "ls" } } },
    { role: "toolResult", toolName: "exec" },
  ]);
});

test("transcriptRecords() marks a denial as each generation does", () => {
  const denied = exec("ls", { outcome: "denied" });
  expect(transcriptMessages("jsonl", denied)[1]).toMatchObject({ isError: false, details: { status: "error" } });
  expect(transcriptMessages("sqlite", denied)[1]).toMatchObject({ isError: true, details: { status: "blocked" } });
});

test("transcriptRecords() holds back a late result, and writes none for an unknown outcome", () => {
  expect(
    transcriptMessages("jsonl", exec("a", { lateBy: 1 }), exec("b", { outcome: "unknown" }), prompt("c")),
  ).toMatchObject([
    { role: "assistant" },
    { role: "assistant" },
    { role: "toolResult", toolCallId: "call_1" },
    { role: "user" },
  ]);
});

test("writeState() writes a JSONL transcript longer than its buffer", () => {
  const session = scriptedSession(exec("a", { output: "x".repeat(1 << 20) }), exec("b"));
  writeState(join(scratch, "jsonl"), [session], "jsonl");
  const text = readFileSync(transcriptPath(join(scratch, "jsonl"), "one"), "utf8");
  expect(Bun.JSONL.parse(text)).toEqual([...transcriptRecords(session, "jsonl")]);
});

test("openAgentDatabase() numbers rows across appends, and compresses those over 1 KiB", () => {
  const session = scriptedSession(exec("a", { output: "x".repeat(2000) }));
  const records = [...transcriptRecords(session, "sqlite")];
  using database = openAgentDatabase(join(scratch, "sqlite"));
  database.append(session, records.slice(0, 2));
  database.append(session, records.slice(2));

  const rows = rowsIn(join(scratch, "sqlite"));
  expect(rows.map(({ seq }) => seq)).toEqual([0, 1, 2, 3]);
  expect(rows.map((row) => row.event_json === null)).toEqual([false, false, false, true]);
  expect(JSON.parse(Bun.zstdDecompressSync(rows[3]?.event_zstd ?? "").toString())).toEqual(records[3]);
});

test("writeDemo() dates everything within the day before", () => {
  const now = new Date("2026-06-01T12:00:00Z");
  writeDemo(join(scratch, "demo"), now);
  const ages = rowsIn(join(scratch, "demo")).map((row) => now.getTime() - row.created_at);
  expect(Math.min(...ages)).toBeGreaterThan(0);
  expect(Math.max(...ages)).toBeLessThan(24 * 3_600_000);
});
