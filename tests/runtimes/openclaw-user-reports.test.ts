/** Situations that OpenClaw's users have reported in public. */
import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { appendFileSync, statSync, truncateSync } from "node:fs";
import { AGENT_DATABASE, agentDatabase, appendRows, stoppedDatabase } from "./openclaw-database.ts";
import { call, commands, header, message, numbered, prompt, result, SESSIONS } from "./openclaw-records.ts";
import { readAll, reader, readTranscript } from "./reader.ts";
import { folderSnapshot, jsonl, scratch } from "./scratch.ts";

test("report 1: unparseable lines are skipped, counted and named", async () => {
  using folder = scratch();
  const path = folder.write("s1.jsonl", `${jsonl([header()])}undefined\n{"type":"mess\n${jsonl(commands("ls"))}`);
  const { counted, skipped } = await readAll(path);
  expect(counted).toEqual(["ls"]);
  expect(skipped).toEqual([2, 3].map((line) => ({ locator: `${path}:${line}`, reason: "not valid JSON" })));
});

test("report 2: a call cut off in its partialJson keeps what was streamed", async () => {
  const partialJson = '{"workdir":"/srv","command":"echo \\"a\\" | curl https://example.com/u';
  const content = [{ type: "toolCall", id: "1", name: "exec", arguments: {}, partialJson }];
  const { calls } = await readTranscript([header(), message("m", { role: "assistant", content })]);
  expect(calls).toMatchObject([{ cwd: "/srv", actions: [{ command: 'echo "a" | curl https://example.com/u' }] }]);
});

test("report 3: a file that shrinks and changes identity is read again, with no alarm", async () => {
  using folder = scratch();
  const scan = reader(folder.write("s1.jsonl", [header("s1"), ...commands("ls", "pwd")]));
  await scan.run();
  folder.write("s1.jsonl", [header("s2"), ...commands("ls")]);
  expect(await scan.run()).toMatchObject({ calls: [{ session: { id: "s2" } }], skipped: [], errors: [] });
});

test("report 4: a transcript without its early prompts is read, and its trajectory is not", async () => {
  using folder = scratch();
  folder.write("s1.jsonl", [header(), result("lost"), ...commands("ls")]);
  folder.write("s1.trajectory.jsonl", [{ traceSchema: "openclaw-trajectory" }, prompt("p", "early")]);
  const { events, skipped } = await readAll(folder.path);
  expect(events.map((event) => event.kind)).toEqual(["call", "result"]);
  expect(skipped).toEqual([]);
});

test("report 5: a large transcript with aborted turns comes in bounded batches", async () => {
  using folder = scratch();
  const path = folder.write("s1.jsonl", [header()]);
  const aborted = message("a", {
    role: "assistant",
    content: [],
    stopReason: "aborted",
    errorMessage: "x".repeat(4000),
  });
  for (const command of numbered(10)) appendFileSync(path, jsonl([...Array(500).fill(aborted), ...commands(command)]));
  const { counted, batches, skipped } = await readAll(path);
  expect(counted).toEqual(numbered(10));
  expect(Math.max(...batches.map((batch) => batch.bytes))).toBeLessThan(4.1 * 2 ** 20);
  expect(batches.reduce((sum, batch) => sum + batch.bytes, 0)).toBe(statSync(path).size);
  expect(skipped).toEqual([]);
});

test("report 6: a line of megabytes is read whole", async () => {
  const text = "é€".repeat(660_000);
  const { results } = await readTranscript([header(), call("1", "read", { path: "a" }), result("1", text)]);
  expect(results[0]?.output === text).toBe(true);
});

test("report 7: a file beyond the longest string is streamed", async () => {
  using folder = scratch();
  const path = folder.write("s1.jsonl", [header(), ...commands("before")]);
  // A hole takes no room on the disk, and reads as one enormous line.
  truncateSync(path, 540 * 2 ** 20);
  appendFileSync(path, `\n${jsonl(commands("after"))}`);
  const { counted, calls, skipped } = await readAll(path);
  expect(counted).toEqual(["before", "after"]);
  expect(calls[1]?.locator).toBe(`${path}:5`);
  expect(skipped).toEqual([{ locator: `${path}:4`, reason: "record is larger than 64 MiB" }]);
});

test("report 8: transcripts that sessions.json does not mention are read", async () => {
  using folder = scratch();
  for (let index = 0; index < 800; index++) {
    folder.write(`${SESSIONS}/s${index}.jsonl`, [header(`s${index}`), ...commands("ls")]);
  }
  folder.write(`${SESSIONS}/sessions.json`, JSON.stringify({ "agent:main:main": { sessionId: "s7" } }));
  const { calls } = await readAll(folder.path);
  expect(calls).toHaveLength(800);
  expect(calls.filter((event) => event.session.key)).toMatchObject([{ session: { id: "s7", key: "agent:main:main" } }]);
});

