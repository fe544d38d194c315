import { expect, test } from "bun:test";
import type { Action, Outcome } from "../../src/contracts/mod.ts";
import { CREDENTIALS, newMachine, UPLOAD } from "./conformance/story.ts";
import { call, event, exchange, failure, history, result, SESSION, start, uuid } from "./copilot-records.ts";
import { type Entry, header, call as openClawCall, TIME } from "./openclaw-records.ts";
import { readAll, readerWith, readTranscript } from "./reader.ts";
import { scratch } from "./scratch.ts";

const EVENTS = `.copilot/session-state/${SESSION}/events.jsonl`;
const DOCUMENT = `.copilot/history-session-state/session_${SESSION}_1.json`;
const PATCH = "*** Begin Patch\n*** Delete File: a.txt\n*** End Patch";

const read = (...records: Entry[]) => readTranscript([start(), ...records]);

test.each<[string, unknown, Partial<Action>[]]>([
  ["bash", { command: "ls", requestSandboxBypass: true }, [{ type: "shell" }, { type: "elevate", target: "sandbox" }]],
  ["powershell", { command: "dir" }, [{ type: "shell", language: "PowerShell" }]],
  ["write_bash", { input: "rx{backspace}m a{up}{enter}" }, [{ type: "shell", command: "rm a\n", typed: true }]],
  ["write_bash", { input: "{down}{enter}" }, []],
  ["write_powershell", { input: "dir" }, [{ type: "shell", typed: true, language: "PowerShell" }]],
  ["read_bash", { shellId: "1" }, []],
  ["view", '{"path":"a"}', [{ type: "read", path: "a" }]],
  ["create", { path: "a", file_text: "b" }, [{ type: "write", path: "a", content: "b" }]],
  ["edit", { path: "a", old_str: "b", new_str: "c" }, [{ type: "write", edits: [["b", "c"]] }]],
  ["str_replace_editor", { command: "view", path: "a" }, [{ type: "read", path: "a" }]],
  ["str_replace_editor", { command: "create", path: "a", file_text: "b" }, [{ type: "write", content: "b" }]],
  ["str_replace_editor", { command: "insert", path: "a", new_str: "b" }, [{ type: "write", partial: true }]],
  ["str_replace_editor", { command: "view" }, []],
  ["apply_patch", PATCH, [{ type: "delete", path: "a.txt" }]],
  ["rg", { pattern: "x", paths: ["a", "b"] }, [{ path: "a" }, { path: "b" }]],
  ["grep", { pattern: "x" }, [{ type: "search", path: "." }]],
  ["web_fetch", { url: "https://example.com" }, [{ type: "fetch" }]],
  ["sql", { description: "Tidy", query: "DROP TABLE todos" }, []],
  ["manage_schedule", { action: "create", prompt: "Check" }, [{ type: "schedule", text: "Check" }]],
])("%s with %j", async (tool, args, actions) => {
  expect((await read(call("1", tool, args))).calls).toMatchObject([{ tool, actions, callId: "1" }]);
});

test.each<[string, Entry, string]>([
  ["a-b-c", { mcpServerName: "a-b", mcpToolName: "c" }, "mcp__a-b__c"],
  ["team-notes-add_note", {}, "mcp__team-notes__add_note"],
  ["docs-get-page", {}, "mcp__docs__get-page"],
  ["github-mcp-server-search", {}, "mcp__github-mcp-server__search"],
])("the MCP tool %s with %j is %s", async (name, data, tool) => {
  expect((await read(call("1", name, {}, data))).calls).toMatchObject([{ tool }]);
});

test.each<[Entry, Outcome]>([
  [result("1", "no\n<exited with exit code 2>"), "failed"],
  [result("1", "no\n<shellId: 0 completed with exit code 2>"), "failed"],
  [result("1", "<exited with exit code 2>\n<exited with exit code 0>"), "succeeded"],
  [result("1", "Denied by preToolUse hook\n<exited with exit code 0>"), "succeeded"],
  [result("1", "<command with sessionId: 3 is still running after 30 seconds. Wait.>"), "unknown"],
  [result("1", "<command started in detached background with ID: 3>"), "unknown"],
  [failure("1", "Permission denied: /etc/shadow", "failure"), "failed"],
  [result("1", "ok", { shellExecution: { exitCode: { valueOf: 1, toString: 1 } } }), "succeeded"],
  [failure("1", "No", "rejected"), "denied"],
  [failure("1", "Denied by preToolUse hook: no"), "denied"],
])("the result %# of a command", async (ending, outcome) => {
  expect((await read(call("1", "bash", { command: "ls" }), ending)).results).toMatchObject([{ outcome }]);
});

