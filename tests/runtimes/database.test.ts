import { Database } from "bun:sqlite";
import { describe, expect, test } from "bun:test";
import { copyFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { AGENT_DATABASE, agentDatabase, appendRows, stoppedDatabase } from "./openclaw-database.ts";
import { call, commands, header, numbered, result, SESSIONS } from "./openclaw-records.ts";
import { readAll, reader } from "./reader.ts";
import { folderSnapshot, jsonl, type Scratch, scratch } from "./scratch.ts";

const COUNT_CALLS = `
  import { readAll } from ${JSON.stringify(join(import.meta.dir, "reader.ts"))};
  const { counted, skipped, errors } = await readAll(process.argv[1]);
  console.log(JSON.stringify({ counted, problems: [...skipped, ...errors] }));`;
const ON_READ_ONLY_MOUNT = ["unshare", "-rm", "sh", "-c", 'mount --bind -o ro "$0" "$0" && exec "$@"'];
const canMount =
  Bun.which("unshare") !== null && Bun.spawnSync([...ON_READ_ONLY_MOUNT, import.meta.dir, "true"]).success;
if (!canMount) console.warn("Skipping the read-only mount: this account cannot make a mount namespace");

/** SQLite shares a database's locks within a process, so only a separate process sees them as a scan would. */
function readInOtherProcess(folder: string, prefix: string[] = []): unknown {
  const { stdout, stderr } = Bun.spawnSync([...prefix, process.execPath, "-e", COUNT_CALLS, folder]);
  expect(stderr.toString()).toBe("");
  return JSON.parse(stdout.toString());
}

/** A folder with the files of a gateway that was killed, or copied while it ran. */
function copyOfLiveDatabase(folder: Scratch, suffixes: string[]): string {
  using database = agentDatabase(folder.at("live/openclaw-agent.sqlite"));
  appendRows(database, "s1", [header(), ...commands("ls")]);
  if (!suffixes.includes("-wal")) database.run("PRAGMA wal_checkpoint(TRUNCATE)");
  for (const suffix of ["", ...suffixes]) {
    copyFileSync(database.filename + suffix, folder.at(`left #1?/openclaw-agent.sqlite${suffix}`));
  }
  return join(folder.path, "left #1?");
}

describe.each([
  ["stopped cleanly", []],
  ["with a log and no index", ["-wal"]],
  ["with a log and a stale index", ["-wal", "-shm"]],
])("a database %s", (_name, suffixes) => {
  test("is read, and its folder left as it was", async () => {
    using folder = scratch();
    const left = copyOfLiveDatabase(folder, suffixes);
    const before = folderSnapshot(left);
    expect(await readAll(left)).toMatchObject({ counted: ["ls"], skipped: [], errors: [] });
    expect(folderSnapshot(left)).toEqual(before);
  });

  test.skipIf(!canMount)("is read on a read-only mount", () => {
    using folder = scratch();
    const left = copyOfLiveDatabase(folder, suffixes);
    expect(readInOtherProcess(left, [...ON_READ_ONLY_MOUNT, left])).toEqual({ counted: ["ls"], problems: [] });
  });
});

test("an empty log is not removed", async () => {
  using folder = scratch();
  stoppedDatabase(folder.at(AGENT_DATABASE), { s1: [header(), ...commands("ls")] });
  folder.write(`${AGENT_DATABASE}-wal`, "");
  const before = folderSnapshot(folder.path);
  expect((await readAll(folder.path)).counted).toEqual(["ls"]);
  expect(folderSnapshot(folder.path)).toEqual(before);
});

test("a live writer's committed rows are seen in its log, and its open transaction is not", () => {
  using folder = scratch();
  using runtime = agentDatabase(folder.at(AGENT_DATABASE));
  appendRows(runtime, "s1", [header(), ...commands("first")]);
  runtime.run("BEGIN IMMEDIATE");
  appendRows(runtime, "s1", commands("second"));
  expect(readInOtherProcess(folder.path)).toEqual({ counted: ["first"], problems: [] });
  runtime.run("COMMIT");
  const prefix = canMount ? [...ON_READ_ONLY_MOUNT, folder.path] : [];
  expect(readInOtherProcess(folder.path, prefix)).toEqual({ counted: ["first", "second"], problems: [] });
});

test("a gateway that starts during the read of its stopped database is noticed", async () => {
  using folder = scratch();
  const path = stoppedDatabase(folder.at(AGENT_DATABASE), { s1: [header(), ...commands(...numbered(3000))] });
  using runtime = new Database(path);
  let hasStarted = false;
  const { counted } = await reader(folder.path).run(() => {
    if (!hasStarted) appendRows(runtime, "s1", commands("late"));
    hasStarted = true;
  });
  expect(counted).toEqual([...numbered(3000), "late"]);
});

test("a rerun yields nothing, live or stopped, and then only the new rows", async () => {
  using folder = scratch();
  const path = stoppedDatabase(folder.at(AGENT_DATABASE), { s1: [header(), call("1", "exec", { command: "ls" })] });
  const scan = reader(folder.path);
  const { calls } = await scan.run();
  expect((await scan.run()).batches).toEqual([]);
  using runtime = new Database(path);
  appendRows(runtime, "s1", [result("1", "long ".repeat(1000))]);
  expect((await scan.run()).batches.flatMap((batch) => batch.events)).toMatchObject([
    { call: calls[0]?.key, output: "long ".repeat(1000), locator: `${path}#s1/2` },
  ]);
  expect((await scan.run()).batches).toEqual([]);
});

test.each([
  ["under a new generation", ["changed", "last"], "UPDATE transcript_rewrite_watermarks SET generation = 'g2'"],
  ["with no new generation", ["last", "changed"], "SELECT 1"],
])("rows replaced %s are read again", async (_name, replacement, sql) => {
  using folder = scratch();
  using runtime = agentDatabase(folder.at(AGENT_DATABASE));
  runtime.run("INSERT INTO transcript_rewrite_watermarks VALUES ('s1', 'g1')");
  appendRows(runtime, "s1", [header(), ...commands("first", "last")]);
  const scan = reader(folder.path);
  await scan.run();
  runtime.run(`DELETE FROM transcript_events; ${sql}`);
  appendRows(runtime, "s1", [header(), ...commands(...replacement)]);
  expect((await scan.run()).counted).toEqual(["changed"]);
});

test("archived and cold sessions are read from blobs and files, once", async () => {
  using folder = scratch();
  using runtime = agentDatabase(folder.at(AGENT_DATABASE));
  const transcript = (id: string): Buffer => Buffer.from(jsonl([header(id), ...commands(id)]));
  const archive = runtime.query("INSERT INTO session_transcript_archives VALUES (?, 'g', 'agent:main:gone', ?)");
  archive.run("packed", Bun.zstdCompressSync(transcript("packed")));
  archive.run("plain", transcript("plain"));
  const cold = runtime.query("INSERT INTO session_transcript_cold_archives VALUES (?, 'g', ?)");
  cold.run("blob", Bun.zstdCompressSync(transcript("blob")));
  cold.run("file", null);
  folder.write(`${SESSIONS}/cold/0a1b.jsonl.zst`, Bun.zstdCompressSync(transcript("file")));
  folder.write(`${SESSIONS}/packed.jsonl.deleted.2026.g.zst`, Bun.zstdCompressSync(transcript("packed")));
  const scan = reader(folder.path);
  const { counted, calls, skipped } = await scan.run();
  expect(counted).toEqual(["file", "packed", "plain", "blob"]);
  expect(calls[1]?.session).toMatchObject({ id: "packed", key: "agent:main:gone" });
  expect(skipped).toEqual([]);
  expect((await scan.run()).batches).toEqual([]);
});

test("bad rows are named, and the rest are read", async () => {
  using folder = scratch();
  using runtime = agentDatabase(folder.at(AGENT_DATABASE));
  appendRows(runtime, "s1", [header()]);
  runtime.run(
    `INSERT INTO transcript_events VALUES ('s1', 1, '{', NULL), ('s1', 2, NULL, x'00ff'), ('s1', 3, NULL, NULL),
      ('s1', 4, CAST(x'22ff22' AS TEXT), NULL), ('s1', 5, NULL, ?)`,
    [Bun.zstdCompressSync(Buffer.alloc(65 * 2 ** 20))],
  );
  appendRows(runtime, "s1", commands("ls"));
  const { counted, skipped } = await readAll(folder.path);
  expect(counted).toEqual(["ls"]);
  expect(skipped.map(({ locator, reason }) => `${locator.split("#")[1]} ${reason}`)).toEqual([
    "s1/1 not valid JSON",
    "s1/2 compressed record is damaged",
    "s1/3 row holds no record",
    "s1/4 not valid UTF-8",
    "s1/5 record is larger than 64 MiB",
  ]);
});

test.each([
  ["ALTER TABLE transcript_events RENAME TO events_v2", "no transcript_events table"],
  ["ALTER TABLE transcript_events RENAME event_json TO body", "transcript_events has no event_json"],
  ["ALTER TABLE session_transcript_archives RENAME archive_blob TO body", "has no archive_blob"],
  ["ALTER TABLE transcript_events RENAME event_zstd TO event_brotli", "transcript_events has no event_zstd"],
])("an unknown schema is an error, even beside transcripts: %s", async (change, words) => {
  using folder = scratch();
  using runtime = agentDatabase(folder.at(AGENT_DATABASE));
  runtime.run(change);
  folder.write(`${SESSIONS}/s1.jsonl`, [header(), ...commands("ls")]);
  const errors = [{ locator: runtime.filename, reason: expect.stringContaining(words) }];
  expect(await readAll(folder.path)).toMatchObject({ counted: ["ls"], errors });
});

test("a database from before transcripts moved into it is no error", async () => {
  using folder = scratch();
  using runtime = new Database(folder.at(AGENT_DATABASE));
  runtime.run("PRAGMA user_version = 1; CREATE TABLE cache_entries (key TEXT)");
  folder.write(`${SESSIONS}/s1.jsonl`, [header(), ...commands("ls")]);
  expect(await readAll(folder.path)).toMatchObject({ counted: ["ls"], errors: [], skipped: [] });
});

test("an agent's database that is damaged is an error, and another program's is ignored", async () => {
  using folder = scratch();
  const path = folder.write(AGENT_DATABASE, `SQLite format 3\0${"x".repeat(8000)}`);
  mkdirSync(folder.at("workspace"));
  using other = new Database(folder.at("workspace/notes.sqlite"));
  other.run("CREATE TABLE notes (text TEXT)");
  expect((await readAll(folder.path)).errors).toEqual([{ locator: path, reason: expect.stringContaining("database") }]);
});
