import { expect, test } from "bun:test";
import { appendFileSync, renameSync, rmSync, truncateSync } from "node:fs";
import { LIMITS } from "../../src/base/mod.ts";
import { REPLAY_FORMAT, type StoredEvent } from "../../src/contracts/mod.ts";
import { discover } from "../../src/runtimes/mod.ts";
import { call, commands, header, numbered, prompt, TIME } from "./openclaw-records.ts";
import { customCall, functionCall, meta, toolUse } from "./other-records.ts";
import { readAll, reader, readTranscript } from "./reader.ts";
import { jsonl, scratch } from "./scratch.ts";

const CLEAN = jsonl([header(), ...commands("echo é", "echo 😀")]);

test.each<[string, string | Uint8Array]>([
  ["a byte order mark", `\uFEFF${CLEAN}`],
  ["CRLF", CLEAN.replaceAll("\n", "\r\n")],
  ["bare CRs", CLEAN.replaceAll("\n", "\r")],
  ["blank lines", `\n${CLEAN.replaceAll("\n", "\n \t\n\r\n")}`],
  ["no last newline", CLEAN.trimEnd()],
  ["UTF-16LE", Buffer.from(`\uFEFF${CLEAN}`, "utf16le")],
  ["UTF-16BE and no mark", Buffer.from(CLEAN, "utf16le").swap16()],
  ["two zstd frames", Buffer.concat([CLEAN.slice(0, 50), CLEAN.slice(50)].map((part) => Bun.zstdCompressSync(part)))],
])("a file with %s reads like a clean one", async (_name, content) => {
  const { counted, calls, results, skipped } = await readTranscript(content);
  expect(counted).toEqual(["echo é", "echo 😀"]);
  expect([calls[0]?.session.id, results.length, skipped]).toEqual(["s1", 2, []]);
});

test("an unchanged or renamed file gives nothing new", async () => {
  using folder = scratch();
  const path = folder.write("s1.jsonl", CLEAN);
  const scan = reader(folder.path);
  await scan.run();
  expect((await scan.run()).batches).toEqual([]);
  renameSync(path, `${path}.reset.2026-03-01T10-00-00.000Z`);
  expect((await scan.run()).events).toEqual([]);
});

test("a half-written line waits, and a whole one without its newline is read once", async () => {
  using folder = scratch();
  const line = JSON.stringify(call("1", "exec", { command: "ls" }));
  const path = folder.write("s1.jsonl", jsonl([header()]) + line.slice(0, 40));
  const scan = reader(path);
  expect(await scan.run()).toMatchObject({ events: [], skipped: [] });
  appendFileSync(path, line.slice(40));
  expect((await scan.run()).counted).toEqual(["ls"]);
  appendFileSync(path, `\r\n${jsonl([prompt("p", "next")])}`);
  expect((await scan.run()).batches).toMatchObject([{ events: [{ locator: `${path}:3` }], skipped: [] }]);
});

test.each([
  ["in the middle, to the same size", (text: string) => text.replace('"c-mid"', '"c-new"')],
  ["to be longer", (text: string) => text.replace('"c-mid"', '"c-longer"')],
  ["to be shorter", (text: string) => text.replace('"c-mid"', '"c"')],
])("a file rewritten %s is read again", async (_name, rewrite) => {
  using folder = scratch();
  const padding = commands(...numbered(40));
  const text = jsonl([header(), ...padding, call("mid", "exec", { command: "middle" }), ...padding]);
  const scan = reader(folder.write("s1.jsonl", text));
  await scan.run();
  renameSync(folder.write("next", rewrite(text)), folder.at("s1.jsonl"));
  expect((await scan.run()).counted).toEqual(["middle"]);
});

test("a file rewritten between two batches loses nothing", async () => {
  using folder = scratch();
  const scan = reader(folder.write("s1.jsonl", [header("s1"), ...commands(...numbered(3000))]));
  await scan.run(() => folder.write("s1.jsonl", [header("s2"), ...commands(...numbered(3001))]));
  expect((await scan.run()).counted).toEqual(numbered(3001));
});

test.each(["plain", "zstd"])("a killed read of a %s file resumes after its last batch", async (encoding) => {
  using folder = scratch();
  const text = jsonl([header(), ...commands(...numbered(2500))]);
  const scan = reader(folder.write("s1.jsonl", encoding === "zstd" ? Bun.zstdCompressSync(text) : text));
  expect((await scan.run(() => true)).events).toHaveLength(2000);
  expect((await scan.run()).batches.map((batch) => batch.events.length)).toEqual([2000, 1000]);
});

test("bad records are named by line, and never quoted", async () => {
  const lines = ["null", '["hunter2"]', '{"type":"hunter2"}', '{"type":"message","message":"hunter2"}', '"\xff"'];
  const { counted, skipped } = await readTranscript(
    Buffer.from(`${jsonl([header()])}${lines.join("\n")}\n${jsonl(commands("ls"))}`, "latin1"),
  );
  expect(counted).toEqual(["ls"]);
  expect(skipped.map(({ locator, reason }) => `${locator.split(":").at(-1)} ${reason}`)).toEqual([
    "2 not a JSON object",
    "3 not a JSON object",
    "4 unknown record type",
    "5 record does not have the shape of its type",
    "6 not valid UTF-8",
  ]);
});

