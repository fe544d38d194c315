import { expect, test } from "bun:test";
import { mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import {
  advisoriesAffecting,
  advisoryGroup,
  type ImportResult,
  importAdvisories,
  importAdvisoryBytes,
  importRecords,
  listAdvisories,
  readAdvisory,
} from "../../../src/supply-chain/advisories/mod.ts";
import { memorySource } from "../../../src/supply-chain/advisories/read/byte-source.ts";
import { zipEntries } from "../../../src/supply-chain/advisories/read/zip.ts";
import { useFolders } from "../../db/scratch.ts";
import { catalogue, covering, download, entry, record, scores, useStores, zip } from "./fixtures.ts";

const newStore = useStores();
const newFolder = useFolders();
const TWO = [record("TEST-1", { details: "é".repeat(70_000) }), record("TEST-2")];
const LINES = TWO.map((value) => JSON.stringify(value)).join("\n");
const ROW = "CVE-2025-1000,0.25,0.9";

function imported(content: string | Uint8Array): Promise<ImportResult> {
  return importAdvisoryBytes(newStore(), download(content));
}

function problemLines({ problems }: ImportResult): string[] {
  return problems.map(({ place, reason }) => `${place}: ${reason}`);
}

test.each<[string, string | Uint8Array]>([
  ["an array", JSON.stringify(TWO, null, 2)],
  ["a response from the API", JSON.stringify({ vulns: TWO })],
  ["JSON Lines with a BOM, CRLF and blank lines", `\ufeff\r\n${LINES.replace("\n", "\r\n\r\n")}\r\n`],
  ["records printed one after another", TWO.map((value) => JSON.stringify(value, null, 2)).join("\n")],
  ["UTF-16", Buffer.from(`\ufeff${LINES}`, "utf16le")],
  ["UTF-16 with no byte order mark", Buffer.from(LINES, "utf16le")],
  ["big-endian UTF-16 with no byte order mark", Buffer.from(LINES, "utf16le").swap16()],
  ["gzip", Bun.gzipSync(LINES)],
  ["a zip", zip([entry("TEST-1", { stored: true }), entry("TEST-2"), { name: "README.md", text: "Hello" }])],
  ["a ZIP64", zip([entry("TEST-1"), entry("TEST-2")], true)],
])("reads %s", async (_, content) => {
  expect(await imported(content)).toMatchObject({ records: { added: 2 }, problems: [] });
});

test.each<[string, string | Uint8Array]>([
  ["as published", Bun.gzipSync(scores("2025-03-01", ROW))],
  ["with semicolons and decimal commas", "Scores\r\nCVE;EPSS;Percentile\r\n;;\r\ncve-2025-1000;0,25;0,9\r\n"],
  ["quoted and reordered", '"percentile","epss","cve"\n"0.9","2.5E-01","CVE-2025-1000"'],
  ["with a space before each quote", '"cve", "epss"\n"CVE-2025-1000", "0,25"'],
  ["with a tab before each quote and a space at each end", '"cve",\t"epss" \n "CVE-2025-1000",\t"0.25" '],
  ["with a column of quoted notes", 'note,cve,epss\n"say ""a"", then b",CVE-2025-1000,0.25'],
])("reads EPSS %s", async (_, content) => {
  const store = newStore();
  await importRecords(store, [record("CVE-2025-1000")]);
  expect((await importAdvisoryBytes(store, download(content))).problems).toEqual([]);
  expect(advisoryGroup(store, "CVE-2025-1000")?.epss).toBe(0.25);
});

test("a bad record or row is named with its cause, and the others are imported", async () => {
  const bad = [
    record("TEST-3", { modified: "2025-02-30T00:00:00Z" }),
    record("TEST-4", { affected: [covering("a", "fixed 1.0.0")] }),
    record("TEST-5", { affected: [{ package: { ecosystem: "npm", name: "a" }, versions: [1.1] }] }),
    { id: "TEST-1", modified: "2030-01-01T00:00:00Z" },
  ];
  const result = await imported(["{oops", LINES, ...bad.map((value) => JSON.stringify(value))].join("\n"));
  expect(result.records).toMatchObject({ added: 2, updated: 0 });
  expect(problemLines(result)).toEqual([
    "feed, line 1: not valid JSON",
    "feed, line 4 (TEST-3): modified is not a time such as 2025-01-31T09:00:00Z",
    "feed, line 5 (TEST-4): affected[0].ranges[0] has no introduced event",
    expect.stringContaining("(TEST-5): affected[0].versions[0] is not a version"),
    expect.stringContaining("(TEST-1): it has only id and modified"),
  ]);
  const rows = await imported(scores("2025-03-01", "CVE-2025-1001,1.5,0.1", ROW, "CVE-2025-1002,,"));
  expect(rows.epss.added).toBe(1);
  expect(problemLines(rows)).toEqual([3, 5].map((line) => `feed, line ${line}: epss is not a number from 0 to 1`));
});

test.each<[string, string | Uint8Array]>([
  ["it is empty", ""],
  ["it is not OSV or KEV", "<html>Too many requests</html>"],
  ["not valid JSON", JSON.stringify(TWO, null, 2).slice(0, -20)],
  ["needs from 1 to", JSON.stringify(catalogue([]))],
  ["dateReleased: it is not a date", JSON.stringify(catalogue(["CVE-2025-1000"], "01/02/2025"))],
  ["is not a valid package name", JSON.stringify(record("TEST-1", { affected: [covering("two words")] }))],
  ["epss is not a number", 'cve,epss\nCVE-2025-1000,"0.2'],
  ["a header and no scores", scores("2025-03-01")],
  ["damaged or cut short", Bun.gzipSync(LINES).subarray(0, 60)],
  ["larger than 64 MiB", Bun.gzipSync(new Uint8Array(65 * 2 ** 20), { level: 1 })],
  ["it has no directory", zip([entry("TEST-1")]).subarray(0, -30)],
])("says what is wrong with a file: %s", async (reason, content) => {
  expect(problemLines(await imported(content))).toEqual([expect.stringContaining(reason)]);
});

test("an archive's bad entries are named, and its paths are never used", async () => {
  const folder = newFolder();
  const noise = Array.from({ length: 9000 }, (_, index) => Bun.hash(String(index))).join();
  const archive = zip([
    entry("TEST-1", { name: join(folder, "unpacked.json") }),
    entry("HUGE", { claimed: 2 ** 30 }),
    entry("LIAR", { text: noise, claimed: 10 }),
    entry("SMALL", { claimed: 10 }),
    { name: "inner.zip", text: "PK" },
    entry("TEST-2", { name: "../TEST-2.json" }),
  ]);
  writeFileSync(join(folder, "export"), archive);
  const result = await importAdvisories(newStore(), [join(folder, "export")]);
  expect(result.records.added).toBe(2);
  expect(problemLines(result)).toEqual(
    [
      "HUGE.json: it is larger than 16 MiB",
      "LIAR.json: it is damaged, or larger",
      "SMALL.json: it is damaged",
      "inside",
    ].map((text) => expect.stringContaining(text)),
  );
  expect(readdirSync(folder)).toEqual(["export"]);
});

test("an archive that grows too much, or declares too many entries, is refused", async () => {
  const padded = entry("TEST-1", { text: " ".repeat(15 * 2 ** 20), name: "pad.json" });
  const read = (archive: Buffer): Promise<Buffer[]> =>
    Array.fromAsync(zipEntries(memorySource(archive)), (one) => one.read());
  await expect(read(zip(Array(7).fill(padded)))).rejects.toThrow("grows more than 200 times");
  const crowded = zip([entry("TEST-1")], true);
  crowded.writeBigUInt64LE(3_000_000n, crowded.lastIndexOf("PK\x06\x06") + 32);
  expect(problemLines(await imported(crowded))).toEqual(["feed: the archive has more than 2000000 entries"]);
});

const THREE = ["TEST-1", "TEST-2", "TEST-3"].map((id) => entry(id));

/** An archive of three records, after `edit` has changed it at the offset of the second one's directory header. */
function editedZip(edit: (archive: Buffer, header: number) => void, zip64 = false): Buffer {
  const archive = zip(THREE, zip64);
  edit(archive, archive.indexOf("PK\x01\x02", archive.indexOf("PK\x01\x02") + 1));
  return archive;
}

test.each<[string, Buffer]>([
  ["padding after its end", Buffer.concat([zip(THREE), Buffer.alloc(5000)])],
  ["an entry count that has overflowed", editedZip((archive) => archive.writeUInt16LE(0, archive.length - 12))],
  ["an overstated compressed size", editedZip((archive, header) => archive.writeUInt32LE(90_000, header + 20))],
  ["a disk number", editedZip((archive) => archive.writeUInt16LE(1, archive.length - 18))],
  ["a comment that is cut short", editedZip((archive) => archive.writeUInt16LE(40, archive.length - 2))],
  [
    // The name's last five bytes become the extra fields, whose first then claims to be longer than they are.
    "a malformed extra field",
    editedZip((archive, header) => {
      archive.writeUInt16LE(archive.readUInt16LE(header + 28) - 5, header + 28);
      archive.writeUInt16LE(5, header + 30);
      archive.write("2.json", header + 46);
    }),
  ],
  ["two entries of one name", zip(THREE.map((one) => ({ ...one, name: "record.json" })))],
])("reads all of an archive with %s", async (_, archive) => {
  expect(await imported(archive)).toMatchObject({ records: { added: 3 }, problems: [] });
});

test.each<[string, Buffer]>([
  ["it is encrypted", editedZip((archive, header) => archive.writeUInt16LE(1, header + 8))],
  ["strong encryption", editedZip((archive, header) => archive.writeUInt16LE(0x41, header + 8))],
  ["its compression method (12)", editedZip((archive, header) => archive.writeUInt16LE(12, header + 10))],
  ["its size or checksum", editedZip((archive, header) => archive.writeUInt32LE(1, header + 16))],
  ["it is not where", editedZip((archive, header) => archive.writeUInt32LE(90_000, header + 42))],
  ["its header cannot be read", editedZip((archive, header) => archive.writeUInt16LE(99, header + 59), true)],
])("a bad entry does not affect the others: %s", async (reason, archive) => {
  expect(await imported(archive)).toMatchObject({
    records: { added: 2 },
    problems: [{ place: "feed, TEST-2.json", reason: expect.stringContaining(reason) }],
  });
});

test("what comes before the damage in an archive's directory is imported", async () => {
  const result = await imported(editedZip((archive, header) => archive.writeUInt32LE(0, header)));
  expect(result.records.added).toBe(1);
  expect(problemLines(result)).toEqual([
    "feed: the archive is damaged or cut short: entry 2 of its directory is missing",
  ]);
});

test("a folder is walked past its links and other files, and a missing path is named", async () => {
  const folder = newFolder();
  mkdirSync(join(folder, "deep"));
  writeFileSync(join(folder, "deep", "A.JSON"), LINES);
  writeFileSync(join(folder, "LICENSE"), "Text");
  symlinkSync(folder, join(folder, "deep", "loop"));
  const result = await importAdvisories(newStore(), [join(folder, "gone"), folder, newFolder()]);
  expect(result.records).toMatchObject({ added: 2, unchanged: 0 });
  expect(result.problems.map(({ reason }) => reason)).toEqual([
    "there is no such file or folder",
    expect.stringContaining("the folder holds no"),
  ]);
});

test("an import pauses outside its transactions, and one that is stopped keeps what it stored", async () => {
  const store = newStore();
  const records = Array.from({ length: 2500 }, (_, index) => record(`TEST-${index}`));
  function pause(): void {
    expect(store.sqlite.inTransaction).toBe(false);
    throw new Error("Stopped");
  }
  await expect(importRecords(store, records, { pause })).rejects.toThrow("Stopped");
  expect((await importRecords(store, records)).records).toMatchObject({ added: 500, unchanged: 2000 });
});

test("damaged bytes and misshapen records are problems, never crashes", async () => {
  const store = newStore();
  store.sqlite.run("PRAGMA synchronous = OFF");
  const full = record("TEST-1", {
    aliases: ["CVE-2025-1000"],
    severity: [{ score: "AV:N" }],
    references: [{ url: "" }],
  });
  const entries = [entry("TEST-1"), entry("TEST-2", { stored: true })];
  const texts = [JSON.stringify(full), JSON.stringify(catalogue(["CVE-2025-1000"])), scores("2025-03-01", ROW)];
  const samples = [zip(entries), zip(entries, true), Bun.gzipSync(ROW), ...texts];
  const edits = fc.array(fc.tuple(fc.nat(), fc.constantFrom(0, 1, 34, 44, 128, 255)), { minLength: 1, maxLength: 4 });
  const damaged = fc.asyncProperty(fc.constantFrom(...samples), edits, fc.nat(3), async (sample, changes, cut) => {
    const bytes = Buffer.from(sample);
    for (const [at, byte] of changes) bytes[at % bytes.length] = byte;
    const result = await importAdvisoryBytes(store, download(cut ? bytes : bytes.subarray(0, changes[0]?.[0] ?? 0)));
    return [result.records, result.kev, result.epss, [result.failed]].flatMap(Object.values).some(Boolean);
  });
  await fc.assert(damaged, { seed: 6, numRuns: 1500 });

  const misshapen = fc.asyncProperty(fc.nat(22), fc.jsonValue({ maxDepth: 2 }), async (target, junk) => {
    let seen = 0;
    const value = JSON.parse(JSON.stringify(full), (_, held) => (seen++ === target ? junk : held));
    const { records, failed } = await importRecords(store, [[value]]);
    advisoriesAffecting(store, { ecosystem: "npm", name: "widget", version: "1.0.0" });
    return Object.values(records).reduce((sum, count) => sum + count, failed) === 1;
  });
  await fc.assert(misshapen, { seed: 6, numRuns: 500 });
  for (const { id } of [...listAdvisories(store)]) expect(readAdvisory(store, id).id).toBe(id);
});
