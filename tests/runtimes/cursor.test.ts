import { describe, expect, test } from "bun:test";
import { appendFileSync, utimesSync } from "node:fs";
import type { Fields } from "../../src/base/mod.ts";
import { CONVERSATIONS_SQL } from "../../src/runtimes/cursor/database.ts";
import { newMachine } from "./conformance/story.ts";
import {
  callBubble,
  callLine,
  EDITOR,
  openEditor,
  promptBubble,
  TRANSCRIPTS,
  userLine,
  writeBubbles,
  writeTranscript,
} from "./cursor-store.ts";
import { readAll, readerWith, readTranscript } from "./reader.ts";
import { jsonl, type Scratch, scratch } from "./scratch.ts";

const T = Date.UTC(2026, 10, 2, 9);
const scanOf = (home: Scratch, env = {}) => readerWith([], { env, home: home.path });
const shell = (command: string) => callLine("Shell", { command });
const terminal = (at: number, command: string, rest?: Fields) =>
  callBubble(T + at, "run_terminal_cmd", { command }, rest);

test.each<[string, unknown, object]>([
  ["Shell", { command: "ls", working_directory: "/srv" }, { cwd: "/srv", actions: [{ type: "shell", command: "ls" }] }],
  ["Read", { path: "a" }, { actions: [{ type: "read", path: "a" }] }],
  ["read_file", { target_file: "a" }, { actions: [{ type: "read", path: "a" }] }],
  ["Write", { path: "a", contents: "b" }, { actions: [{ type: "write", path: "a", content: "b" }] }],
  ["StrReplace", { path: "a", old_string: "b", new_string: "c" }, { actions: [{ path: "a", edits: [["b", "c"]] }] }],
  ["edit_file", { target_file: "a", code_edit: "b" }, { actions: [{ path: "a", content: "b", partial: true }] }],
  ["Delete", { path: "a" }, { actions: [{ type: "delete", path: "a" }] }],
  ["ApplyPatch", "*** Begin Patch\n*** Delete File: a\n*** End Patch", { actions: [{ type: "delete", path: "a" }] }],
  ["grep_search", { query: "key" }, { actions: [{ type: "search", pattern: "key" }] }],
  ["Glob", { glob_pattern: "*.ts", target_directory: "src" }, { text: "*.ts in src", actions: [] }],
  ["WebSearch", { search_term: "bun" }, { actions: [{ type: "message", text: "bun" }] }],
  ["WebFetch", { url: "https://example.com/" }, { actions: [{ type: "fetch" }] }],
  [
    "CallMcpTool",
    { server: "notes", toolName: "add", arguments: { a: 1 } },
    { actions: [{ server: "notes", args: { a: 1 } }] },
  ],
  ["mcp_notes_add_note", { a: 1 }, { tool: "mcp__notes__add_note" }],
  ["MCP:add_note", { a: 1 }, { tool: "mcp__unknown__add_note" }],
  [
    "mcp-my-notes-add",
    { tools: [{ name: "add", serverName: "my-notes", parameters: "{}" }] },
    { tool: "mcp__my-notes__add" },
  ],
])("describes %s", async (name, input, expected) => {
  expect((await readTranscript([callLine(name, input)])).calls).toMatchObject([expected]);
});

describe("a transcript", () => {
  test("takes its times from the file, and has a sub-agent's session under its parent's", async () => {
    using home = scratch();
    utimesSync(writeTranscript(home, "c1", [userLine("Go"), shell("ls")]), T / 1000, T / 1000);
    home.write(`${TRANSCRIPTS}/c1/subagents/s1.jsonl`, [userLine("Look"), shell("ls")]);
    expect((await scanOf(home).run()).events).toMatchObject([
      { text: "Go", human: true, time: T },
      { text: "ls", time: T, home: home.path },
      { text: "Look", human: false, delegated: true },
      { text: "ls", session: { id: "s1", parent: "c1", spawned: true } },
    ]);
  });

  test("counts a command again however many others came between, with a bounded cursor", async () => {
    using home = scratch();
    const others = Array.from({ length: 3000 }, (_, at) => shell(`echo ${at}`));
    const path = writeTranscript(home, "c1", [shell("ls"), ...others]);
    const scan = scanOf(home);
    expect((await scan.run()).counted).toHaveLength(3001);
    appendFileSync(path, jsonl([shell("ls"), shell("echo 2999"), shell("echo 2999")]));
    expect((await scan.run()).counted).toEqual(["ls", "echo 2999", "echo 2999"]);
    expect(scan.cursors.get(path)?.length).toBeLessThan(25_000);
  });

  test("has its results used if it records any, and an unknown block reported", async () => {
    const line = (role: string, block: Fields) => ({ role, message: { content: [block] } });
    const run = await readTranscript([
      line("assistant", { type: "tool_use", id: "t1", name: "Shell", input: { command: "ls" } }),
      line("user", { type: "tool_result", tool_use_id: "t1", is_error: true, content: "no" }),
      line("assistant", { type: "remote_call", name: "x", input: { a: 1 } }),
    ]);
    expect(run).toMatchObject({
      calls: [{ callId: "t1" }],
      results: [{ outcome: "failed", reason: "no" }],
      skipped: [{ unknown: { type: "remote_call", holdsCall: true } }],
    });
  });

  test("in plain text is reported as not read", async () => {
    using home = scratch();
    const locator = home.write(`${TRANSCRIPTS}/c1.txt`, "user:\nhello\n");
    expect((await scanOf(home).run()).skipped).toMatchObject([{ locator }]);
  });
});

