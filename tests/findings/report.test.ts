import { expect, test } from "bun:test";
import { readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { countFindings, setStatus, writeReport } from "../../src/findings/mod.ts";
import { useFolders } from "../db/scratch.ts";
import { FindingFixture, ruleMatch } from "./finding-fixture.ts";

const newFolder = useFolders();

function parsed(path: string): unknown {
  return JSON.parse(readFileSync(path, "utf8"));
}

test("both files of a report hold every finding and the breakdown", async () => {
  const folder = newFolder();
  using book = new FindingFixture(folder);
  expect(parsed((await writeReport(book.store, folder)).path)).toMatchObject({
    findings: [],
    severity_breakdown: { HIGH: 0 },
  });
  book.record(
    book.event(0, [ruleMatch("a", "HIGH")], { summary: "€".repeat(200_000) }),
    book.event(60, [ruleMatch("b", "LOW")]),
  );
  const { path, snapshot } = await writeReport(book.store, folder);
  expect(parsed(path)).toEqual({ findings: book.findings(), severity_breakdown: countFindings(book.store) });
  expect(readFileSync(snapshot)).toEqual(readFileSync(path));
});

test("a report is reused and touched until a finding or the file changes", async () => {
  const folder = newFolder();
  using book = new FindingFixture(folder);
  book.record(book.event(0, [ruleMatch("a", "HIGH")]));
  const again = async () => (await writeReport(book.store, folder, { reuse: true })).snapshot;
  const path = join(folder, "findings.json");
  const first = await again();
  utimesSync(path, 1000, 1000);
  expect(await again()).toBe(first);
  expect(statSync(path).mtimeMs).toBeGreaterThan(1_000_000);

  setStatus(book.store, [book.firstId], { to: "closed", actor: "alice" });
  expect(await again()).not.toBe(first);
  writeFileSync(path, "{}");
  await again();
  expect(parsed(path)).toMatchObject({ findings: [{ status: "closed" }] });
});

test("only the latest 30 timestamped copies are kept", async () => {
  const folder = newFolder();
  using book = new FindingFixture(folder);
  const written = [];
  for (let n = 0; n < 33; n++) written.push((await writeReport(book.store, folder)).snapshot);
  const kept = readdirSync(join(folder, "findings")).map((name) => join(folder, "findings", name));
  expect(kept.sort()).toEqual(written.slice(3));
});