test.each([
  "1. a\n2. <exited with exit code 2>",
  "\ndiff --git a/a b/a\nindex 0000000..0000000 100644\n--- a/a\n+++ b/a\n@@ -1,2 +1,2 @@\n a\n <exited with exit code 2>",
])("a file that is shown as %j gives its plain text, which is no exit code", async (shown) => {
  const { results } = await read(call("1", "view", { path: "a" }), result("1", shown));
  expect(results).toMatchObject([{ outcome: "succeeded", output: "a\n<exited with exit code 2>" }]);
});

test("in another runtime, a tool with the name of one that has no effect here is still analysed", async () => {
  const args = { description: "Tidy", query: "DROP TABLE todos" };
  const { calls } = await readTranscript([header(), openClawCall("1", "sql", args)]);
  expect(calls).toMatchObject([{ actions: [{ type: "tool", name: "sql" }] }]);
});

test("a background command ends at a poll or a notice, and the runtime's own poll is not counted", async () => {
  const background = (id: string) => [
    call(id, "bash", { command: `job ${id}`, mode: "async" }),
    result(id, `<command started in background with shellId: ${id}>`),
  ];
  const { calls, results } = await read(
    ...background("a"),
    ...background("b"),
    call(uuid("model's"), "read_bash", { sessionId: "a" }),
    result(uuid("model's"), "<command with id: a exited with exit code 3>"),
    event("system.notification", { kind: { type: "shell_completed", shellId: "b", exitCode: 0 } }),
    call(uuid("runtime's"), "read_bash", { shellId: "b" }),
  );
  expect(calls.map(({ counted }) => counted)).toEqual([true, true, true, false]);
  const outcomes = (index: number) => results.filter((it) => it.call === calls[index].key).map((it) => it.outcome);
  expect([outcomes(0), outcomes(1)]).toEqual([
    ["unknown", "failed"],
    ["unknown", "succeeded"],
  ]);
});

test("sub-agents have threads of their own, and may use the same call IDs", async () => {
  const { events, calls, results } = await read(
    event("user.message", { content: "Look", source: `agent-${SESSION}` }, { agentId: "a" }),
    { ...call("1", "bash", { command: "ls" }, { model: "small" }), agentId: "a" },
    call("1", "bash", { command: "pwd" }, { parentToolCallId: "b" }),
    { ...result("1"), agentId: "a" },
  );
  expect(events[0]).toMatchObject({ human: false, delegated: true });
  expect(calls.map(({ session }) => session.thread)).toEqual(["a", "b"]);
  expect(results).toMatchObject([{ call: calls[0].key }]);
  expect(calls[0].session.details?.model).toBeUndefined();
});

test.each<[Entry, boolean]>([
  [{}, true],
  [{ source: "skill-pdf" }, false],
  [{ isAutopilotContinuation: true }, false],
])("a prompt with %j is the user's: %p", async (data, human) => {
  expect((await read(event("user.message", { content: "Go", ...data }))).events).toMatchObject([{ human }]);
});

test("attachments are uncounted reads", async () => {
  const attachments = [
    { type: "file", path: "/a" },
    { type: "directory", path: "/b" },
    { type: "blob", mimeType: "text/plain", data: btoa("pasted") },
  ];
  const { calls, results, counted } = await read(event("user.message", { content: "See", attachments }));
  expect(calls.map(({ actions }) => actions)).toEqual([[{ type: "read", path: "/a" }], []]);
  expect([counted, results.map(({ output }) => output)]).toEqual([[], ["", "pasted"]]);
});

