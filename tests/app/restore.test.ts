import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { openStore } from "../../db/mod.ts";
import { backUp, type Restored, restore } from "../../src/app/backup/mod.ts";
import { listAudit, verifyAudit } from "../../src/audit/mod.ts";
import { listFindings, setStatus } from "../../src/findings/mod.ts";
import { type Machine, useMachines } from "../e2e/harness.ts";
import { incidents, openMachineStore, scanSessions } from "../projection/graph.ts";

const newMachine = useMachines();
const actor = "ana";

/** A backup with one open finding, which the store has closed since. `log` is the WAL that held that change. */
async function setUp(): Promise<{ machine: Machine; dbPath: string; file: string; log: Buffer }> {
  const machine = newMachine();
  await scanSessions(machine, incidents(1));
  using store = openMachineStore(machine);
  const { path } = await backUp(store, join(machine.root, "copy.db"));
  setStatus(store, [machine.findings()[0]?.id ?? ""], { to: "closed", actor });
  return { machine, dbPath: store.path, file: path, log: readFileSync(`${store.path}-wal`) };
}

function statusesIn(path: string | null): string[] {
  using store = openStore(path ?? "");
  return Array.from(listFindings(store, {}), ({ status }) => status);
}

function runSql(path: string, sql: string): void {
  using database = new Database(path);
  database.run(sql);
}

test("a restore keeps the store that it replaces, and is recorded in the audit trail", async () => {
  const { machine, dbPath, file } = await setUp();
  const { kept, sha256 } = await machine.json<Restored>("restore", file);
  expect(readdirSync(machine.data).filter((name) => /-wal$|-shm$|tmp/.test(name))).toEqual([]);
  expect(statSync(dbPath).mode & 0o777).toBe(0o600);
  expect([dbPath, kept].map(statusesIn)).toEqual([["open"], ["closed"]]);
  using store = openMachineStore(machine);
  expect([...listAudit(store)].at(-1)).toMatchObject({ action: "store.restored", detail: { sha256, kept } });
  expect(verifyAudit(store)).toMatchObject({ ok: true });
});

test("a backup can be restored where there is no store, and a write-ahead log left there is ignored", async () => {
  const { file, log } = await setUp();
  const [fresh, withStaleLog] = [join(newMachine().data, "secops.db"), join(newMachine().root, "secops.db")];
  writeFileSync(`${withStaleLog}-wal`, log);
  for (const dbPath of [fresh, withStaleLog]) {
    expect(await restore(file, { dbPath, actor })).toMatchObject({ kept: null, checksum_verified: true });
    expect(statusesIn(dbPath)).toEqual(["open"]);
  }
});

test("the kept store has what a killed writer left in its log", async () => {
  const { dbPath, file } = await setUp();
  const script = `const db = new (require("bun:sqlite").Database)(process.argv[1]);
    db.run("UPDATE findings SET status = 'triaged'"); process.kill(process.pid, "SIGKILL");`;
  await Bun.spawn([process.execPath, "-e", script, dbPath]).exited;
  expect(statSync(`${dbPath}-wal`).size).toBeGreaterThan(0);
  const { kept } = await restore(file, { dbPath, actor });
  expect([dbPath, kept].map(statusesIn)).toEqual([["open"], ["triaged"]]);
});

test.each(["", "Not a database at all. ".repeat(500)])("a corrupt store is kept too (%#)", async (content) => {
  const { dbPath, file, log } = await setUp();
  writeFileSync(dbPath, content);
  writeFileSync(`${dbPath}-wal`, log);
  const { kept } = await restore(file, { dbPath, actor });
  expect(existsSync(`${dbPath}-wal`)).toBe(false);
  expect(statusesIn(dbPath)).toEqual(["open"]);
  const remains = [`${kept}`, `${kept}-wal`].filter(existsSync).map((path) => readFileSync(path, "latin1"));
  expect(remains.join("")).toContain("finding.status");
});

test("a store that another process has open, even idle, is not replaced", async () => {
  const { machine, dbPath, file } = await setUp();
  using _server = openMachineStore(machine);
  const before = readdirSync(machine.data).sort();
  expect(await machine.run("restore", file)).toMatchObject({ code: 1, stderr: expect.stringContaining("has it open") });
  expect(readdirSync(machine.data).sort()).toEqual(before);
  expect(statusesIn(dbPath)).toEqual(["closed"]);
});

const BAD_BACKUPS: [reason: string, keepsChecksum: boolean, damage: (file: string) => void][] = [
  ["no such file", true, (file) => rmSync(file)],
  ["--without-checksum", true, (file) => rmSync(`${file}.sha256`)],
  ["does not start with a SHA-256", true, (file) => writeFileSync(`${file}.sha256`, "nonsense")],
  ["changed or damaged", true, (file) => appendFileSync(file, "x")],
  ["-wal file", true, (file) => writeFileSync(`${file}-wal`, "x")],
  ["it is damaged", false, (file) => writeFileSync(file, readFileSync(file).fill(7, 20_000, 60_000))],
  ["it is empty", false, (file) => writeFileSync(file, "")],
  ["another program's", false, (file) => runSql(file, "PRAGMA application_id = 7")],
  ["a newer secops", false, (file) => runSql(file, "PRAGMA user_version = 999")],
];

test.each(BAD_BACKUPS)(
  "a backup is refused with %p, and the store is untouched",
  async (reason, keepsChecksum, damage) => {
    const { machine, dbPath, file } = await setUp();
    damage(file);
    if (!keepsChecksum) rmSync(`${file}.sha256`);
    const state = () => [readdirSync(machine.data).sort(), Bun.hash(readFileSync(dbPath))];
    const before = state();
    await expect(restore(file, { dbPath, actor, withoutChecksum: !keepsChecksum })).rejects.toThrow(reason);
    expect(state()).toEqual(before);
  },
);
