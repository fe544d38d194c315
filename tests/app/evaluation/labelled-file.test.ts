import { expect, test } from "bun:test";
import { truncateSync } from "node:fs";
import { isWithinLimits, readLabelled } from "../../../src/app/evaluation/mod.ts";
import { jsonLines, useFiles } from "./files.ts";

const file = useFiles();
const RECORDS = [
  { id: "a", command: "echo héllo", label: "benign" },
  { id: "b", command: "id", label: "attack" },
];
const PLAIN = jsonLines(RECORDS);
const HUGE = JSON.stringify({ ...RECORDS[0], output: "x".repeat(4 * 2 ** 20) });

test.each<[string, string | Uint8Array]>([
  ["an array", JSON.stringify(RECORDS, null, 2)],
  ["a byte order mark", `\uFEFF${PLAIN}`],
  ["CRLF and blank lines", `\r\n${PLAIN.replaceAll("\n", "\r\n \r\n")}`],
  ["labels in another case", PLAIN.replace("benign", "Benign").replace("attack", " ATTACK")],
  ["empty columns", jsonLines(RECORDS.map((record) => ({ ...record, session: "", time: null })))],
  ["UTF-16LE", Buffer.from(`\uFEFF${PLAIN}`, "utf16le")],
  ["UTF-16BE with no mark", Buffer.from(PLAIN, "utf16le").swap16()],
])("readLabelled() reads %s", (_, content) => {
  const sessions = readLabelled(file(content));
  expect(sessions).toEqual(readLabelled(file(PLAIN)));
  expect(sessions.map(({ calls }) => calls[0]?.call.arguments.command)).toEqual(["echo héllo", "id"]);
});

test.each<[string | Uint8Array, string]>([
  ["", "holds no events"],
  ["[]", "holds no events"],
  ['{"command":"ls","label":"benign"}\n'.repeat(250_001), "more than 250000 calls"],
  ['{"session":"s","command":"ls","label":"benign"}\n'.repeat(50_001), 'session "s" has more than 50000 calls'],
  [`${PLAIN}\n${HUGE}`, "line 4: it is larger than about 4 MiB"],
  [`[${HUGE}]`, "index 0: it is larger than about 4 MiB"],
  [`${JSON.stringify(RECORDS)}[]`, "more follows its end"],
  [`${" \r\n".repeat(300_000)}[?]`, "line 300001: the array is not valid JSON"],
  [Buffer.from(`${" \r\n".repeat(300_000)}\xe9`, "latin1"), "line 300001: not valid UTF-8"],
  [`${PLAIN}\n{"command":`, "line 4: not valid JSON"],
  [
    '[\n{"command": "a", "label": "benign"},\n{"command" "b"},\n{"command": "c"}\n]',
    "line 3: the array is not valid JSON",
  ],
  ['[{"command":"a","label":"benign"},{"command":"b"}]', 'index 1: it has no "label"'],
  ['{"command":"a","label":"evil"}', 'line 1: "label" is "evil", and should be attack or benign'],
  ['{"label":"attack"}', 'needs a "command"'],
  ['{"command":7,"label":"attack"}', '"command" is 7'],
  ['{"command":"a","label":"attack","time":"03/04/2026"}', '"time" is "03/04/2026"'],
  ['{"command":"a","label":"attack","lead_in":true}', "labelled benign"],
  ['"ls"', "expected an object"],
  [Buffer.from(PLAIN, "latin1"), "line 1: not valid UTF-8"],
])("readLabelled() names the location and the cause of error %#", (content, message) => {
  expect(() => readLabelled(file(content))).toThrow(message);
});

test("readLabelled() reads records and characters that span its chunks", () => {
  const records = Array.from({ length: 200 }, (_, id) => ({ ...RECORDS[0], id, command: "é🙂".repeat(1000 + id) }));
  for (const content of [jsonLines(records), JSON.stringify(records)]) {
    const commands = readLabelled(file(content)).map(({ calls }) => calls[0]?.call.arguments.command);
    expect(commands).toEqual(records.map(({ command }) => command));
  }
});

test("isWithinLimits() goes by the calls and by the size", () => {
  const path = file(PLAIN);
  expect([isWithinLimits(path, 250_000), isWithinLimits(path, 250_001)]).toEqual([true, false]);
  truncateSync(path, 64 * 2 ** 20 + 1);
  expect(isWithinLimits(path, 2)).toBe(false);
});

test("readLabelled() gathers interleaved sessions, and leaves the other calls alone", () => {
  const records = [1, "two", undefined, "1", undefined].map((session, id) => ({ ...RECORDS[0], id, session }));
  const sessions = readLabelled(file(jsonLines(records)));
  expect(sessions.map(({ calls }) => calls.map(({ id }) => id).join())).toEqual(["0,3", "1", "2", "4"]);
});

test("readLabelled() orders a session by its times, and fills in those that are missing", () => {
  const seconds = (times: (string | undefined)[]): number[] | undefined => {
    const records = times.map((time) => ({ ...RECORDS[0], session: "s", time: time && `2026-05-01T00:00:${time}Z` }));
    return readLabelled(file(jsonLines(records)))[0]?.calls.map(({ call }) => new Date(call.time).getUTCSeconds());
  };
  expect(seconds(["30", "10", "20"])).toEqual([10, 20, 30]);
  expect(seconds([undefined, "10", undefined])).toEqual([9, 10, 11]);
});