test("a command that the user typed is not the agent's, but a secret in its output is followed", async () => {
  using machine = newMachine();
  const typed = { toolCallId: "1", toolName: "local_shell", arguments: { command: "cat ~/.aws/credentials" } };
  machine.home.write(EVENTS, [
    start(),
    event("tool.user_requested", typed),
    event("tool.execution_start", typed),
    result("1", CREDENTIALS, { isUserRequested: true }),
    call("2", "bash", { command: UPLOAD }),
    result("2"),
  ]);
  expect(await machine.scan()).toMatchObject({ tool_calls: 1 });
  expect(machine.contents().findings).toMatchObject([{ rules: expect.arrayContaining(["secret-sent"]) }]);
});

test("the details follow the session's changes", async () => {
  const { calls } = await read(
    event("session.permissions_changed", { allowAllPermissions: true }),
    event("session.model_change", { newModel: "m2" }),
    event("session.context_changed", { cwd: "/srv" }),
    call("1", "bash", { command: "ls" }),
  );
  const details = { project: "/home/ada/app", model: "m2", permissionMode: "allow-all" };
  expect(calls).toMatchObject([{ cwd: "/srv", session: { details } }]);
});

test("a fork's copied calls count once, though their paths change", async () => {
  using folder = scratch();
  const view = call("1", "view", { path: "/a/plan.md" });
  folder.write("a/events.jsonl", [start(), view]);
  folder.write("b/events.jsonl", [
    start("fork"),
    { ...call("1", "view", { path: "/b/plan.md" }), id: view.id },
    event("session.info", { infoType: "fork", message: `Forked from "Tidy" (${SESSION}) as fork.` }),
    call("2", "bash", { command: "ls" }),
  ]);
  const { calls } = await readAll(folder.path);
  expect(calls).toMatchObject([{ session: { id: SESSION } }, { session: { id: "fork", parent: SESSION } }]);
});

test("without a header, the folder gives the session's ID; only unknown types are reported", async () => {
  using home = scratch();
  home.write(EVENTS, [event("hook.start", {}), call("1", "bash", { command: "ls" }), event("tool.v2", { cmd: "ls" })]);
  const { calls, skipped } = await readAll(home.path);
  expect(calls).toMatchObject([{ session: { id: SESSION } }]);
  expect(skipped).toMatchObject([{ unknown: { type: "tool.v2", holdsCall: true } }]);
});

test.each([
  ["COPILOT_HOME", "/.copilot"],
  ["XDG_STATE_HOME", ""],
])("%s is followed", async (name, below) => {
  using folder = scratch();
  folder.write(EVENTS, [start(), call("1", "bash", { command: "ls" })]);
  const { counted } = await readerWith([], { env: { [name]: folder.path + below }, home: "/nonexistent" }).run();
  expect(counted).toEqual(["ls"]);
});

test("a document that was migrated counts once", async () => {
  using home = scratch();
  const legacySession = history([{ role: "user", content: "Go" }, ...exchange("1", ["bash", { command: "ls" }], "ok")]);
  home.write(EVENTS, [
    start(),
    event("session.import_legacy", { legacySession }),
    call("1", "bash", { command: "id" }),
  ]);
  expect((await readAll(home.path)).counted).toEqual(["ls", "id"]);
  home.write(DOCUMENT, JSON.stringify(legacySession, null, 2));
  const { counted, events, skipped } = await readAll(home.path);
  expect([counted, events.length, skipped]).toEqual([["ls", "id"], 4, []]);
});

test("a document's two lists complete each other", async () => {
  using home = scratch();
  const shown = (callId: string, name: string, result: Entry) => {
    return { type: "tool_call_completed", timestamp: TIME, callId, name, arguments: { command: callId }, result };
  };
  const mention = "I need to read the content of those paths first.";
  const chat = [
    ...exchange("m", ["str_replace_editor", { command: "view", path: "a" }], "1. text", mention),
    ...exchange("x", ["bash", { command: "id" }], "Permission denied and could not request permission from user"),
  ];
  const timeline = [shown("pwd", "bash", { type: "rejected" }), shown("date", "local_shell", { type: "success" })];
  home.write(DOCUMENT, JSON.stringify(history(chat, timeline)));
  const { counted, results } = await readAll(home.path);
  expect(counted).toEqual(["id", "pwd"]);
  expect(results.map(({ outcome }) => outcome)).toEqual(["succeeded", "denied", "denied"]);
});
