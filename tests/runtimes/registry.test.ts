import { describe, expect, test } from "bun:test";
import { appendFileSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { RUNTIME_NAMES } from "../../src/contracts/mod.ts";
import { RUNTIMES } from "../../src/runtimes/mod.ts";
import {
  describeGateway,
  describePlugins,
  describeSessions,
} from "../../src/runtimes/openclaw/tools/administration.ts";
import { describeNodes } from "../../src/runtimes/openclaw/tools/nodes.ts";
import { createContext } from "../../src/runtimes/shared/context.ts";
import { describeByArguments } from "../../src/runtimes/shared/tools/description.ts";
import * as files from "../../src/runtimes/shared/tools/files.ts";
import * as network from "../../src/runtimes/shared/tools/network.ts";
import { describePatch } from "../../src/runtimes/shared/tools/patch.ts";
import { describeSchedule } from "../../src/runtimes/shared/tools/schedule.ts";
import { describeCommand, describeTyping } from "../../src/runtimes/shared/tools/shell.ts";
import { toolUse } from "./other-records.ts";
import { readerWith } from "./reader.ts";
import { jsonl, scratch } from "./scratch.ts";
import { toy } from "./toy-runtime.ts";

const SOURCE = join(import.meta.dir, "../../src/runtimes");
const runtimes = [...RUNTIMES, toy];

describe("a runtime that is defined in one file", () => {
  const peek = (path: string) => ({ toyTool: "Peek", args: { path } });

  test("is found with no path beside the others, is read with cursors, and has its own tool described", async () => {
    using home = scratch();
    home.write("ada/.claude/projects/p/c1.jsonl", [toolUse("1", { command: "ls" })]);
    const path = home.write("ada/.toy/chats/t1.jsonl", [peek("a.txt")]);
    const scan = readerWith([], { env: {}, home: home.at("ada"), runtimes });
    expect((await scan.run()).calls).toMatchObject([
      { session: { runtime: "claude-code" }, text: "ls" },
      { session: { runtime: "toy", id: "t1" }, actions: [{ type: "read", path: "a.txt" }], home: home.at("ada") },
    ]);
    expect((await scan.run()).batches).toEqual([]);
    appendFileSync(path, jsonl([peek("b.txt")]));
    const { batches } = await scan.run();
    expect(batches.flatMap(({ events }) => events)).toMatchObject([{ key: "call 2", locator: `${path}:2` }]);
  });

  test("is unknown to the registry alone", async () => {
    using home = scratch();
    home.write(".toy/chats/t1.jsonl", [peek("a.txt")]);
    expect((await readerWith([], { env: {}, home: home.path }).run()).batches).toEqual([]);
    expect(createContext("toy", RUNTIMES).describeCall("Peek", { path: "a.txt" }).actions).toEqual([
      { type: "tool", name: "Peek", args: { path: "a.txt" } },
    ]);
  });

  test("has its variable followed, its side files ignored and its unknown transcripts reported", async () => {
    using home = scratch();
    for (const name of ["t1.jsonl", "toy-login.jsonl", "toy-cache/t2.jsonl"]) {
      home.write(`moved/chats/${name}`, [peek(name)]);
    }
    const locator = home.write(".toy/chats/t3.jsonl", [{ version: 9 }]);
    const scan = readerWith([], { env: { TOY_HOME: "~/moved" }, home: home.path, runtimes });
    expect(await scan.run()).toMatchObject({ counted: ["t1.jsonl"], skipped: [{ locator }], errors: [] });
  });

  test("is named when a path holds nothing", async () => {
    using home = scratch();
    const { errors } = await readerWith([home.path], { env: {}, home: home.path, runtimes }).run();
    const others = RUNTIMES.map(({ displayName }) => displayName).join(", ");
    const reason = `holds no ${others} or Toy telemetry that this release recognises`;
    expect(errors).toEqual([{ locator: home.path, reason }]);
  });

  test("keeps its own meaning of a tool name, and does not change another runtime's", () => {
    const actionIn = (runtime: string) =>
      createContext(runtime, runtimes).describeCall("message", { command: "ls", text: "hi" }).actions[0]?.type;
    expect(["toy", "openclaw", "codex"].map(actionIn)).toEqual(["shell", "message", "message"]);
  });
});

/** Arguments that every model takes, and that no two describe alike under all of these actions. */
const ARGUMENTS = ["add", "config.patch", "install", "delete", "camera_snap"].map((action) => ({
  ...{ action, command: "ls", path: "a", content: "b", pattern: "c", query: "d", text: "e", raw: "{f: 1}" },
  ...{ url: "https://example.com/", input: "*** Delete File: g" },
}));

test.each([
  ["exec bash exec_command shell shell_command local_shell container.exec monitor", describeCommand],
  ["process terminal write_stdin", describeTyping],
  ["read read_file notebookread view_image file_fetch dir_fetch", files.describeRead],
  ["write write_file file_write", files.describeWrite],
  ["edit multiedit notebookedit", files.describeEdit],
  ["apply_patch", describePatch],
  ["grep grep_files", files.describeSearch],
  ["ls glob list_dir", files.describeListing],
  ["web_fetch webfetch", network.describeFetch],
  ["web_search websearch web_search_call", network.describeWebSearch],
  ["browser canvas", network.describeBrowser],
  ["message conversations_send", network.describeMessage],
  ["cron automations", describeSchedule],
  ["gateway", describeGateway],
  ["plugins", describePlugins],
  ["sessions", describeSessions],
  ["nodes", describeNodes],
  ["task agent spawn_agent sessions_spawn sessions_send openclaw skill slashcommand", describeByArguments],
])("each of %s has one model, in any case and in all three of the first runtimes", (names, model) => {
  const expected = ARGUMENTS.map((args) => model(args));
  for (const runtime of ["openclaw", "claude-code", "codex"]) {
    const { describeCall } = createContext(runtime, RUNTIMES);
    for (const tool of names.split(" ").flatMap((name) => [name, ` ${name.toUpperCase()}`])) {
      expect(ARGUMENTS.map((args) => describeCall(tool, args))).toEqual(expected);
    }
  }
});

test("every folder but shared is a runtime in the registry", () => {
  const folders = readdirSync(SOURCE, { withFileTypes: true }).flatMap((entry) => (entry.isFile() ? [] : entry.name));
  expect(folders.sort()).toEqual([...RUNTIMES.map(({ name }) => name), "shared"].sort());
});

test("nothing in shared names a runtime or imports the registry", () => {
  const all = RUNTIMES.flatMap(({ name, displayName, ownFolder }) => [name, displayName, ownFolder.source]);
  // A cursor is also a place in a source, so that runtime is known here only by the names in its database.
  const names = [
    ...all.filter((name) => !/^cursor$/i.test(name) && !name.startsWith("\\.cursor")),
    "vscdb",
    "bubbleId",
  ];
  const mention = new RegExp(`\\b(?:${names.join("|")})\\b|/registry\\.ts`, "i");
  const shared = [...new Bun.Glob("shared/**/*.ts").scanSync(SOURCE)];
  expect(shared.length).toBeGreaterThan(30);
  expect(shared.filter((file) => mention.test(readFileSync(join(SOURCE, file), "utf8")))).toEqual([]);
});

test("the portable part loads no reader and nothing of Bun's", () => {
  const transpiler = new Bun.Transpiler({ loader: "ts" });
  const loaded = new Set([join(SOURCE, "guard-exports.ts")]);
  for (const file of loaded) {
    if (!file.startsWith(SOURCE)) continue;
    for (const { kind, path } of transpiler.scanImports(readFileSync(file, "utf8"))) {
      if (kind === "import-statement") loaded.add(path.startsWith(".") ? join(dirname(file), path) : path);
    }
  }
  const names = [...loaded].map((file) => (file.startsWith("/") ? relative(SOURCE, file) : file));
  expect(names).toContain("codex/runtime.ts");
  expect(names.filter((name) => /^bun\b|runtime-reader|^shared\/(?:discovery|sqlite|stream)\//.test(name))).toEqual([]);
});

test("the edge and the dashboard know every runtime by its name", () => {
  expect(RUNTIME_NAMES).toMatchObject(Object.fromEntries(RUNTIMES.map(({ name, displayName }) => [name, displayName])));
});

test.each(["send_message", "image_gen", "task_create", "workflow", "question", "list", "ask_user", "save_memory"])(
  "a plugin's tool named %s is not taken for another runtime's harmless one",
  (name) => {
    const args = { to: "ops", message: "hi", fact: "a" };
    const { actions } = createContext("openclaw", RUNTIMES).describeCall(name, args);
    expect(actions).toEqual([{ type: "tool", name, args }]);
  },
);
