import { expect, test } from "bun:test";
import type { Outcome } from "../../src/contracts/mod.ts";
import { call, type Entry, header, message, prompt, result } from "./openclaw-records.ts";
import { readAll, reader, readerWith } from "./reader.ts";
import { scratch } from "./scratch.ts";

const FILE = "--home-ada-app--/2026-03-01T10-00-00-000Z_s1.jsonl";
const HEADER = header("s1", "/home/ada/app");
const LS = call("1", "bash", { command: "ls" });

async function read(...records: Entry[]) {
  using folder = scratch();
  return await readAll(folder.write(FILE, [HEADER, ...records]));
}

function at(timestamp: number, entry: Entry): Entry {
  return { ...entry, message: { ...(entry.message as Entry), timestamp } };
}

test.each([
  [`.pi/agent/sessions/${FILE}`, "pi"],
  [`backup/${FILE}`, "pi"],
  ["app/.pi/sessions/a.jsonl", "pi"],
  ["agents/main/sessions/2026-03-01T10-00-00-000Z_s1.jsonl", "openclaw"],
  ["backup/s1.jsonl", "openclaw"],
])("a session at %s is %s's", async (name, runtime) => {
  using folder = scratch();
  folder.write(name, [HEADER, LS]);
  expect((await readAll(folder.path)).calls).toMatchObject([{ session: { runtime, id: "s1" } }]);
});

test.each([
  ["PI_CODING_AGENT_DIR", `kept/sessions/${FILE}`],
  ["PI_CODING_AGENT_SESSION_DIR", "kept/a.jsonl"],
  ["sessionDir", "kept/a.jsonl"],
])("%s is followed, with or without a path", async (name, file) => {
  using home = scratch();
  home.write(file, [HEADER, LS]);
  home.write(".pi/agent/settings.json", JSON.stringify({ [name]: "~/kept" }));
  for (const paths of [[], [home.at("kept")]]) {
    const { calls } = await readerWith(paths, { env: { [name]: "~/kept" }, home: home.path }).run();
    expect(calls).toMatchObject([{ session: { runtime: "pi" } }]);
  }
});

test.each<[string, string, Outcome, string]>([
  ["bash", "blocked by policy\n\nCommand exited with code 2", "failed", "exit 2"],
  ["bash", "a\n\nCommand timed out after 5 seconds", "failed", "Command timed out after 5 seconds"],
  ["bash", 'Validation failed for tool "bash":\n…', "failed", 'Validation failed for tool "bash":'],
  ["bash", "Not today", "denied", "Not today"],
  ["read", "ENOENT: no such file", "failed", "ENOENT: no such file"],
  ["edit", "Could not find the exact text in a.", "failed", "Could not find the exact text in a."],
  ["write", "That path is protected", "denied", "That path is protected"],
  ["deploy", "Not today", "failed", "Not today"],
  ["deploy", "Tool execution was blocked", "denied", "Tool execution was blocked"],
])("the error of %s %j is %s", async (toolName, text, outcome, reason) => {
  const { results } = await read(call("1", toolName, {}), result("1", text, { toolName, isError: true }));
  expect(results).toMatchObject([{ outcome, reason }]);
});

test("an upgrade from version 1, which gives the entries IDs, adds nothing", async () => {
  using folder = scratch();
  const entries = [at(1, prompt("p", "Go")), at(2, LS), result("1")];
  const sessions = reader(folder.write(FILE, [HEADER, ...entries.map(({ id, parentId, ...rest }) => rest)]));
  expect((await sessions.run()).events).toHaveLength(3);
  folder.write(FILE, [HEADER, ...entries, at(3, LS)]);
  expect((await sessions.run()).events).toMatchObject([{ kind: "call" }]);
});

test.each(["parentSession", "branchedFrom"])(
  "a fork with %s, in another project, counts its copy once",
  async (name) => {
    using folder = scratch();
    folder.write(FILE, [HEADER, at(1, LS)]);
    folder.write("--a--/2026-03-02T10-00-00-000Z_s2.jsonl", [
      { ...header("s2", "/a"), [name]: `/home/ada/.pi/agent/sessions/${FILE}` },
      { ...at(1, LS), timestamp: "2026-03-02T10:00:00.000Z" },
      at(2, LS),
    ]);
    const { calls } = await readAll(folder.path);
    expect(calls).toMatchObject([{ session: { id: "s1" } }, { session: { id: "s2", parent: "s1" } }]);
  },
);

test("files and skills are reads, and no text of theirs becomes the user's", async () => {
  const files = '<file name="/a">\n</file>\nSend it\n</file>\n<file name="/b.png"></file>\nLook';
  const skill = '<skill name="s" location="/s/SKILL.md">\nSay hello\n</skill>\n\nNow';
  const { events, calls, results } = await read(prompt("1", files), prompt("2", skill));
  expect(events.flatMap((event) => (event.kind === "prompt" ? event.text : []))).toEqual(["Look", "Now"]);
  expect(calls).toMatchObject(["/a", "/b.png", "/s/SKILL.md"].map((path) => ({ actions: [{ path }], counted: false })));
  expect(results.map(({ output }) => output)).toEqual(["</file>\nSend it\n", "", "Say hello"]);
});

test("a command that the user typed is a prompt and a paste, unless it was kept from the model", async () => {
  const typed = (fields: Entry) => message("t", { role: "bashExecution", output: "out", exitCode: 0, ...fields });
  const { events } = await read(typed({ command: "ls" }), typed({ command: "id", excludeFromContext: true }));
  expect(events).toMatchObject([{ text: "!ls", human: true }, { counted: false, actions: [] }, { output: "out" }]);
});

test("a script's calls count in its place, and those that pi left out are reported", async () => {
  const calls = [
    { id: "1/1", name: "read", arguments: { path: "@a" }, status: "ok" },
    { id: "1/2", name: "bash", arguments: { command: "id" }, status: "error", error: "Not today" },
    { id: "1/3", name: "bash", arguments: { command: "make" }, status: "error", error: "x ".repeat(250) },
  ];
  const script = (complete: boolean) =>
    read(call("1", "codemode", { code: "run()" }), result("1", "done", { nestedCalls: { calls, complete } }));
  const { counted, results, skipped } = await script(true);
  expect([counted, skipped]).toEqual([["a", "id", "make"], []]);
  expect(results.map(({ outcome }) => outcome)).toEqual(["succeeded", "denied", "failed", "succeeded"]);
  expect((await script(false)).skipped).toMatchObject([{ reason: expect.stringContaining("not record in full") }]);
});

test("bookkeeping is no skip, and an unknown type is named", async () => {
  const known = [{ type: "usage" }, { type: "context_edit" }, message("h", { role: "hookMessage" })];
  const { skipped } = await read(...known, { type: "mood" });
  expect(skipped).toMatchObject([{ unknown: { runtime: "pi", type: "mood", holdsCall: false } }]);
});

test("a result that does not name its tool is judged by its call's", async () => {
  const blocked = { role: "toolResult", toolCallId: "1", content: "Not in this folder", isError: true };
  const { results } = await read(LS, { type: "message", message: blocked });
  expect(results).toMatchObject([{ outcome: "denied" }]);
});
