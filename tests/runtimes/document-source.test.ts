import { expect, test } from "bun:test";
import { utimesSync } from "node:fs";
import type { Batch } from "../../src/runtimes/mod.ts";
import type { TextFormat } from "../../src/runtimes/reader.ts";
import { detectFormat } from "../../src/runtimes/shared/discovery/detect-format.ts";
import { promptEvent } from "../../src/runtimes/shared/records/events.ts";
import { type DocumentFormat, documentSource } from "../../src/runtimes/shared/stream/document-source.ts";
import { openFile } from "../../src/runtimes/shared/stream/input.ts";
import { readDocument } from "../../src/runtimes/shared/stream/read-document.ts";
import { scratch } from "./scratch.ts";

const NOTES: DocumentFormat = {
  listRecords: ({ notes }) => (Array.isArray(notes) ? notes : undefined),
  createParser: () => ({
    state: {},
    read({ text }, locator, { events }) {
      if (typeof text !== "string") return "no text";
      const origin = { session: { runtime: "toy", id: "s", thread: "" }, time: 0, locator };
      events.push(promptEvent(origin, { key: text }, { text, human: true }));
      return undefined;
    },
  }),
};

function notes(...texts: unknown[]): string {
  return JSON.stringify({ notebook: 1, notes: texts.map((text) => ({ text })) }, null, 2);
}

function follow(path: string) {
  const cursors = new Map<string, string>();
  return async (maxBatches = Number.POSITIVE_INFINITY) => {
    const batches: Batch[] = [];
    for await (const batch of documentSource({ runtime: "toy", path, bytes: 0 }, NOTES).read((at) => cursors.get(at))) {
      for (const [name, cursor] of batch.cursors) cursors.set(name, cursor);
      if (batches.push(batch) === maxBatches) break;
    }
    const keys = batches.flatMap(({ events }) => events.map(({ key }) => key));
    return { batches, keys, skips: batches.flatMap(({ skipped }) => skipped.map(({ reason }) => reason)) };
  };
}

test("a rewritten document gives only what was added, or everything if its start changed", async () => {
  using folder = scratch();
  const read = follow(folder.write("a.json", notes("a", 7, "b")));
  expect(await read()).toMatchObject({ keys: ["a", "b"], skips: ["no text"] });
  expect((await read()).batches).toEqual([]);
  folder.write("a.json", notes("a", 7, "b", "c"));
  expect(await read()).toMatchObject({ keys: ["c"], skips: [] });
  folder.write("a.json", notes("a", "x", "b", "c", "d"));
  expect((await read()).keys).toEqual(["a", "x", "b", "c", "d"]);
});

test("a long document is resumed after the last batch that was stored", async () => {
  using folder = scratch();
  const texts = Array.from({ length: 4500 }, (_, index) => `note ${index}`);
  const read = follow(folder.write("a.json", notes(...texts)));
  const first = await read(1);
  expect(first.keys.length).toBeLessThan(texts.length);
  expect([...first.keys, ...(await read()).keys]).toEqual(texts);
});

test("a half-written document waits; one that stays so is reported once, and its whole records are read", async () => {
  using folder = scratch();
  const read = follow(folder.write("a.json", ""));
  expect(await read()).toMatchObject({ keys: [], skips: [] });
  const path = folder.write("a.json", notes("a", "b", "cut here").replace(/ here.*/s, ""));
  expect(await read()).toMatchObject({ keys: [], skips: [] });
  utimesSync(path, 1000, 1000);
  expect(await read()).toMatchObject({ keys: ["a", "b"], skips: ["not valid JSON"] });
  expect((await read()).batches).toEqual([]);
});

test("a document that is written to its end and damaged is read as far as it can be, and reported at once", async () => {
  using folder = scratch();
  const path = folder.write("a.json", notes("a", "b").replace('"b"', '"b",'));
  expect(await follow(path)()).toMatchObject({ keys: ["a", "b"], skips: ["not valid JSON"] });
});

test("a document of another shape, or one that is too large, is reported", async () => {
  using folder = scratch();
  expect((await follow(folder.write("a.json", "{}"))()).skips).toEqual(["record does not have the shape of its type"]);
  expect((await follow(folder.write("b.json", "[]"))()).skips).toEqual(["not a JSON object"]);
  using input = openFile(folder.write("c.json", notes("x".repeat(2 ** 20))));
  expect(await readDocument(input, { maxBytes: 2 ** 20 })).toEqual({ problem: "document is larger than 1 MiB" });
});

test.each([
  ["indented", notes("é", "x".repeat(9000))],
  ["on one line", JSON.stringify(JSON.parse(notes("é", "x".repeat(9000))))],
  ["with a BOM and CRLF", `\uFEFF${notes("é").replaceAll("\n", "\r\n")}`],
  ["in UTF-16", Buffer.from(`\uFEFF${notes("é")}`, "utf16le")],
])("a document is recognised and read %s", async (_, content) => {
  using folder = scratch();
  const path = folder.write("copy", content);
  const format: TextFormat = {
    matchesRecord: () => false,
    matchesDocument: (start) => start.notebook === 1,
    createSource: (file) => documentSource({ runtime: "toy", ...file }, NOTES),
  };
  using input = openFile(path);
  expect(await detectFormat(input, [format], false)).toBe(format);
  expect((await follow(path)()).keys[0]).toBe("é");
});
