import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { openStore } from "../../db/mod.ts";
import { backUp, restore } from "../../src/app/backup/mod.ts";
import { openDataStore } from "../../src/app/existing-store.ts";
import { readTree } from "../../src/response/actions/mod.ts";
import { useMachines } from "../e2e/harness.ts";
import { incidents, scanSessions } from "../projection/graph.ts";

const newMachine = useMachines();
const ITEM = "quarantine/act-1/notes";

async function backedUp() {
  const machine = newMachine();
  await scanSessions(machine, incidents(1));
  const at = (name) => join(machine.data, name);
  function write(name, text, mode = 0o600) {
    fs.mkdirSync(dirname(at(name)), { recursive: true, mode: 0o700 });
    fs.writeFileSync(at(name), text, { mode });
  }
  write("config.toml", 'trusted_hosts = ["example.com"]\n');
  write("rules/notes.txt", "mine");
  write(
    "secops.env",
    "SECOPS_WORKSPACE='a #b'\nSECOPS_READ_TOKEN=fake-read-token\nSECOPS_OSV_URL=https://u:fake-password@example.com\n",
  );
  write(`${ITEM}/run.sh`, Buffer.alloc(2_500_000, "x"), 0o751);
  fs.symlinkSync("/nowhere", at(`${ITEM}/link`));
  const location = { dataDir: machine.data, dbPath: at("secops.db") };
  using store = openStore(location.dbPath);
  const backup = await backUp(store, join(machine.root, "backup.db"), machine.data);
  return { machine, at, write, backup, location, options: { ...location, actor: "me", withoutChecksum: true } };
}

test("a new machine gets the policy, the settings without their secrets, and the quarantine as it was", async () => {
  const { at, backup } = await backedUp();
  expect(backup).toMatchObject({ includes: ["config.toml", "rules", "quarantine", "secops.env"], left_out: [] });
  expect(fs.readFileSync(backup.path, "latin1")).not.toMatch(/fake-read-token|fake-password/);
  const other = newMachine();
  expect(await other.json("restore", backup.path)).toMatchObject({ kept: null, kept_files: null });
  const read = (name) => fs.readFileSync(join(other.data, name), "utf8");
  expect([read("config.toml"), read("rules/notes.txt")]).toEqual(['trusted_hosts = ["example.com"]\n', "mine"]);
  expect(read("secops.env")).toStartWith('SECOPS_WORKSPACE="a #b"\n# SECOPS_READ_TOKEN was left out');
  expect(readTree(join(other.data, ITEM))).toEqual(readTree(at(ITEM)));
  using store = openStore(join(other.data, "secops.db"));
  expect(store.sqlite.query("SELECT name FROM sqlite_schema WHERE name LIKE 'backup%'").all()).toEqual([]);
});

test("what a restore replaces is kept, and tokens and newer items stay", async () => {
  const { at, write, backup, options } = await backedUp();
  write("config.toml", "broken = [");
  write("suppressions.yaml", "[]");
  write("quarantine/act-2/later", "later");
  const { kept_files } = await restore(backup.path, options);
  expect(fs.readdirSync(kept_files ?? "").sort()).toEqual(["config.toml", "suppressions.yaml"]);
  expect(fs.readFileSync(at("config.toml"), "utf8")).toContain("example.com");
  expect(fs.readFileSync(at("secops.env"), "utf8")).toContain("fake-read-token");
  expect(fs.readdirSync(at("quarantine")).sort()).toEqual(["act-1", "act-2"]);
});

test("the command brings the report up to date, and leaves the files to the data folder's own store", async () => {
  const { machine, at, write, backup } = await backedUp();
  await scanSessions(machine, incidents(2));
  write("rules/notes.txt", "changed");
  await machine.output("restore", backup.path, "--db-path", join(machine.root, "second.db"));
  await machine.output("restore", backup.path, "--store-only");
  expect([machine.findings().length, fs.readFileSync(at("rules/notes.txt"), "utf8")]).toEqual([1, "changed"]);
});

