import { expect, test } from "bun:test";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { openStore } from "../../db/mod.ts";
import { backUp, backUpToDataFolder } from "../../src/app/backup/mod.ts";
import { writeState } from "../../src/app/evaluation/mod.ts";
import { verifyAudit } from "../../src/audit/mod.ts";
import { exitOf, useMachines } from "../e2e/harness.ts";
import { incidents, openMachineStore, scanSessions } from "../projection/graph.ts";

const newMachine = useMachines();

test("a backup is private, and its checksum is in the format of sha256sum", async () => {
  const machine = newMachine();
  using store = openMachineStore(machine);
  const folder = join(machine.root, "new folder");
  const { path, sha256 } = await backUp(store, join(folder, "copy.db"));
  expect(sha256).toBe(Bun.CryptoHasher.hash("sha256", readFileSync(path), "hex"));
  expect(readFileSync(`${path}.sha256`, "utf8")).toBe(`${sha256}  copy.db\n`);
  expect(statSync(path).mode & 0o777).toBe(0o600);
  expect(readdirSync(folder).sort()).toEqual(["copy.db", "copy.db.sha256"]);
});

test("every backup taken during a scan is a consistent snapshot", async () => {
  const machine = newMachine();
  writeState(machine.state, incidents(300), "jsonl");
  using store = openMachineStore(machine);
  const scan = machine.spawn(["live", machine.state]);
  let taken = 0;
  do {
    using copy = openStore((await backUp(store, join(machine.root, `copy-${taken++}.db`))).path);
    const difference = "SELECT (SELECT total(tool_calls) FROM sessions) - (SELECT total(counted) FROM events)";
    expect(copy.sqlite.query(difference).values()).toEqual([[0]]);
    expect(copy.sqlite.query("PRAGMA foreign_key_check").all()).toEqual([]);
    expect(verifyAudit(copy)).toMatchObject({ ok: true });
    await Bun.sleep(100);
  } while (scan.exitCode === null && scan.signalCode === null);
  expect(await exitOf(scan)).toMatchObject({ code: 0, stderr: "" });
});

test("a work tree, a file that exists and the store itself are refused, and nothing is written", async () => {
  const machine = newMachine();
  using store = openMachineStore(machine);
  const at = (name: string): string => join(machine.root, name);
  for (const folder of ["repo/.git", "repo/src", "linked"]) mkdirSync(at(folder), { recursive: true });
  writeFileSync(at("linked/.git"), "gitdir: ../repo/.git/worktrees/linked\n");
  writeFileSync(at("taken.db"), "mine");
  writeFileSync(at("summed.db.sha256"), "mine");
  symlinkSync(at("repo/src"), at("shortcut"));
  symlinkSync(at("repo/absent.db"), at("dangling.db"));
  const before = readdirSync(machine.root, { recursive: true }).sort();
  const errors = {
    "repo/new/copy.db": "git work tree",
    "linked/copy.db": "git work tree",
    "shortcut/copy.db": "git work tree",
    "dangling.db": "exists already",
    "taken.db": "exists already",
    "summed.db": "exists already",
    "data/secops.db": "the store itself",
    "data/secops.db-journal": "the store itself",
  };
  for (const [name, reason] of Object.entries(errors)) await expect(backUp(store, at(name))).rejects.toThrow(reason);
  await expect(backUpToDataFolder(store, at("repo"))).rejects.toThrow("Pass --backup FILE");
  expect(readdirSync(machine.root, { recursive: true }).sort()).toEqual(before);
});

test("the data folder keeps its latest three backups", async () => {
  const machine = newMachine();
  using store = openMachineStore(machine);
  const paths: string[] = [];
  while (paths.length < 5) paths.push((await backUpToDataFolder(store, machine.data)).path);
  expect(paths.map(existsSync)).toEqual([false, false, true, true, true]);
  expect(readdirSync(join(machine.data, "backups"))).toHaveLength(6);
});

test("a backup that runs out of disk space leaves no files", async () => {
  const machine = newMachine();
  await scanSessions(machine, incidents(2));
  const folder = join(machine.root, "small");
  const limited = ["sh", "-c", 'trap "" XFSZ; ulimit -f 128; exec "$@"', "sh"];
  const { code, stderr } = await exitOf(machine.spawn(["backup", "--out", join(folder, "copy.db")], limited));
  expect([code, readdirSync(folder)]).toEqual([1, []]);
  expect(stderr).toMatch(/Cannot back up .* the disk is full/);
});
