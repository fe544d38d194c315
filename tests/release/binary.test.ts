/** One installation of the compiled binary, followed from install to uninstall: the tests run in order. */
import { Database } from "bun:sqlite";
import { beforeAll, expect, setDefaultTimeout, test } from "bun:test";
import { existsSync, readdirSync, readlinkSync, realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { version } from "../../package.json";
import { writeArchive } from "../../scripts/release/archive.ts";
import { compile } from "../../scripts/release/compile.ts";
import { HOST } from "../../scripts/release/targets.ts";
import { writeDemo } from "../../src/app/evaluation/mod.ts";
import { useFolders } from "../db/scratch.ts";
import { fakeRelease, LINUX, Machine, withChecksums } from "./machine.ts";

const newFolder = useFolders();
const machine = new Machine(realpathSync(newFolder()));
const LINK = machine.path(".local/bin/secops");
const DATA = machine.path(".local/share/secops");
const INSTALLER = machine.path(".local/lib/secops/install.sh");
let archive: string;
setDefaultTimeout(180_000);

async function json(...words: string[]): Promise<Record<string, unknown>> {
  return JSON.parse((await machine.secops(...words, "--json")).out);
}

function inStore(name: string, sql: string): unknown {
  using database = new Database(join(DATA, name));
  return database.query(sql).values()[0]?.[0];
}

beforeAll(async () => {
  const out = newFolder();
  archive = withChecksums(writeArchive(out, { version, target: LINUX, binary: await compile(HOST, out), level: 0 }));
  // Every command runs from this folder, and must ignore these files.
  writeFileSync(machine.path(".env"), `SECOPS_DATA_DIR=${machine.path("misled")}\n`);
  writeFileSync(machine.path("bunfig.toml"), 'preload = ["./preload.js"]\n');
  writeFileSync(machine.path("preload.js"), "process.exit(42);\n");
}, 180_000);

test("it installs, and says what to run next", async () => {
  const result = await machine.install(archive, "--enable");
  expect(result).toMatchObject({ code: 0, err: "", out: expect.stringContaining(`Next:\n  '${LINK}' live`) });
  expect(await json("--version")).toEqual({ version });
  expect(machine.read(".config/systemd/user/secops.service")).toContain("ExecStart=%h/.local/bin/secops daemon\n");
});

test("the binary has its rules and migrations, and ignores the current folder's settings", async () => {
  expect(await machine.secops("demo")).toMatchObject({ code: 0, out: expect.stringContaining("CRITICAL") });
  writeDemo(machine.path("agent"), new Date());
  await machine.secops("live", "agent");
  expect([existsSync(join(DATA, "secops.db")), existsSync(machine.path("misled"))]).toEqual([true, false]);
});

test("the binary serves the dashboard", async () => {
  await using server = Bun.spawn([LINK, "serve", "--port", "0", "--json"], {
    cwd: machine.home,
    env: machine.env,
    stderr: "ignore",
  });
  const { url } = JSON.parse(Buffer.from((await server.stdout.getReader().read()).value ?? []).toString());
  const [, script = ""] = /<script[^>]* src="([^"]+)"/.exec(await (await fetch(url)).text()) ?? [];
  const response = await fetch(new URL(script, url));
  expect(response.headers.get("content-type")).toContain("javascript");
  expect((await response.text()).length).toBeGreaterThan(50_000);
});

test("the binary's daemon scans in its second thread, and stops when told", async () => {
  const dataFlags = ["--data-dir", machine.path("watched")];
  const command = [LINK, "daemon", "agent", "--port", "0", ...dataFlags];
  await using daemon = Bun.spawn(command, { cwd: machine.home, env: machine.env, stderr: "ignore" });
  while (
    daemon.exitCode === null &&
    !(await machine.secops("findings", "list", ...dataFlags)).out.includes("CRITICAL")
  ) {
    await Bun.sleep(200);
  }
  expect(daemon.exitCode).toBeNull();
  daemon.kill();
  expect(await daemon.exited).toBe(0);
});

test("the binary exports the plugin, which calls the link and not one release", async () => {
  expect((await machine.secops("plugin", "export", "--out", "plugin")).code).toBe(0);
  expect(machine.read("plugin/index.js")).toContain(`"command":${JSON.stringify([LINK])}`);
  expect(machine.read("plugin/index.js")).toContain("before_tool_call");
});

test("a rerun and a wrong checksum change nothing", async () => {
  const before = readlinkSync(LINK);
  machine.takeManagerCalls();
  expect((await machine.install(archive)).out).toContain("already installed");
  expect((await machine.install(fakeRelease(newFolder(), "9.0.0"), "--sha256", "a".repeat(64))).code).toBe(1);
  expect([readlinkSync(LINK), machine.takeManagerCalls(), existsSync(join(DATA, "backups"))]).toEqual([
    before,
    [],
    false,
  ]);
});

test("a rollback keeps a store that the old release can open", async () => {
  expect(await machine.run(INSTALLER, fakeRelease(newFolder(), "9.0.0"))).toMatchObject({ code: 0, err: "" });
  inStore("secops.db", "CREATE TABLE since_upgrade (x)");
  expect(await machine.run(INSTALLER, "--rollback")).toMatchObject({ code: 0, err: "" });
  expect(await json("--version")).toEqual({ version });
  expect(inStore("secops.db", "SELECT count(*) FROM since_upgrade")).toBe(0);
});

test("a rollback past a migration restores the backup, and keeps the newer store", async () => {
  const { findings } = await json("findings", "list");
  expect(findings).not.toBeEmpty();
  expect((await machine.run(INSTALLER, fakeRelease(newFolder(), "9.0.0"))).out).toContain("Backed up the store");
  expect((await machine.secops("--version")).out).toBe("9.0.0\n");
  inStore("secops.db", "PRAGMA user_version = 99");

  expect(await machine.run(INSTALLER, "--rollback")).toMatchObject({ code: 0, err: "" });
  expect((await json("findings", "list")).findings).toEqual(findings);
  const kept = readdirSync(DATA).find((name) => name.startsWith("secops.db.replaced-"));
  expect(inStore(kept ?? "", "PRAGMA user_version")).toBe(99);
  expect(machine.takeManagerCalls().at(-1)).toBe("start secops.service");
});

test("uninstalling keeps the data, and can be rerun", async () => {
  expect(await machine.run(INSTALLER, "--uninstall")).toMatchObject({ code: 0, err: "" });
  const places = [".local/bin", ".local/lib", ".config/systemd/user"];
  expect(places.flatMap((path) => readdirSync(machine.path(path)))).toEqual([]);
  expect(inStore("secops.db", "SELECT count(*) FROM findings")).toBeGreaterThan(0);
  expect(await machine.install("--uninstall")).toMatchObject({
    code: 0,
    out: expect.stringContaining("not installed"),
  });
});
