import { afterAll, describe, expect, setDefaultTimeout, test } from "bun:test";
import { copyFileSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { brokenFacts } from "../../scripts/compatibility/facts.ts";
import { HANG_MS, Machine } from "../../scripts/compatibility/machine.ts";
import { readFacts, releasesWith, STORED } from "../../scripts/compatibility/recorded.ts";
import { fromSource } from "../../scripts/compatibility/release.ts";
import { unpack } from "../../scripts/compatibility/stored/archive.ts";
import { readStoredData } from "../../scripts/compatibility/stored/read.ts";
import { openEdge } from "../../scripts/compatibility/stored/read-edge.ts";
import { columnsOf, edgeDatabase, rowsOf } from "../../scripts/compatibility/tables.ts";
import { FILES, FIXTURES, fixtureStore } from "../../scripts/fixtures/release.ts";
import { ROOT } from "../../scripts/release/targets.ts";

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "secops-stored-")));
const newFolder = () => mkdtempSync(join(scratch, "machine-"));
const newMachine = () => new Machine(fromSource(ROOT), newFolder());

setDefaultTimeout(HANG_MS);
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

/** The rows of a file that are missing or changed in `opened` after `open`. Rows and columns may be added. */
async function lostRows(path: string, open: () => Promise<unknown>, opened = path): Promise<string[]> {
  const columns = columnsOf(path);
  const before = rowsOf(path, columns);
  expect(Object.values(before).flat().length).toBeGreaterThan(100);
  await open();
  const after = rowsOf(opened, columns);
  return Object.entries(before).flatMap(([table, rows]) => {
    const kept = Map.groupBy(after[table] ?? [], (row) => row);
    return rows.filter((row) => kept.get(row)?.pop() === undefined).map((row) => `${table}: ${row.slice(0, 200)}`);
  });
}

test("no release has lost its stored data", () => {
  expect(releasesWith(STORED.archive)).toContain("1.0.0");
});

test.each(releasesWith(FILES.store))("the store of %s opens whole", async (version) => {
  const machine = newMachine();
  const store = join(machine.data, "secops.db");
  writeFileSync(store, fixtureStore(version), { mode: 0o600 });
  expect(await lostRows(store, () => machine.json("findings", "list"))).toEqual([]);
});

describe.each(releasesWith(STORED.archive))("the machine of %s", (version) => {
  const archive = readFileSync(join(FIXTURES, version, STORED.archive));

  async function unpacked(): Promise<Machine> {
    const machine = newMachine();
    await unpack(archive, machine.root);
    return machine;
  }

  test("its store opens whole", async () => {
    const machine = await unpacked();
    expect(await lostRows(join(machine.data, "secops.db"), () => machine.json("findings", "list"))).toEqual([]);
  });

  test("its backup is restored whole", async () => {
    const machine = await unpacked();
    // Reading the backup itself could change its bytes, and so its checksum.
    const copy = join(machine.root, "copy.db");
    copyFileSync(join(machine.home, "backup.db"), copy);
    const restore = () => machine.json("restore", "backup.db", "--data-dir", "restored");
    const lost = await lostRows(copy, restore, join(machine.home, "restored/secops.db"));
    // A restore adds an entry to the audit trail, which moves its head, and package matching moves its checkpoints.
    expect(lost.filter((row) => !/^meta: \["(?:audit_head|queued_revision|matched_revision)",/.test(row))).toEqual([]);
  });

  test("its edge's database opens whole", async () => {
    const machine = await unpacked();
    const lost = await lostRows(edgeDatabase(machine.data), async () => {
      await using _edge = await openEdge(machine);
    });
    expect(lost).toEqual([]);
  });

  test("its policy, actions, transcripts, replay files, backup and edge are read as it read them", async () => {
    const recorded = readFacts(join(FIXTURES, version, STORED.reading));
    expect(recorded.subjects.size).toBeGreaterThan(20);
    expect(brokenFacts(recorded, await readStoredData(fromSource(ROOT), archive, newFolder()))).toEqual([]);
  });
});
