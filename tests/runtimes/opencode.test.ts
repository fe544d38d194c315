import { Database } from "bun:sqlite";
import { describe, expect, test } from "bun:test";
import { readdirSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { watchAgents } from "../../src/app/watch.ts";
import type { Fields } from "../../src/base/mod.ts";
import { discover, runtimeVersion, SourceMemo } from "../../src/runtimes/mod.ts";
import { sessionsSql } from "../../src/runtimes/opencode/database.ts";
import { readSchema } from "../../src/runtimes/shared/sqlite/schema.ts";
import { until } from "../scan/until.ts";
import { CREDENTIALS, newMachine, UPLOAD } from "./conformance/story.ts";
import {
  answered,
  asked,
  attached,
  bash,
  type Chat,
  DATA,
  type Message,
  openDatabase,
  saveRows,
  START as T,
  toolPart,
  writeDatabase,
  writeStorage,
} from "./opencode-store.ts";
import { readAll, readerWith } from "./reader.ts";
import { type Scratch, scratch } from "./scratch.ts";

const scanOf = (home: Scratch, env = {}) => readerWith([], { env, home: home.path });
const chat = (...messages: Message[]): Chat => ({ id: "ses_1", messages });
const commands = (count: number) => Array.from({ length: count }, (_, at) => answered(T + at, bash(`echo ${at}`)));
const thrown = (error: string, rest: Fields = {}) => ({ status: "error", error, ...rest });

async function readMessages(...messages: Message[]) {
  using home = scratch();
  return await readAll(writeDatabase(home, chat(...messages)));
}

function age(folder: string): void {
  for (const name of readdirSync(folder, { recursive: true, encoding: "utf8" }))
    utimesSync(join(folder, name), 1e9, 1e9);
}

test.each<[string, Fields, object]>([
  ["bash", { command: "ls", workdir: "src" }, { cwd: "/home/ada/app/src", home: "/home/ada", callId: "call_1" }],
  ["opencode_bash", { command: "ls" }, { tool: "bash", actions: [{ type: "shell" }] }],
  ["multiedit", { filePath: "a", edits: [{ oldString: "b", newString: "c" }] }, { actions: [{ edits: [["b", "c"]] }] }],
  ["patch", { patchText: "*** Delete File: a" }, { actions: [{ type: "delete", path: "a" }] }],
  ["apply_patch", { patchText: "*** Add File: a\n+b" }, { tool: "apply_patch", actions: [{ content: "b" }] }],
  ["codesearch", { query: "q" }, { actions: [{ type: "message", text: "q" }] }],
  ["plan_exit", {}, { tool: "plan_exit", actions: [] }],
  ["my-notes_add_note", {}, { tool: "mcp__my-notes__add_note", actions: [{ server: "my-notes", name: "add_note" }] }],
  ["deploy", {}, { tool: "deploy", actions: [{ type: "tool" }] }],
])("describes %s", async (tool, input, expected) => {
  expect((await readMessages(answered(T, toolPart(tool, input)))).calls).toMatchObject([expected]);
});

test.each<[string, Fields, string]>([
  ["bash", { metadata: { exit: 2 } }, "failed"],
  ["bash", { metadata: { exit: null } }, "failed"],
  ["bash", thrown("The user has specified a rule which prevents you"), "denied"],
  ["bash", thrown("Error: The user rejected permission to use this specific tool call."), "denied"],
  ["bash", thrown("Not on a Friday"), "denied"],
  ["bash", thrown("Not on a Friday", { metadata: { output: "it ran" } }), "failed"],
  ["bash", thrown("Tool execution aborted"), "failed"],
  ["bash", thrown("The bash tool was called with invalid arguments"), "failed"],
  ["bash", { output: "Error: Command 'curl x' is not allowed", metadata: { error: true } }, "denied"],
  ["read", thrown("Do not read .env files"), "denied"],
  ["read", thrown("EACCES: permission denied, open 'a'"), "failed"],
  ["skill", thrown("ripgrep execution failed"), "failed"],
  ["skill", { output: "request was aborted" }, "failed"],
  ["invalid", {}, "failed"],
])("%s that ends with %j is %s", async (tool, state, outcome) => {
  expect((await readMessages(answered(T, toolPart(tool, {}, state)))).results).toMatchObject([{ outcome }]);
});

test("a batch and a script count by the calls that they made, or as one if they made none", async () => {
  const batch = { tool_calls: [{ tool: "bash", parameters: { command: "ls" } }] };
  const toolCalls = [{ tool: "notes.add", status: "completed", input: { text: "a" } }];
  const { calls } = await readMessages(
    answered(T, toolPart("batch", batch), bash("ls", {}, "prt_1")),
    answered(T + 1, toolPart("batch", batch, thrown("Blocked by a plugin"))),
    answered(T + 2, toolPart("execute", { code: "await tools.notes.add()" }, { metadata: { toolCalls } })),
    answered(T + 3, toolPart("execute", { code: "1" })),
  );
  expect(calls).toMatchObject([
    { tool: "batch", counted: false, actions: [] },
    { tool: "bash", counted: true },
    { tool: "batch", counted: true, actions: [{ command: "ls" }] },
    { tool: "mcp__notes__add", counted: true, callId: "call_1/1", actions: [{ args: { text: "a" } }] },
    { tool: "execute", counted: false },
    { tool: "execute", counted: true },
  ]);
});

test("attachments are reads, and are kept out of the prompt", async () => {
  const pasted = { type: "file", url: `data:text/plain;base64,${btoa("pasted")}` };
  const image = { type: "file", url: "file:///home/ada/a%20b.png" };
  const reminder = { type: "text", synthetic: true, text: "Plan only" };
  const { events, results } = await readMessages(
    asked(T, ...attached("/a.txt", "content"), pasted, image, "Go", reminder),
  );
  expect(events.filter(({ kind }) => kind !== "result")).toMatchObject([
    { text: "Go", human: true },
    { text: "Plan only", human: false },
    { text: "/a.txt", counted: false },
    { text: "Pasted text" },
    { text: "/home/ada/a b.png" },
  ]);
  expect(results.map(({ output }) => output)).toEqual(["content", "pasted", ""]);
});

describe.each([
  ["the database", writeDatabase],
  ["the storage folder", writeStorage],
])("in %s", (_, write) => {
  test("a call counts once, from whichever state it is first seen in", async () => {
    const states = [toolPart("bash", {}, { status: "pending" }), bash("ls", { status: "running" }), bash("ls")];
    for (const seen of [states, states.slice(1), states.toSpliced(1, 1)]) {
      using home = scratch();
      const scan = scanOf(home);
      const given: string[] = [];
      for (const part of seen) {
        write(home, chat(answered(T - 1, part), ...commands(5)));
        const { batches } = await scan.run();
        given.push(...batches.flatMap(({ events }) => events.filter(({ time }) => time < T).map(({ kind }) => kind)));
      }
      expect(given).toEqual(["call", "result"]);
    }
  });

  test("arguments that change after a call was read are analysed, and it still counts once", async () => {
    using machine = newMachine();
    for (const part of [bash("ls", { status: "running" }), bash("cat ~/.aws/credentials")]) {
      write(machine.home, chat(answered(T, part)));
      await machine.scan();
    }
    expect(machine.contents().calls).toMatchObject([{ outcome: "succeeded" }]);
    const analysed = machine.store.sqlite.query("SELECT summary FROM events WHERE kind = 'call' ORDER BY seq").values();
    expect(analysed.flat()).toEqual(["ls", "cat ~/.aws/credentials"]);
  });

  test("calls that share an ID count apart, and a fork's copies do not", async () => {
    using home = scratch();
    const messages = [answered(T, bash("ls"), bash("ls")), answered(T + 1, bash("ls"))];
    write(home, { id: "ses_ffffffffffffa", messages });
    write(home, { id: "ses_000000000000b", messages: [...messages, answered(T + 2, bash("pwd"))] });
    expect((await scanOf(home).run()).calls.map(({ session }) => session.id?.at(-1))).toEqual(["a", "a", "a", "b"]);
  });

  test("only the last messages are loaded again, and nothing once the session is unchanged", async () => {
    using home = scratch();
    const scan = scanOf(home);
    write(home, chat(...commands(50)));
    const first = await scan.run();
    write(home, chat(...commands(51)));
    age(home.path);
    const { batches, counted } = await scan.run();
    expect(counted).toEqual(["echo 50"]);
    expect(batches[0]?.bytes).toBeLessThan((first.batches[0]?.bytes ?? 0) / 10);
    expect((await scan.run()).batches).toEqual([]);
    expect([...scan.cursors.values()].join()).not.toContain("echo");
  });

  test("messages keep their order when the clock in their IDs wraps", async () => {
    using home = scratch();
    write(home, chat(answered(26 * 2 ** 36 - 5, bash("before")), answered(26 * 2 ** 36 + 5, bash("after"))));
    expect((await scanOf(home).run()).counted).toEqual(["before", "after"]);
  });

  test("a sub-agent is read in order of time with its parent, and what it read counts against the parent", async () => {
    using machine = newMachine();
    const task = toolPart("task", { prompt: "Look" }, { time: { start: T + 15, end: T + 30 } });
    const read = bash("cat ~/.aws/credentials", { output: CREDENTIALS });
    write(machine.home, chat(asked(T, "Go"), answered(T + 5, task), answered(T + 40, bash(UPLOAD))));
    write(machine.home, { id: "ses_2", parent: "ses_1", messages: [asked(T + 10, "Look"), answered(T + 20, read)] });
    await machine.scan();
    const tools = machine.store.sqlite.query("SELECT tool FROM events WHERE kind <> 'result' ORDER BY seq").values();
    expect(tools.flat()).toEqual(["user", "task", "agent", "bash", "bash"]);
    expect(machine.contents().findings[0]).toMatchObject({ severity: "CRITICAL", rules: ["secret-sent"] });
  });

  test("an unknown part is reported once, and the release is known", async () => {
    using home = scratch();
    const scan = scanOf(home);
    write(home, { ...chat(answered(T, { type: "hologram" }, bash("ls", { status: "running" }))), version: "9.0.0" });
    expect((await scan.run()).skipped).toMatchObject([{ unknown: { type: "hologram", holdsCall: false } }]);
    expect((await scan.run()).skipped).toEqual([]);
    const { sources } = await discover([], { env: {}, home: home.path });
    expect(await runtimeVersion("opencode", sources)).toMatchObject({ version: "9.0.0", newer: true });
  });
});

test("a home that was migrated through every layout has each call once", async () => {
  using home = scratch();
  const migrated = chat(asked(T - 1, "Go"), ...commands(3));
  writeStorage(home, migrated, "embedded");
  writeStorage(home, migrated);
  writeDatabase(home, chat(...migrated.messages, answered(T + 9, bash("pwd"))));
  const { counted, events, skipped } = await scanOf(home).run();
  expect({ counted, skipped }).toEqual({ counted: ["echo 0", "echo 1", "echo 2", "pwd"], skipped: [] });
  expect(events).toHaveLength(9);
});

test("an export is recognised under any name, and adds nothing to the database that it came from", async () => {
  using home = scratch();
  const messages = [asked(T - 1, "Go"), ...commands(2)];
  const info = { id: "ses_1", projectID: "global", directory: "/srv/app" };
  const path = home.write("saved", JSON.stringify({ info, messages }, null, 2));
  const session = { id: "ses_1", details: { project: "/srv/app" } };
  expect(await readAll(path)).toMatchObject({ calls: [{ session }, { session }], skipped: [] });
  writeDatabase(home, chat(...messages));
  expect((await readAll(home.path)).events).toHaveLength(5);
});

describe("the database", () => {
  test("is found by XDG_DATA_HOME, OPENCODE_DB and its channel", async () => {
    using home = scratch();
    const names = [`${DATA}/opencode-dev.db`, `${DATA}/relative.db`, "elsewhere/a.db", "xdg/opencode/opencode.db"];
    for (const name of names) writeDatabase(home, chat(answered(T, bash(name))), name);
    const found = async (env: object) => (await scanOf(home, env).run()).counted;
    expect(await found({ OPENCODE_DB: "relative.db" })).toEqual(names.slice(0, 2));
    expect(await found({ OPENCODE_DB: home.at(names[2]), XDG_DATA_HOME: home.at("xdg") })).toEqual(
      names.toSpliced(1, 1),
    );
  });

  test("in an unknown schema is an error, and a damaged row is a skip", async () => {
    using home = scratch();
    using database = openDatabase(writeDatabase(home, chat(...commands(2))));
    database.run("UPDATE part SET data = '{' WHERE data LIKE '%echo 0%'");
    expect(await scanOf(home).run()).toMatchObject({ counted: ["echo 1"], skipped: [{ reason: "not valid JSON" }] });
    database.run("DROP TABLE part");
    expect((await scanOf(home).run()).errors).toMatchObject([{ reason: expect.stringContaining("schema") }]);
  });

  test("is listed without going through its messages or parts", () => {
    using database = openDatabase(":memory:");
    const sql = sessionsSql(readSchema(database, ["session", "session_message"]));
    const plan = database.query<{ detail: string }, []>(`EXPLAIN QUERY PLAN ${sql}`).all();
    expect(plan.map(({ detail }) => detail).filter((detail) => detail.startsWith("SCAN"))).toEqual(["SCAN session"]);
  });

  test("wakes the watcher with a write that only reaches its log", async () => {
    using machine = newMachine();
    const path = writeDatabase(machine.home, chat(...commands(1)));
    using database = openDatabase(path);
    const before = statSync(path).mtimeMs;
    const stop = new AbortController();
    const options = { signal: stop.signal, onScan() {}, fail() {}, warn() {}, notice() {} };
    const watcher = watchAgents(machine.store, machine.config, options);
    try {
      await watcher.scan();
      await watcher.scan();
      saveRows(database, chat(...commands(2)));
      await until(() => machine.commands()[1]);
      expect(statSync(path).mtimeMs).toBe(before);
    } finally {
      stop.abort();
      await watcher.done;
    }
  });
});

describe("the storage folder", () => {
  test("has only its running parts watched, and is read while the session's own file is unchanged", async () => {
    using home = scratch();
    const last = writeStorage(home, chat(...commands(30), answered(T + 99, bash("ls", { status: "running" }))));
    const options = { env: {}, home: home.path, memo: new SourceMemo() };
    const scan = readerWith([], options);
    await scan.run();
    await scan.run();
    const { watched, sources } = await discover([], options);
    expect(sources.map(({ isDrained }) => isDrained)).toEqual([undefined]);
    expect([...watched].filter((path) => path.includes("/part/"))).toHaveLength(4);
    expect(watched).toContain(join(last, ".."));
    writeFileSync(last, JSON.stringify(bash("ls")));
    expect((await scan.run()).results).toHaveLength(1);
  });

  test("reports a file that stays damaged, and reads the rest", async () => {
    using home = scratch();
    const locator = writeStorage(home, chat(answered(T, bash("ls"), bash("pwd"))));
    writeFileSync(locator, "{");
    age(home.path);
    expect(await scanOf(home).run()).toMatchObject({
      counted: ["ls"],
      skipped: [{ locator, reason: "not valid JSON" }],
    });
  });
});

test("a project's own storage is read when its parts have no folder for their session", async () => {
  using home = scratch();
  const root = `${DATA}/project/app/storage/session`;
  home.write(`${root}/info/ses_1.json`, JSON.stringify({ id: "ses_1" }));
  home.write(`${root}/message/ses_1/msg_1.json`, JSON.stringify({ role: "assistant", time: { created: T } }));
  home.write(`${root}/part/msg_1/prt_1.json`, JSON.stringify(bash("ls")));
  expect(await scanOf(home).run()).toMatchObject({ counted: ["ls"], skipped: [] });
});

test("a file's content is found without the heading that names it", async () => {
  const file = { type: "file", url: "file:///srv/notes.txt" };
  const content = { type: "text", synthetic: true, text: CREDENTIALS };
  for (const parts of [
    [file, content],
    [content, file],
  ]) {
    const { events } = await readMessages({ ...asked(T, "Go"), parts });
    expect(events).toMatchObject([{ actions: [{ type: "read", path: "/srv/notes.txt" }] }, { output: CREDENTIALS }]);
  }
});

test("a database needs no columns but the IDs, the folder and the records", async () => {
  using home = scratch();
  const path = home.write("opencode.db", "");
  using database = new Database(path);
  database.run(`
    CREATE TABLE session (id, parent_id, directory);
    CREATE TABLE message (id, session_id, data);
    CREATE TABLE part (id, message_id, session_id, data);
    INSERT INTO session VALUES ('ses_1', NULL, '/srv');
    INSERT INTO message VALUES ('msg_1', 'ses_1', '{"role": "assistant"}')`);
  database.run("INSERT INTO part VALUES ('prt_1', 'msg_1', 'ses_1', ?)", [JSON.stringify(bash("ls"))]);
  expect(await readAll(path)).toMatchObject({ counted: ["ls"], skipped: [], errors: [] });
});