test("report 9: side files are ignored, and a checkpoint's turns count once", async () => {
  using folder = scratch();
  folder.write(`${SESSIONS}/s1.jsonl`, [header("s1"), ...commands("two", "three")]);
  folder.write(`${SESSIONS}/s1.checkpoint.f00d.jsonl`, [header("other"), ...commands("one", "two")]);
  folder.write(`${SESSIONS}/s1.trajectory.jsonl`, [header("s1"), ...commands("traced")]);
  folder.write(`${SESSIONS}/s1.jsonl.lock`, '{"pid":1}\n');
  const { counted, calls, skipped } = await readAll(folder.path);
  expect(counted).toEqual(["one", "two", "three"]);
  expect(new Set(calls.map((event) => event.session.id))).toEqual(new Set(["s1"]));
  expect(skipped).toEqual([]);
});

test("report 10: a state folder with no source is an error, and one with only SQLite is read", async () => {
  using folder = scratch();
  folder.write("openclaw.json", "{}");
  expect((await readAll(folder.path)).skipped).toMatchObject([{ reason: expect.stringContaining("no tool call") }]);
  folder.write("agents/main/agent/transcripts.store", "of a later release");
  expect((await readAll(folder.path)).errors).toEqual([
    { locator: folder.path, reason: expect.stringContaining("holds no") },
  ]);
  stoppedDatabase(folder.at(AGENT_DATABASE), { s1: [header(), ...commands("ls")] });
  expect(await readAll(folder.path)).toMatchObject({ counted: ["ls"], errors: [] });
});

test("report 11: a large store without event_zstd is paged, and a killed scan resumes", async () => {
  using folder = scratch();
  using database = agentDatabase(folder.at(AGENT_DATABASE), { zstd: false });
  appendRows(database, "s1", [header(), ...commands(...numbered(3000))]);
  const scan = reader(folder.path);
  const [first, second] = [await scan.run(() => true), await scan.run()];
  expect(first.counted.length).toBeLessThan(3000);
  expect([...first.counted, ...second.counted]).toEqual(numbered(3000));
  expect([...first.batches, ...second.batches].flatMap((batch) => batch.events)).toHaveLength(6000);
});

test("report 12: an event in both stores counts once", async () => {
  using folder = scratch();
  const imported = [header(), prompt("p", "hello"), ...commands("old")];
  folder.write(`${SESSIONS}/s1.jsonl`, imported);
  folder.write("agents/main/session-sqlite-import-archive/main.s1.jsonl.imported-1772359200000", imported);
  stoppedDatabase(folder.at(AGENT_DATABASE), { s1: [...imported, ...commands("new")] });
  const { counted, events } = await readAll(folder.path);
  expect(counted).toEqual(["old", "new"]);
  expect(events).toHaveLength(5);
});

test("report 13: the header's ID wins over the file's name", async () => {
  using folder = scratch();
  const { calls, skipped } = await readAll(folder.write("named.jsonl", [header("stated"), ...commands("ls")]));
  expect(calls[0]?.session.id).toBe("stated");
  expect(skipped).toEqual([]);
});

test("report 14: reading leaves no link to a transcript, and no other trace", async () => {
  using folder = scratch();
  const path = folder.write(`${SESSIONS}/s1.jsonl`, [header(), ...commands("ls")]);
  const before = folderSnapshot(folder.path);
  expect((await readAll(folder.path)).counted).toEqual(["ls"]);
  expect(statSync(path).nlink).toBe(1);
  expect(folderSnapshot(folder.path)).toEqual(before);
});

test("report 15: a locked database is tried again", async () => {
  using folder = scratch();
  using runtime = new Database(stoppedDatabase(folder.at(AGENT_DATABASE), { s1: [header()] }));
  appendRows(runtime, "s1", commands("ls"));
  runtime.run("PRAGMA locking_mode = EXCLUSIVE");
  appendRows(runtime, "s1", commands("pwd"));
  // A timer can only fire once the reader has met the lock and paused.
  setTimeout(() => runtime.close(), 1);
  expect(await readAll(folder.path)).toMatchObject({ counted: ["ls", "pwd"], skipped: [], errors: [] });
});

test("report 15: no read is open while a batch is being stored", async () => {
  using folder = scratch();
  using runtime = agentDatabase(folder.at(AGENT_DATABASE));
  appendRows(runtime, "s1", [header(), ...commands(...numbered(3000))]);
  const checkpoints: unknown[] = [];
  await reader(folder.path).run(() => checkpoints.push(runtime.query("PRAGMA wal_checkpoint(TRUNCATE)").get()));
  expect(checkpoints.length).toBeGreaterThan(1);
  for (const checkpoint of checkpoints) expect(checkpoint).toMatchObject({ busy: 0 });
});
