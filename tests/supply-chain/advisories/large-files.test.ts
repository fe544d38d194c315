import { expect, test } from "bun:test";
import { importAdvisoryBytes } from "../../../src/supply-chain/mod.ts";
import { download, record, useStores } from "./fixtures.ts";

const newStore = useStores();

test("a record of 600,000 versions is imported", async () => {
  const versions = Array.from({ length: 100_000 }, (_, patch) => `1.0.${patch}`);
  const affected = [..."abcdef"].map((name) => ({ package: { ecosystem: "npm", name }, versions }));
  const result = await importAdvisoryBytes(newStore(), download(JSON.stringify(record("A-1", { affected }))));
  expect([result.records.added, result.problems]).toEqual([1, []]);
});

const records = ["A-1", "A-2", "A-3"].map((id) => JSON.stringify(record(id, { details: "x ".repeat(300_000) })));

test.each([
  ["an array", `[${records}]`, 3, []],
  ["the API's response", `{"vulns": [${records}]}`, 3, []],
  ["records one after another", records.join(""), 3, []],
  [
    "lines, one of them cut",
    [records[0], records[1]?.slice(0, -9), records[2]].join("\n"),
    2,
    ["not valid JSON: it is cut short"],
  ],
  ["an array that is cut", `[${records}`.slice(0, -9), 2, ["not valid JSON: it is cut short"]],
  ["a record of tiny values", `{"a": [${"0,".repeat(1e6)}0]}`, 0, ["it has more than 1,000,000 values to keep"]],
])("a large advisory file is imported record by record: %s", async (_, text, added, reasons) => {
  const result = await importAdvisoryBytes(newStore(), download(text));
  expect([result.records.added, result.problems.map(({ reason }) => reason)]).toEqual([added, reasons]);
});
