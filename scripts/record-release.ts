/**
 * `bun scripts/record-release.ts COMMIT`: runs that release's own code as a black box, and writes what later releases
 * must keep into `tests/fixtures/<version>/`. It runs in a scratch home, so no data from the real machine is recorded.
 */
import { existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { join, relative } from "node:path";
import { $ } from "bun";
import { Machine } from "./compatibility/machine.ts";
import { STORED, surfacePath } from "./compatibility/recorded.ts";
import { fromSource } from "./compatibility/release.ts";
import { pack } from "./compatibility/stored/archive.ts";
import { readStoredData } from "./compatibility/stored/read.ts";
import { writeStoredData } from "./compatibility/stored/write.ts";
import { observeSurface, PARTS } from "./compatibility/surface.ts";
import { enterNamespace, mountDisk } from "./faults/namespace.ts";
import { FIXTURES } from "./fixtures/release.ts";
import { ROOT } from "./release/targets.ts";

const DISK = "/srv";

/** Checks out a commit, with the dependencies from its own lockfile. */
async function checkOut(commit: string): Promise<string> {
  const folder = scratch("checkout");
  await $`git -C ${ROOT} archive ${commit} | tar -x --no-same-owner -C ${folder}`;
  const [theirs, ours] = [folder, ROOT].map((root) => readFileSync(join(root, "bun.lock"), "utf8"));
  if (theirs === ours) symlinkSync(join(ROOT, "node_modules"), join(folder, "node_modules"));
  else await $`${process.execPath} install --frozen-lockfile --silent`.cwd(folder);
  return folder;
}

function scratch(name: string): string {
  mkdirSync(join(DISK, name));
  return join(DISK, name);
}

function assertNoLocalPaths(content: string | Buffer): void {
  const leak = [ROOT, `${homedir()}/`, process.execPath].find((path) => content.includes(path));
  if (leak) throw new Error(`Cannot keep the recording: it names ${leak}`);
}

async function writeFixture(path: string, content: string | Buffer): Promise<void> {
  assertNoLocalPaths(content);
  await Bun.write(path, content);
  console.log(`Wrote ${relative(ROOT, path)}`);
}

const [commit, ...extra] = process.argv.slice(2);
if (!commit || commit.startsWith("-") || extra.length > 0) {
  console.error("Usage: bun scripts/record-release.ts COMMIT");
  process.exit(2);
}
await enterNamespace();
await mountDisk(DISK, 2 ** 31);
await $`hostname dev-laptop`;
Object.assign(process.env, { TMPDIR: DISK, NO_PROXY: "127.0.0.1", no_proxy: "127.0.0.1" });

const checkout = await checkOut(commit);
const { version }: { version: string } = await Bun.file(join(checkout, "package.json")).json();
const { facts, problems } = await observeSurface(checkout, scratch("surface"));
if (problems.length > 0) throw new Error(`Cannot record ${version}:\n${problems.join("\n")}`);
for (const part of PARTS) await writeFixture(surfacePath(version, part), facts[part].toString());

// The files have random IDs and the day's times in them, so they are written once and then kept.
const archive = join(FIXTURES, version, STORED.archive);
if (!existsSync(archive)) {
  const machine = new Machine(fromSource(checkout), scratch("laptop"));
  await writeStoredData(machine);
  const tar = await pack(machine);
  assertNoLocalPaths(tar);
  await writeFixture(archive, Bun.zstdCompressSync(tar, { level: 19 }));
}
const reading = await readStoredData(fromSource(checkout), readFileSync(archive), scratch("reading"));
await writeFixture(join(FIXTURES, version, STORED.reading), reading.toString());