test("a restore that stops halfway keeps other commands out until it is run again", async () => {
  const { at, backup, location, options } = await backedUp();
  fs.rmSync(at("quarantine"), { recursive: true });
  fs.writeFileSync(at("quarantine"), "in the way");
  await expect(restore(backup.path, options)).rejects.toThrow("quarantine");
  expect(() => openDataStore(location, console.error)).toThrow("a restore has not finished");
  fs.rmSync(at("quarantine"));
  await restore(backup.path, options);
  using _store = openDataStore(location, console.error);
  expect(fs.existsSync(at(`${ITEM}/run.sh`))).toBe(true);
});

const named = (name) => `name = CAST('${name}' AS BLOB)`;

function edit(path, sql) {
  fs.rmSync(`${path}.sha256`);
  using database = new Database(path);
  database.run(sql);
}

test.each([
  [`${named("../../escaped")} WHERE ${named("notes.txt")}`, "not a file name"],
  [`${named("..")} WHERE ${named("act-1")}`, "not a file name"],
  [`${named("guard-policy.json")} WHERE ${named("config.toml")}`, "not something that a backup holds"],
  [`mode = ${0o120777} WHERE ${named("rules")}`, "not something that a backup holds"],
  [`mode = ${0o120777} WHERE ${named("act-1")}`, "not a file or a folder"],
  [`mode = ${0o020666} WHERE ${named("run.sh")}`, "not a file or a folder"],
])("a backup with the entry %s is refused, and nothing changes", async (change, reason) => {
  const { machine, backup, options } = await backedUp();
  edit(backup.path, `UPDATE backup_entries SET ${change}`);
  const before = fs.readdirSync(machine.root, { recursive: true }).sort();
  await expect(restore(backup.path, options)).rejects.toThrow(reason);
  expect(fs.readdirSync(machine.root, { recursive: true }).sort()).toEqual(before);
});

test("a backup cannot make the policy writable by others, set a file's user ID, or write through a link", async () => {
  const { backup, options } = await backedUp();
  edit(
    backup.path,
    `UPDATE backup_entries SET mode = ${0o106777} WHERE ${named("config.toml")} OR ${named("run.sh")};
     INSERT INTO backup_entries SELECT NULL, id, CAST('x' AS BLOB), ${0o100644}, 0, 0, 0 FROM backup_entries WHERE ${named("link")}`,
  );
  const { data } = newMachine();
  await restore(backup.path, { ...options, dataDir: data, dbPath: join(data, "secops.db") });
  const modes = ["config.toml", `${ITEM}/run.sh`].map((name) => fs.statSync(join(data, name)).mode & 0o7777);
  expect([modes, fs.readdirSync(join(data, ITEM)).sort()]).toEqual([
    [0o600, 0o777],
    ["link", "run.sh"],
  ]);
});

test("a secret in config.toml is left out, stays on its own machine, and is asked for on another", async () => {
  const { machine, at, write, options } = await backedUp();
  const config = [
    '\uFEFFnotify_url = "http://127.0.0.1:9/fake-hook" # ours',
    "# notify_url = '''http://127.0.0.1:9/fake-hook-old'''",
    'osv_url = "https://example.com/osv"',
  ].join("\r\n");
  write("config.toml", config);
  const { path } = await machine.json("backup", "--out", join(machine.root, "second.db"));
  expect(fs.readFileSync(path, "latin1")).not.toContain("fake-hook");
  await restore(path, options);
  expect(fs.readFileSync(at("config.toml"), "utf8")).toBe(config);
  const other = newMachine();
  expect((await other.run("restore", path)).stderr).toContain("Set SECOPS_NOTIFY_URL");
  const restored = fs.readFileSync(join(other.data, "config.toml"), "utf8");
  expect(Bun.TOML.parse(restored)).toEqual({ osv_url: "https://example.com/osv" });
});
