import { expect, test } from "bun:test";
import { appendFileSync } from "node:fs";
import { splitDamagedLine } from "../../src/runtimes/shared/records/damaged-line.ts";
import { call, type Entry, header } from "./openclaw-records.ts";
import { functionCall, meta, mirrored, toolUse, turn } from "./other-records.ts";
import { reader, readTranscript } from "./reader.ts";
import { jsonl, scratch } from "./scratch.ts";

const NULS = "\0".repeat(40);
const FIRST = jsonl([turn("user", "hello")]);
const AWKWARD = 'echo "é😀" {\\ \u0001 {';
const line = (command: string): string => JSON.stringify(toolUse(command, { command }));

test.each<[string, Entry, (command: string) => Entry]>([
  ["Claude Code", turn("user", "hello"), (command) => toolUse("1", { command, list: [1, {}, [true]] })],
  ["Codex", meta("x"), (cmd) => functionCall(crypto.randomUUID(), "exec_command", { cmd })],
  ["OpenClaw", header(), (command) => call(String(command.length), "exec", { command })],
])("a %s record is read after one that is cut off at any byte", async (_name, first, record) => {
  const whole = Buffer.from(JSON.stringify(record(AWKWARD)));
  const lengths = Array.from({ length: whole.length - 1 }, (_, index) => index + 1);
  for (const padding of ["", NULS]) {
    const lines = lengths.flatMap((length) => [
      whole.subarray(0, length),
      Buffer.from(padding + jsonl([record("ls")])),
    ]);
    const { batches, skipped } = await readTranscript(Buffer.concat([Buffer.from(jsonl([first])), ...lines]));
    const calls = batches.flatMap(({ events }) => events).filter((event) => event.kind === "call");
    expect(calls.map(({ text }) => text)).toEqual(lengths.map(() => "ls"));
    expect(skipped.map(({ reason }) => reason)).toEqual(lengths.map(() => "not valid JSON"));
  }
});

test("NUL padding is no skip, wherever it stands", async () => {
  const text = `${NULS}${FIRST}${NULS}\n\0\n${NULS}${line("a")}${NULS}${line("b")}${NULS}\n${NULS}${line("c")}`;
  expect(await readTranscript(text)).toMatchObject({ counted: ["a", "b", "c"], skipped: [] });
});

test("several cuts on one line cost one skip", async () => {
  const text = `${line("a")}${line("x").slice(0, 12)}${line("b")}${line("y").slice(0, 30)}{${line("c")}{"ty\n`;
  expect(await readTranscript(FIRST + text)).toMatchObject({ counted: ["a", "b", "c"], skipped: [{}] });
});

test("no part of a cut-off record is taken for a record", async () => {
  const inner = toolUse("2", { command: "inner" });
  for (const outer of [mirrored("a1", inner), turn("user", `see ${JSON.stringify(inner)}`)]) {
    const text = JSON.stringify(outer);
    const cuts = Array.from({ length: text.length - 1 }, (_, index) => `${text.slice(0, index + 1)}\n`);
    expect((await readTranscript(FIRST + cuts.join(""))).counted).toEqual([]);
  }
});

test.each([
  ["in a cut-off record", `{"type":"user","toolUseResult":${line("inner")}${line("real")}`],
  ["in a record whose middle is NULs", `{"type":"us${NULS}${line("inner")},"uuid":"u"}\n${line("real")}`],
  ["quoted in a line of text", `got ${line("inner")}\n${line("real")}`],
])("a record %s is not read", async (_name, text) => {
  expect(await readTranscript(`${FIRST}${text}\n`)).toMatchObject({ counted: ["real"], skipped: [{}] });
});

test("a record that is being written is not read for the record nested in it", async () => {
  using folder = scratch();
  const path = folder.write("t.jsonl", `${FIRST}{"type":"system","sessionId":"c1","message":${line("inner")}`);
  const scan = reader(path);
  expect(await scan.run()).toMatchObject({ counted: [], skipped: [] });
  appendFileSync(path, "}\n");
  expect(await scan.run()).toMatchObject({ counted: [], skipped: [] });
});

test.each(["{", '{"', '{"a":', '{"a":[', '{"a":"{"b', '{"a":{}', "x\0", '{"\\', '{"a":1}'])(
  "a long line of %j takes linear time",
  (unit) => {
    const started = performance.now();
    expect([...splitDamagedLine(unit.repeat(200_000))].length).toBeGreaterThan(0);
    expect(performance.now() - started).toBeLessThan(10_000);
  },
);
