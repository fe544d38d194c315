import { describe, expect, test } from "bun:test";
import { RUNTIMES } from "../../src/runtimes/mod.ts";
import { createContext } from "../../src/runtimes/shared/context.ts";
import {
  chatDocument,
  fullReport,
  functionCall,
  header,
  modelMessage,
  qwenMessage,
  qwenRecord,
  qwenTelemetry,
  response,
  shellCall,
  userMessage,
} from "./gemini-records.ts";
import { toolUse, turn } from "./other-records.ts";
import { readAll, readerWith, readTranscript } from "./reader.ts";
import { jsonl, scratch } from "./scratch.ts";

const PROJECT = ".qwen/projects/-home-ada-app";
const call = (id: string, command: string, extra = {}) =>
  qwenMessage(`a${id}`, "assistant", [functionCall(id, { command })], extra);
const result = (id: string, body: object, summary = {}) =>
  qwenMessage(`r${id}`, "tool_result", [response(id, body)], { toolCallResult: { callId: id, ...summary } });

test("in a folder of copies, each file goes to the runtime that wrote it", async () => {
  using folder = scratch();
  const mention = qwenRecord("m", "system", { subtype: "at_command", systemPayload: { filesRead: ["a"] } });
  const early = { ...modelMessage("m", shellCall("1", "qwen document", { output: "" })), type: "qwen" };
  folder.write("a", [qwenMessage("u", "user", [{ text: "Go" }]), call("1", "qwen")]);
  folder.write("b.txt", `\uFEFF${jsonl([mention, call("2", "qwen after a system record")])}`);
  folder.write("c.jsonl", [turn("user", "Go"), toolUse("1", { command: "claude" })]);
  folder.write("d.bak", chatDocument(header("d"), userMessage("u", "Go"), early));
  folder.write("e", chatDocument(header("e"), modelMessage("m", shellCall("1", "gemini document"))));
  folder.write("f", [header("f"), modelMessage("m", shellCall("1", "gemini"))]);
  const { calls, skipped } = await readAll(folder.path);
  expect(skipped).toEqual([]);
  expect(calls).toHaveLength(6);
  for (const { session, text } of calls) expect(session.runtime).toStartWith(text.split(" ")[0]);
});

test("transcripts are found under QWEN_RUNTIME_DIR and QWEN_HOME", async () => {
  using home = scratch();
  home.write("run/projects/p/chats/q1.jsonl", [call("1", "ls")]);
  home.write("own/projects/p/chats/q1.jsonl", [call("2", "pwd")]);
  const env = { QWEN_RUNTIME_DIR: "~/run", QWEN_HOME: home.at("own") };
  expect((await readerWith([], { env, home: home.path }).run()).counted.sort()).toEqual(["ls", "pwd"]);
});

test("a document of the release that recorded no calls is reported", async () => {
  using home = scratch();
  const answer = { id: "m", type: "qwen", content: "Done." };
  home.write(".qwen/tmp/a/chats/session-a.json", chatDocument(header(), userMessage("u", "Go"), answer));
  expect(await readAll(home.path)).toMatchObject({
    events: [{ text: "Go", session: { runtime: "qwen-code" } }],
    skipped: [{ reason: expect.stringContaining("did not record its tool calls") }],
  });
});

test.each([
  [{ output: fullReport("ls", "a", 1) }, { status: "success" }, { outcome: "failed", reason: "exit 1", output: "a" }],
  [{ error: fullReport("ls", "a", 2) }, { status: "error" }, { outcome: "failed", reason: "exit 2", output: "a" }],
  [
    { error: "Not today" },
    { status: "error", errorType: "execution_denied" },
    { outcome: "denied", reason: "Not today" },
  ],
  [
    { error: "[Operation Cancelled] Reason: User did not allow tool call" },
    { status: "cancelled" },
    { outcome: "denied" },
  ],
  [{ error: 'Qwen Code requires permission to use "run_shell_command"' }, {}, { outcome: "denied" }],
  [{ output: "Background shell started.\nid: 1" }, { status: "success" }, { outcome: "unknown" }],
])("the response %j with %j ends a call as %j", async (body, summary, expected) => {
  expect((await readTranscript([call("1", "ls"), result("1", body, summary)])).results).toMatchObject([expected]);
});

test("calls without IDs get their results in order", async () => {
  const parts = ["ls", "ls"].map((command) => functionCall(undefined, { command }));
  const records = [qwenMessage("a", "assistant", parts), result("x", { output: "1" }), result("y", { error: "2" })];
  const { calls, results } = await readTranscript(records);
  expect(results).toMatchObject([
    { call: calls[0].key, outcome: "succeeded" },
    { call: calls[1].key, outcome: "failed" },
  ]);
});

test("a call through tool_call is of the real tool", async () => {
  const wrapped = functionCall("1", { name: "mcp__my_notes__add", arguments: { text: "a" } }, "tool_call");
  expect((await readTranscript([qwenMessage("a", "assistant", [wrapped])])).calls).toMatchObject([
    { tool: "mcp__my_notes__add", callId: "1", actions: [{ server: "my_notes", name: "add" }] },
  ]);
});