describe("the editor's database", () => {
  test("gives only bubbles, in order of time, and is listed from its index", async () => {
    using home = scratch();
    writeBubbles(home, "c1", [terminal(2, "second"), terminal(1, "first")]);
    using database = openEditor(home.at(EDITOR));
    const bait = JSON.stringify(terminal(0, "bait"));
    database.run("INSERT INTO cursorDiskKV VALUES ('composerData:c1', ?), ('bubbleId:c1:gone', NULL)", [bait]);
    database.run("INSERT INTO ItemTable VALUES ('bubbleId:c1:token', ?)", [bait]);
    const scan = scanOf(home);
    expect(await scan.run()).toMatchObject({ counted: ["first", "second"], skipped: [] });
    expect((await scan.run()).batches).toEqual([]);
    expect(JSON.stringify(database.query(`EXPLAIN QUERY PLAN ${CONVERSATIONS_SQL}`).all())).toContain("COVERING INDEX");
  });

  test("is found on macOS and by XDG_CONFIG_HOME, and another editor's is left alone", async () => {
    using home = scratch();
    for (const [id, folder] of ["Library/Application Support", "moved"].entries()) {
      using database = openEditor(home.at(`${folder}/Cursor/User/globalStorage/state.vscdb`));
      database.run("INSERT INTO cursorDiskKV VALUES (?, ?)", [`bubbleId:${id}:b`, JSON.stringify(terminal(0, folder))]);
    }
    expect((await scanOf(home, { XDG_CONFIG_HOME: "~/moved" }).run()).counted).toHaveLength(2);
    using other = openEditor(home.at("Code/state.vscdb"));
    other.run("DROP TABLE cursorDiskKV");
    expect((await readAll(home.at("Code"))).errors).toMatchObject([{ reason: expect.stringContaining("holds no") }]);
  });

  test("counts a call once while it is written, changed and ended", async () => {
    using home = scratch();
    const scan = scanOf(home);
    const states = [
      callBubble(T, "run_terminal_cmd", {}, { status: "loading" }),
      terminal(0, "ls", { status: "loading" }),
      terminal(0, "ls -la", { result: { output: "a", exitCodeV2: 2 } }),
    ];
    const runs = [];
    for (const bubble of states) {
      writeBubbles(home, "c1", [bubble]);
      runs.push(await scan.run());
    }
    expect(runs.map(({ counted }) => counted)).toEqual([[], ["ls"], []]);
    expect(runs[2]).toMatchObject({
      calls: [{ text: "ls -la" }],
      results: [{ reason: "exit 2" }, { reason: "exit 2" }],
    });
  });

  test("reads only what is new, and adds nothing when old bubbles are written again", async () => {
    using home = scratch();
    const bubbles = Array.from({ length: 20 }, (_, at) => terminal(at, "ls"));
    const scan = scanOf(home);
    writeBubbles(home, "c1", bubbles.slice(0, 19));
    await scan.run();
    writeBubbles(home, "c1", bubbles);
    expect((await scan.run()).batches.flatMap(({ events }) => events)).toHaveLength(2);
    writeBubbles(
      home,
      "c1",
      bubbles.map((bubble) => ({ ...bubble, isSaved: true })),
    );
    expect((await scan.run()).events).toEqual([]);
  });
});

test.each(["together", "transcript first", "database first"])(
  "a conversation in both counts once: %s",
  async (order) => {
    using machine = newMachine();
    const lines = [
      userLine("Go"),
      shell("ls"),
      callLine("Read", { path: "/app/a.ts" }),
      callLine("TodoWrite", {}),
      shell("ls"),
    ];
    const bubbles = [
      promptBubble(T, "Go"),
      terminal(1, "ls"),
      callBubble(T + 2, "read_file", { targetFile: "a.ts" }),
      callBubble(T + 3, "todo_write", { merge: true }),
      terminal(4, "ls"),
    ];
    const writes = [() => writeTranscript(machine.home, "c1", lines), () => writeBubbles(machine.home, "c1", bubbles)];
    for (const write of order === "database first" ? writes.toReversed() : writes) {
      write();
      if (order !== "together") await machine.scan();
    }
    await machine.scan();
    expect(machine.contents().calls.map(({ outcome }) => outcome)).toEqual(Array(4).fill("succeeded"));
    expect(machine.sessions()).toMatchObject([{ id: "c1", tool_calls: 4 }]);
  },
);
