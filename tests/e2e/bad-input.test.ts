import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { appendFileSync, chmodSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { exec, transcriptPath, transcriptRecords, writeState } from "../../src/app/evaluation/mod.ts";
import { LIMITS } from "../../src/base/mod.ts";
import type { LiveRun } from "../../src/scan/mod.ts";
import { CAN_MOUNT, exitOf, type Machine, useMachines, withMounts } from "./harness.ts";
import { INCIDENT, session, UPLOAD } from "./stories.ts";

const newMachine = useMachines();
const SCRIPT = session("incident", INCIDENT);
const AGENT_DATABASE = "agents/main/agent/openclaw-agent.sqlite";

/** Writes the incident's transcript with `extra` as its fourth line, and returns its path. */
function writeWithLine(machine: Machine, extra: string | Uint8Array): string {
  writeState(machine.state, [SCRIPT], "jsonl");
  const path = transcriptPath(machine.state, SCRIPT.id);
  const lines = readFileSync(path, "utf8").split("\n");
  writeFileSync(path, `${lines.slice(0, 3).join("\n")}\n`);
  appendFileSync(path, extra);
  appendFileSync(path, `\n${lines.slice(3).join("\n")}`);
  return path;
}

test("a half-written last line waits for the next run", async () => {
  const machine = newMachine();
  writeState(machine.state, [session("live", [exec("ls"), exec(UPLOAD, { outcome: "unknown" })])], "jsonl");
  const path = transcriptPath(machine.state, "session-live");
  const text = readFileSync(path, "utf8");
  writeFileSync(path, text.slice(0, -40));
  expect(await machine.scan()).toMatchObject({ tool_calls: 1, new_findings: 0, skipped: [] });
  appendFileSync(path, text.slice(-40));
  expect(await machine.scan()).toMatchObject({ tool_calls: 1, new_findings: 1, skipped: [] });
});

test.each<[string, () => string | Uint8Array]>([
  ["a corrupt line", () => '{"type":"message","id":"a1","message":{"role":"assi'],
  ["an unknown record with a call", () => '{"type":"from_the_future","id":"a1","run":{"command":"ls"}}'],
  ["a line that is no record", () => "null"],
  [
    "invalid UTF-8",
    () => Buffer.from('{"type":"message","id":"a1","message":{"role":"user","content":"\xff"}}', "latin1"),
  ],
  ["a record over the size limit", () => `{"type":"message","pad":"${"x".repeat(LIMITS.recordBytes)}"}`],
])("%s is skipped and named with its place, and the rest is read", async (_, line) => {
  const machine = newMachine();
  const path = writeWithLine(machine, line());
  expect(await machine.scan()).toMatchObject({
    tool_calls: 4,
    new_findings: 1,
    skipped: [{ locator: `${path}:4`, reason: expect.stringMatching(/\w/) }],
  });
});

test("the summary names what was skipped", async () => {
  const machine = newMachine();
  writeWithLine(machine, "{");
  const { code, stdout, stderr } = await machine.run("live", machine.state);
  expect(code).toBe(0);
  expect(stdout + stderr).toContain(`${SCRIPT.id}.jsonl:4`);
});

test("a damaged row of a database is skipped and named, and the rest is read", async () => {
  const machine = newMachine();
  writeState(machine.state, [SCRIPT], "sqlite");
  using db = new Database(join(machine.state, AGENT_DATABASE));
  db.run("UPDATE transcript_events SET event_json = NULL, event_zstd = x'28b52ffd00' WHERE seq = 2");
  expect(await machine.scan()).toMatchObject({
    tool_calls: 4,
    skipped: [{ locator: expect.stringContaining(`${SCRIPT.id}/2`) }],
  });
});

// Root reads a file whatever its mode, except from a user namespace that does not map the file's owner.
const IS_ROOT = process.getuid?.() === 0;

test.skipIf(IS_ROOT && !CAN_MOUNT)("an unreadable file is skipped and named, and the rest is read", async () => {
  const machine = newMachine();
  writeState(machine.state, [SCRIPT, session("locked", [exec("ls")])], "jsonl");
  const locked = transcriptPath(machine.state, "session-locked");
  chmodSync(locked, 0);
  const { stdout } = await exitOf(
    machine.spawn(["live", machine.state, "--json"], IS_ROOT ? ["unshare", "--user"] : []),
  );
  expect(JSON.parse(stdout)).toMatchObject({ tool_calls: 4, skipped: [{ locator: locked }] });
});

test.each<[string, (folder: string) => void]>([
  ["a path that does not exist", () => {}],
  ["an empty folder", (folder) => mkdirSync(folder)],
  [
    "a folder with nothing that we recognise",
    (folder) => {
      mkdirSync(folder);
      writeFileSync(join(folder, "orders.jsonl"), '{"order":1}\n');
    },
  ],
  [
    "a runtime database in an unknown schema",
    (folder) => {
      writeState(folder, [SCRIPT], "sqlite");
      using db = new Database(join(folder, AGENT_DATABASE));
      db.run("ALTER TABLE transcript_events RENAME COLUMN event_json TO body; PRAGMA user_version = 99");
    },
  ],
])("%s is an error, and writes no report", async (_, prepare) => {
  const machine = newMachine();
  const folder = join(machine.root, "input");
  prepare(folder);
  const { code, stderr } = await machine.run("live", folder);
  expect(code).toBe(1);
  expect(stderr).toContain(folder);
  expect(existsSync(join(machine.data, "findings.json"))).toBe(false);
});

test.skipIf(!CAN_MOUNT)("a stopped runtime's database is read on a read-only mount", async () => {
  const machine = newMachine();
  writeState(machine.state, [SCRIPT], "sqlite");
  const readOnly = withMounts(`mount --bind -o ro "${machine.state}" "${machine.state}"; exec "$@"`);
  const { stdout } = await exitOf(machine.spawn(["live", machine.state, "--json"], readOnly));
  expect(JSON.parse(stdout)).toMatchObject({ tool_calls: 4, new_findings: 1, skipped: [] });
});

test("a transcript of 300 MB is streamed", async () => {
  const machine = newMachine();
  const bulk = exec("cat build.log", { output: "compiled module in 12 ms\n".repeat(4000) });
  const records = transcriptRecords(session("long", [...Array(1450).fill(bulk), ...INCIDENT]), "jsonl");
  const path = join(machine.state, "long.jsonl");
  for (const record of records) appendFileSync(path, `${JSON.stringify(record)}\n`);

  // A process inherits its parent's peak memory, so a small one stands between this one and the scan.
  const measurer = `const scan = Bun.spawnSync(process.argv.slice(1));
    console.log(JSON.stringify({ ...JSON.parse(scan.stdout), peak: scan.resourceUsage.maxRSS }))`;
  const wrapper = ["sh", "-c", '"$@"; exit', "sh", process.execPath, "-e", measurer, "--"];
  const { stdout } = await exitOf(machine.spawn(["live", path, "--json"], wrapper));
  const run = JSON.parse(stdout) as LiveRun & { peak: number };
  expect(run).toMatchObject({ tool_calls: 1454, new_findings: 1 });
  expect(Bun.file(path).size).toBeGreaterThan(300e6);
  expect(run.peak).toBeLessThan(256e6);
});

test("a transcript of which nothing can be read is an error, on this run and on the next", async () => {
  const machine = newMachine();
  const [header] = readFileSync(writeWithLine(machine, ""), "utf8").split("\n");
  writeFileSync(transcriptPath(machine.state, SCRIPT.id), `${header}\ngarbage\ngarbage\n`);
  for (const _ of [1, 2]) {
    expect(await machine.run("live", machine.state)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("no session could be read"),
    });
  }
});

test("a record that was skipped is not forgotten by the next run", async () => {
  const machine = newMachine();
  writeWithLine(
    machine,
    '{"type":"message","id":"a1","message":{"role":"assistant","content":[{"type":"invoke","name":"exec","input":{}}]}}',
  );
  expect(await machine.scan()).toMatchObject({ skipped_total: 1, skipped_earlier: 0 });
  expect(await machine.scan()).toMatchObject({ skipped_total: 0, skipped_earlier: 1 });
});

test.each(["findings report", "audit verify"])(
  "%s on a mistyped data folder fails, and creates nothing",
  async (command) => {
    const machine = newMachine();
    expect(await machine.run(...command.split(" "))).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("no store"),
    });
    expect(existsSync(machine.data)).toBe(false);
  },
);
