/**
 * `bun scripts/store-fixture.ts [COMMIT]`: writes `tests/fixtures/<version>/` for this checkout, or for an earlier
 * release by that release's own code. It runs in a scratch home, so no data from the real machine gets into the store.
 */
import { Database } from "bun:sqlite";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, relative } from "node:path";
import { $ } from "bun";
import { createDemoMachine, fillDemo } from "../src/app/demo/mod.ts";
import { listen, type Machine, run } from "./faults/machine.ts";
import { enterNamespace, mountDisk } from "./faults/namespace.ts";
import { recordResponses } from "./fixtures/answers.ts";
import { FILES, FIXTURES, migrationChecksums } from "./fixtures/release.ts";
import { commandAndDeliver, scanAndTriage, syncAndMerge, TOKENS } from "./fixtures/write.ts";
import { ROOT } from "./release/targets.ts";

const DISK = "/srv";
const HOST = "dev-laptop";

async function checkOut(commit: string): Promise<string> {
  const folder = join(DISK, "checkout");
  mkdirSync(folder);
  await $`git -C ${ROOT} archive ${commit} | tar -x --no-same-owner -C ${folder}`;
  symlinkSync(join(ROOT, "node_modules"), join(folder, "node_modules"));
  return folder;
}

function machineOn(checkout: string, home: string, data: string): Machine {
  const binary = join(DISK, "secops");
  const command = [process.execPath, "--no-env-file", join(checkout, "cmd/secops.ts")].map($.escape).join(" ");
  writeFileSync(binary, `#!/bin/sh\nexec ${command} "$@"\n`, { mode: 0o700 });
  mkdirSync(home, { recursive: true });
  const env = { HOME: home, USER: "analyst", SECOPS_DATA_DIR: data, SECOPS_RUNNER_NAME: HOST, ...TOKENS };
  return { binary, home, data, state: join(home, ".openclaw"), store: join(data, "secops.db"), env };
}

function emptyTables(path: string): string[] {
  using sqlite = new Database(path);
  const tables = sqlite.query("SELECT name FROM pragma_table_list WHERE type = 'table' AND schema = 'main'").values();
  return tables.map(String).filter((name) => sqlite.query(`SELECT 1 FROM "${name}"`).get() === null);
}

const [commit, ...extra] = process.argv.slice(2);
if (commit?.startsWith("-") || extra.length > 0) {
  console.error("Usage: bun scripts/store-fixture.ts [COMMIT]");
  process.exit(2);
}
await enterNamespace();
await mountDisk(DISK, 256 * 2 ** 20);
await $`hostname ${HOST}`;
Object.assign(process.env, { TMPDIR: DISK, NO_PROXY: "127.0.0.1", no_proxy: "127.0.0.1" });

const checkout = commit ? await checkOut(commit) : ROOT;
using demo = commit ? undefined : createDemoMachine();
if (demo) await fillDemo(demo);
const machine = machineOn(
  checkout,
  demo?.config.home ?? join(DISK, "home"),
  demo?.config.dataDir ?? join(DISK, "data"),
);
const finding = await scanAndTriage(machine);
if (demo) await commandAndDeliver(machine, finding);
await using server = await listen(machine, "serve", "--port", "0");
await syncAndMerge(machine, server.url);
const lines = [{ recorded_at: new Date().toISOString() }, ...(await recordResponses(server.url))];
await server[Symbol.asyncDispose]();

// A backup is compact and has no write-ahead log.
const copy = join(DISK, "copy.db");
await run(machine, "backup", "--out", copy);
const [store, answers] = [readFileSync(copy), lines.map((line) => `${JSON.stringify(line)}\n`).join("")];
const leak = [ROOT, `${homedir()}/`, process.execPath].find((path) => store.includes(path) || answers.includes(path));
if (leak) throw new Error(`Cannot keep the fixture: it names ${leak}`);

const { version } = await run<{ version: string }>(machine, "--version");
const folder = join(FIXTURES, version);
await Bun.write(join(folder, FILES.store), Bun.zstdCompressSync(store, { level: 19 }));
await Bun.write(join(folder, FILES.answers), answers);
await Bun.write(join(folder, FILES.pins), `${migrationChecksums(checkout).join("\n")}\n`);
console.log(`Wrote ${relative(ROOT, folder)}, with ${lines.length - 1} responses`);
console.log(`Empty tables: ${emptyTables(copy).join(", ") || "none"}`);
