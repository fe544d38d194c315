/**
 * Imports generated advisories from a zip, then matches a lockfile against them.
 * The method is in docs/internals/measurements.md.
 */
import { closeSync, mkdtempSync, openSync, rmSync, statSync, writeFileSync, writeSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { measure } from "./measure.ts";
import { type ZipInput, zipChunks } from "./zip-writer.ts";

const SECOPS = join(import.meta.dir, "../cmd/secops.ts");
const TARGETS = { peakMegabytes: 256, matchSeconds: 1 };
const LOCKED_PACKAGES = 2000;
/** Every locked package has this many records to be checked against. One package in ten is affected by one of them. */
const RECORDS_PER_PACKAGE = 5;
const AFFECTED_EVERY = 10;
const DETAILS = "A crafted request reaches the parser, which trusts the length that it declares. ".repeat(8);

/** As in OSV's export for npm, most records are malware. The IDs are unsorted, like GitHub's. */
function recordAt(index: number): { id: string } {
  const scattered = Bun.hash.xxHash64(String(index)).toString(36).padEnd(12, "x");
  const ghsa = `GHSA-${scattered.slice(0, 4)}-${scattered.slice(4, 8)}-${scattered.slice(8, 12)}`;
  const modified = new Date(1.6e12 + (Bun.hash.crc32(scattered) % 1e8) * 1000).toISOString();
  const common = { modified, details: DETAILS, references: [{ type: "WEB", url: `https://example.com/${scattered}` }] };
  const affecting = (name: string, ...events: object[]): object[] => [
    { package: { ecosystem: "npm", name }, ranges: [{ type: "SEMVER", events }] },
  ];
  const major = Math.floor(index / LOCKED_PACKAGES) + 1;
  const specific =
    major <= RECORDS_PER_PACKAGE
      ? {
          id: ghsa,
          aliases: [`CVE-2024-${100_000 + index}`],
          summary: `Out-of-bounds read in library-${index % LOCKED_PACKAGES}`,
          severity: [{ type: "CVSS_V3", score: "CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:N/A:N" }],
          affected: affecting(
            `library-${index % LOCKED_PACKAGES}`,
            { introduced: `${major}.0.0` },
            { fixed: `${major}.4.0` },
          ),
        }
      : {
          id: `MAL-2025-${index}`,
          aliases: [ghsa],
          summary: `Malicious code in ${scattered} (npm)`,
          affected: affecting(scattered, { introduced: "0" }),
        };
  return { ...common, ...specific };
}

function writeExport(path: string, count: number): void {
  function* entries(): Generator<ZipInput> {
    for (let index = 0; index < count; index++) {
      const record = recordAt(index);
      yield { name: `${record.id}.json`, text: JSON.stringify(record, null, 2) };
    }
  }
  const file = openSync(path, "w");
  for (const chunk of zipChunks(entries(), { zip64: true })) writeSync(file, chunk);
  closeSync(file);
}

function writeLockfile(path: string): void {
  const locked = Array.from({ length: LOCKED_PACKAGES }, (_, index) => [
    `node_modules/library-${index}`,
    { version: index % AFFECTED_EVERY === 0 ? "3.1.0" : "3.4.0" },
  ]);
  writeFileSync(path, JSON.stringify({ lockfileVersion: 3, packages: { "": {}, ...Object.fromEntries(locked) } }));
}

/** Times everything from reading the lockfile to storing its findings. */
async function timeMatch(dbPath: string, path: string): Promise<{ seconds: number; opened: number }> {
  const { openStore } = await import("../db/mod.ts");
  const { matchPackages, readManifest, recordInventory } = await import("../src/supply-chain/mod.ts");
  using store = openStore(dbPath);
  const start = performance.now();
  recordInventory(store, [{ path, ...readManifest(path) }]);
  const { opened } = await matchPackages(store);
  return { seconds: (performance.now() - start) / 1000, opened };
}

async function run(scratch: string, count: number, secops: string[]): Promise<boolean> {
  const [archive, lockfile, data] = [
    join(scratch, "all.zip"),
    join(scratch, "package-lock.json"),
    join(scratch, "data"),
  ];
  // The archive is written by another process, since Linux counts a parent's memory towards its child's peak.
  measure([process.execPath, import.meta.path, "--count", String(count), "--write", archive]);
  const imported = measure([...secops, "advisories", "import", archive, "--data-dir", data, "--json"]);
  const { added } = (JSON.parse(imported.stdout) as { records: { added: number } }).records;
  if (added !== count) throw new Error(`Cannot trust the import: it added ${added} records, not ${count}`);
  writeLockfile(lockfile);
  const { seconds, opened } = await timeMatch(join(data, "secops.db"), lockfile);
  if (opened !== LOCKED_PACKAGES / AFFECTED_EVERY)
    throw new Error(`Cannot trust the match: it opened ${opened} findings`);

  const size = (path: string): string => `${Math.round(statSync(path).size / 1e6)} MB`;
  console.log(`${cpus().length} × ${cpus()[0]?.model}, Bun ${Bun.version}
import  ${count} records in ${imported.seconds.toFixed(1)} s, from a zip of ${size(archive)} to a store of ${size(join(data, "secops.db"))}
memory  ${Math.round(imported.peakMegabytes)} MB at its peak (target: under ${TARGETS.peakMegabytes})
match   ${LOCKED_PACKAGES} packages, ${opened} findings in ${seconds.toFixed(2)} s (target: under ${TARGETS.matchSeconds})`);
  return imported.peakMegabytes < TARGETS.peakMegabytes && seconds < TARGETS.matchSeconds;
}

const { values } = parseArgs({
  options: { count: { type: "string", default: "250000" }, binary: { type: "string" }, write: { type: "string" } },
});
const count = Number(values.count);
if (!Number.isInteger(count) || count < LOCKED_PACKAGES * RECORDS_PER_PACKAGE) {
  throw new Error(
    `Cannot use --count "${values.count}": it must be a whole number from ${LOCKED_PACKAGES * RECORDS_PER_PACKAGE}`,
  );
}
if (values.write) writeExport(values.write, count);
else {
  const scratch = mkdtempSync(join(tmpdir(), "secops-bench-"));
  try {
    process.exitCode = (await run(scratch, count, values.binary ? [values.binary] : [process.execPath, SECOPS]))
      ? 0
      : 1;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