test("an oversize line that is still being written is reported once", async () => {
  using folder = scratch();
  const path = folder.write("s1.jsonl", [header()]);
  truncateSync(path, LIMITS.recordBytes + 2 ** 20);
  const scan = reader(path);
  expect((await scan.run()).skipped).toEqual([{ locator: `${path}:2`, reason: "record is larger than 64 MiB" }]);
  appendFileSync(path, `more\n${jsonl(commands("ls"))}`);
  expect(await scan.run()).toMatchObject({ calls: [{ locator: `${path}:3` }], skipped: [] });
});

test("arguments nested beyond the stack cost only their own record", async () => {
  const deep = `${'{"a":'.repeat(200_000)}1${"}".repeat(200_000)}`;
  const text = jsonl([header(), call("1", "custom", "DEEP"), ...commands("ls")]).replace('"DEEP"', deep);
  expect(await readTranscript(text)).toMatchObject({ counted: ["ls"], skipped: [{}] });
});

test("a truncated archive is read as far as possible, and reported", async () => {
  const packed = Bun.zstdCompressSync(jsonl([header(), ...commands(...numbered(3000))]));
  const { counted, skipped } = await readTranscript(packed.subarray(0, -20));
  expect(counted.slice(0, 1000)).toEqual(numbered(1000));
  expect(skipped).toMatchObject([{ reason: expect.stringContaining("cannot be read") }]);
});

test("an archive that decompresses to far too much is abandoned", async () => {
  const zeros = Bun.zstdCompressSync(Buffer.alloc(2 ** 24));
  const { counted, skipped } = await readTranscript(
    Buffer.concat([Bun.zstdCompressSync(CLEAN), ...Array(99).fill(zeros)]),
  );
  expect(counted).toHaveLength(2);
  expect(skipped.at(-1)?.reason).toContain("grows more than 1000 times");
});

test("a file that is removed between discovery and reading is a skip", async () => {
  using folder = scratch();
  const path = folder.write("s1.jsonl", CLEAN);
  const { sources } = await discover([path], { env: {}, home: folder.path });
  rmSync(path);
  const batches = await Array.fromAsync(sources[0]?.read(() => undefined) ?? []);
  expect(batches).toMatchObject([{ skipped: [{ locator: path, reason: "cannot be read: no such file or folder" }] }]);
});

test.each<[unknown, string]>([
  ["2026-03-01T13:30:00+02:30", "11:00:00"],
  ["2026-03-01T06:00:00-0500", "11:00:00"],
  ["2026-03-01 11:00:00", "11:00:00"],
  ["2026-03-01T11:00:00.000123Z", "11:00:00"],
  [1772362800, "11:00:00"],
  [1772362800000, "11:00:00"],
  ["1772362800000", "11:00:00"],
  [undefined, "10:00:00"],
  ["soon", "10:00:00"],
  [1e300, "10:00:00"],
])("the timestamp %p is %s UTC", async (timestamp, clock) => {
  const { events } = await readTranscript([header(), { ...prompt("p", "hello"), timestamp }]);
  expect(events[0]?.time).toBe(Date.parse(`2026-03-01T${clock}Z`));
});

test("cursors hold no text of a record, and do not grow with unanswered calls", async () => {
  using folder = scratch();
  const command = "login --password hunter2";
  const unanswered = numbered(3000).map((_, index) => call(`${index}`, "exec", { command }));
  folder.write("a.jsonl", [header(), ...unanswered, call("w", "tool_call", { id: "exec", args: { command } })]);
  folder.write("b.jsonl", [toolUse("1", { command })]);
  const script = customCall("2", "exec", `tools.exec_command({cmd: "${command}"})`);
  folder.write("c.jsonl", [meta("x"), functionCall("1", "exec_command", { cmd: command }), script]);
  const scan = reader(folder.path);
  await scan.run();
  const stored = [...scan.cursors.values()].join();
  expect(scan.cursors.size).toBe(3);
  expect(stored).not.toContain("hunter2");
  expect(stored.length).toBeLessThan(32_000);
});

test("a replay file's events are validated and passed on as they are", async () => {
  using folder = scratch();
  const event: StoredEvent = {
    id: "0".repeat(24),
    runtime: "openclaw",
    session: "s1",
    session_key: null,
    thread: "",
    kind: "call",
    time: TIME,
    tool: "exec",
    summary: "ls",
    outcome: "succeeded",
    reason: null,
    counted: true,
    refers_to: null,
    locator: "s1.jsonl:2",
    effects: [],
    analyser: 1,
  };
  const path = folder.write("run.jsonl", [
    { format: REPLAY_FORMAT },
    { ...event, id: 7 },
    { ...event, time: "" },
    event,
  ]);
  const skipped = [2, 3].map((line) => ({ locator: `${path}:${line}`, reason: "not a valid replay event" }));
  expect(await readAll(path)).toMatchObject({ replayed: [event], events: [], skipped });
});
