import { expect, test } from "bun:test";
import { once } from "node:events";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { createStampedFile, pruneFolder, replaceFile, replaceInSteps } from "../../../src/base/files/mod.ts";
import { useFolders } from "../../db/scratch.ts";

const newFolder = useFolders();

test("replaceFile writes a private file, and a failure part-way leaves the old one", () => {
  const folder = join(newFolder(), "reports");
  const path = join(folder, "report.json");
  replaceFile(path, ["é".repeat(100_000), "end"]);
  expect([statSync(folder).mode & 0o777, statSync(path).mode & 0o777]).toEqual([0o700, 0o600]);

  function* failing(): Generator<string> {
    yield "x".repeat(100_000);
    throw new Error("interrupted");
  }
  expect(() => replaceFile(path, failing())).toThrow("interrupted");
  expect(readFileSync(path, "utf8")).toBe(`${"é".repeat(100_000)}end`);
  expect(readdirSync(folder)).toEqual(["report.json"]);
});

test("replaceFile clears away a dead writer's temporary file and its journal, and not a living one's", () => {
  const folder = newFolder();
  const [dead, living] = [Bun.spawnSync(["true"]).pid, process.ppid].map((pid) => `.a.json.${pid}.secops-tmp`);
  for (const name of [dead, `${dead}-journal`, living]) writeFileSync(join(folder, name ?? ""), "");
  replaceFile(join(folder, "a.json"), ["{}"]);
  expect(readdirSync(folder).sort()).toEqual([living ?? "", "a.json"]);
});

test("files stamped in the same moment get names of their own", () => {
  const folder = newFolder();
  expect(new Set(Array.from({ length: 20 }, () => createStampedFile(folder, ".log"))).size).toBe(20);
});

test.each([
  [3, 1000, ["2.log", "3.log", "4.log"]],
  [10, 25, ["3.log", "4.log"]],
  [10, 1, ["4.log"]],
])("pruneFolder to %d files and %d bytes keeps the newest, and what is not ours", (files, bytes, kept) => {
  const folder = newFolder();
  for (const name of ["1.log", "2.log", "3.log", "4.log", "notes"]) writeFileSync(join(folder, name), "0123456789");
  pruneFolder(folder, { names: /^\d\.log$/, files, bytes });
  expect(readdirSync(folder).sort()).toEqual([...kept, "notes"]);
});

test("pruneFolder keeps a new file before those of a clock that was ahead", () => {
  const folder = newFolder();
  const ahead = ["29980101T000000000Z.log", "29990101T000000000Z.log"];
  for (const name of ahead) writeFileSync(join(folder, name), "");
  const path = createStampedFile(folder, ".log");
  pruneFolder(folder, { names: /\.log$/, files: 2, bytes: 1000 });
  expect(readdirSync(folder).sort()).toEqual([basename(path), "29990101T000000000Z.log"]);
});

test("two threads that replace the same file at once each write a complete one", async () => {
  const path = join(newFolder(), "policy.json");
  const steps = replaceInSteps(path, ["main ", "thread"]);
  steps.next();
  const source = `import { replaceFile } from ${JSON.stringify(join(import.meta.dir, "../../../src/base/files/mod.ts"))};
    replaceFile(${JSON.stringify(path)}, ["worker"]);`;
  await once(new Worker(URL.createObjectURL(new Blob([source], { type: "text/javascript" }))), "close");
  expect(readFileSync(path, "utf8")).toBe("worker");
  for (const _step of steps);
  expect(readFileSync(path, "utf8")).toBe("main thread");
});