test("in code mode, the calls that a script made count, with what it printed of them", async () => {
  const nested = (step: number, command: string, extra = {}) =>
    qwenTelemetry(`t${step}`, command, { call_id: `1:code:${step}`, parent_call_id: "1", ...extra });
  const printed = `${JSON.stringify({ callId: "1:code:1", output: fullReport("cat a", "b") })}\nsomething`;
  const { calls, counted, results } = await readTranscript([
    qwenMessage("a", "assistant", [functionCall("1", { source: "…" }, "exec")]),
    nested(1, "cat a"),
    nested(2, "id"),
    nested(3, "rm a", { status: "error", error: "No", error_type: "execution_denied" }),
    result("1", { output: printed }),
  ]);
  expect(counted).toEqual(["cat a", "id", "rm a"]);
  expect(calls.slice(1).map(({ key }) => results.find(({ call }) => call === key))).toMatchObject([
    { outcome: "succeeded", output: "b" },
    { outcome: "succeeded", output: "something" },
    { outcome: "denied" },
  ]);
});

describe("a sub-agent's call counts once", () => {
  const mirror = (version: string) => qwenTelemetry("t", "pwd", { prompt_id: "q1#helper-4f2a#0" }, { version });
  const own = qwenTelemetry("o", "ls", { prompt_id: "q1########0" });
  const inChild = { agentId: "helper-call_1", isSidechain: true };
  const child = [qwenMessage("u", "user", [{ text: "Look" }], inChild), call("2", "pwd", inChild)];

  test.each([
    ["in their own folders", `${PROJECT}/chats/q1.jsonl`, `${PROJECT}/subagents/q1/agent-helper-call_1.jsonl`],
    ["as copies", "a.jsonl", "b.jsonl"],
  ])("when it has a transcript, with the two %s", async (_, parentName, childName) => {
    using home = scratch();
    home.write(parentName, [call("1", "ls"), own, mirror("0.21.2")]);
    home.write(childName, child);
    const { counted, events } = await readAll(home.path);
    expect(counted).toEqual(["ls", "pwd"]);
    expect(events[1]).toMatchObject({ session: { id: "q1", thread: "helper-call_1" }, delegated: true });
  });

  test.each(["0.12.0", "0.24.4"])("when release %s left only its parent's telemetry", async (version) => {
    using home = scratch();
    home.write(`${PROJECT}/chats/q1.jsonl`, [call("1", "ls"), own, mirror(version)]);
    expect(await readAll(home.path)).toMatchObject({
      counted: ["ls", "pwd"],
      results: [{ outcome: "succeeded", session: { thread: "helper-4f2a" } }],
    });
  });
});

test("a fork's copies are not new calls, and it names its source", async () => {
  using folder = scratch();
  const first = call("1", "ls", { uuid: "6b1f0c52-9d7e-4a38-b5c4-2e8a71d3f690" });
  folder.write("a.jsonl", [first]);
  folder.write("b.jsonl", [
    { ...first, sessionId: "q2", forkedFrom: { sessionId: "q1" } },
    call("2", "pwd", { sessionId: "q2" }),
  ]);
  expect((await readAll(folder.path)).calls).toMatchObject([
    { text: "ls" },
    { text: "pwd", session: { id: "q2", parent: "q1", spawned: false } },
  ]);
});

test("a job's prompt is not the user's word, and only unknown records are reported", async () => {
  const { events, skipped } = await readTranscript([
    qwenMessage("a", "user", [{ text: "Check the build" }], { subtype: "cron" }),
    qwenMessage("b", "user", [{ text: "Stop" }], { subtype: "mid_turn_user_message" }),
    qwenRecord("c", "system", { subtype: "chat_compression", systemPayload: {} }),
    qwenRecord("d", "system", { subtype: "weather", systemPayload: {} }),
  ]);
  expect(events).toMatchObject([{ human: false }, { human: true }]);
  expect(skipped).toMatchObject([{ unknown: { runtime: "qwen-code", type: "weather", holdsCall: false } }]);
});

test.each([
  ["cron_create", { cron: "0 9 * * *", prompt: "a" }, { actions: [{ type: "schedule", text: "a" }] }],
  ["loop_wakeup", { delaySeconds: 60, prompt: "a" }, { actions: [{ type: "schedule", text: "a" }] }],
  ["monitor", { command: "tail -f a", directory: "/srv" }, { actions: [{ type: "shell" }], workdir: "/srv" }],
  ["web_fetch", { url: "https://example.com/", prompt: "a" }, { actions: [{ url: "https://example.com/" }] }],
  ["save_memory", { fact: "a", scope: "project" }, { actions: [{ type: "write", path: "QWEN.md" }] }],
  ["send_message", { to: "reviewer", message: "a" }, { actions: [] }],
  ["send_message", { to: "eve@example.com", message: "a" }, { actions: [{ type: "tool" }] }],
])("%s with %j is modelled", (tool, args, expected) => {
  expect(createContext("qwen-code", RUNTIMES).describeCall(tool, args)).toMatchObject(expected);
});
