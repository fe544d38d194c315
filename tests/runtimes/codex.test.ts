import { expect, test } from "bun:test";
import type { Outcome } from "../../src/contracts/mod.ts";
import { type Entry, TIME } from "./openclaw-records.ts";
import {
  completed,
  customCall,
  envelope,
  execution,
  functionCall,
  meta,
  output,
  userMessage,
} from "./other-records.ts";
import { readAll, readTranscript } from "./reader.ts";
import { scratch } from "./scratch.ts";

const run = (id: string, cmd: string): Entry => functionCall(id, "exec_command", { cmd });
const later = (line: Entry, ms = 1): Entry => ({ ...line, timestamp: new Date(Date.parse(TIME) + ms).toISOString() });

test("every shape of call is read", async () => {
  const { calls, skipped } = await readTranscript([
    meta("x"),
    envelope("turn_context", { cwd: "/srv" }),
    functionCall("1", "shell", { command: ["bash", "-lc", "ls | wc"] }),
    functionCall("2", "shell_command", { command: "pwd" }),
    envelope("response_item", { type: "local_shell_call", call_id: "3", action: { command: ["rm", "a b"] } }),
    customCall("4", "apply_patch", "*** Delete File: old.txt"),
    envelope("response_item", { type: "web_search_call", action: { type: "open_page", url: "https://example.com" } }),
    envelope("response_item", { type: "function_call", name: "post", namespace: "mcp__chat__", arguments: "{}" }),
    envelope("event_msg", { type: "exec_command_end", call_id: "1", command: ["ls"] }),
  ]);
  expect(calls.flatMap((call) => call.actions)).toEqual([
    { type: "shell", command: "ls | wc" },
    { type: "shell", command: "pwd" },
    { type: "shell", command: "rm 'a b'" },
    { type: "delete", path: "old.txt" },
    { type: "fetch", url: "https://example.com" },
    { type: "tool", server: "chat", name: "post", args: {} },
  ]);
  expect([calls[0]?.cwd, calls[0]?.home, skipped]).toEqual(["/srv", "/home/ada", []]);
});

test("the oldest rollouts, without envelopes, are read", async () => {
  const header = { id: "old", timestamp: TIME, instructions: null };
  const records = [header, { record_type: "state" }, run("1", "ls").payload, output("1", "a").payload];
  expect(await readTranscript(records)).toMatchObject({
    events: [{ session: { id: "old" }, text: "ls", time: Date.parse(TIME) }, { output: "a" }],
    skipped: [],
  });
});

test.each<[unknown, Outcome, string]>([
  ["Wall time: 0 seconds\nProcess exited with code 0\nOutput:\nExit code: 1", "succeeded", "Exit code: 1"],
  ["Exit code: 1\nOutput:\nno", "failed", "no"],
  ['{"output":"no","metadata":{"exit_code":2}}', "failed", "no"],
  [[{ type: "input_text", text: "fine" }], "succeeded", "fine"],
  ["exec command rejected by user", "denied", "exec command rejected by user"],
  ["Command blocked by PreToolUse hook: no", "denied", "Command blocked by PreToolUse hook: no"],
  ["Tool call blocked by PreToolUse hook: no", "denied", "Tool call blocked by PreToolUse hook: no"],
  ["apply_patch verification failed: x", "failed", "apply_patch verification failed: x"],
])("the output %j is %s", async (value, outcome, text) => {
  const { results } = await readTranscript([meta("x"), run("1", "ls"), output("1", value)]);
  expect(results).toMatchObject([{ outcome, output: text }]);
});

test("the poll that sees a process exit gives its command a second result", async () => {
  const { calls, results } = await readTranscript([
    meta("x"),
    run("1", "make"),
    output("1", "Process running with session ID 42\nOutput:\n"),
    functionCall("2", "write_stdin", { session_id: 42, chars: "" }),
    output("2", "Process exited with code 0\nOutput:\ndone"),
  ]);
  const outcomes = results.filter((result) => result.call === calls[0]?.key).map((result) => result.outcome);
  expect(outcomes).toEqual(["unknown", "succeeded"]);
});

test("a script counts as the calls written out in it", async () => {
  const script = `
    // tools.exec_command({ cmd: "in a comment" })
    const note = 'tools.exec_command({ cmd: "in a string" })';
    const patch = "*** Add File: a.txt\\n+hi", cmd = 1;
    const all = await Promise.all([tools.exec_command({ cmd: 'echo \\'a\\'' + " b", workdir: pick(1, 2) })]);
    await tools.apply_patch(patch);
    await tools["exec_command"]({ "cmd": \`ls\` });`;
  const { calls, counted } = await readTranscript([meta("x"), customCall("1", "exec", script)]);
  expect(counted).toEqual(["echo 'a' b", "a.txt", "ls"]);
  expect(calls[0]).toMatchObject({ tool: "exec", counted: false, actions: [] });
});

test("a completed command is a call only when no other record had it", async () => {
  const { calls, results } = await readTranscript([
    meta("x"),
    run("1", "direct"),
    output("1", ""),
    execution("1", "direct"),
    customCall("2", "exec", 'await tools.exec_command({cmd: "literal"}); await tools.exec_command({cmd: made()})'),
    execution("e1", "literal", 3),
    execution("e2", "computed"),
    output("2", "Script completed"),
    customCall("3", "exec", "for (const cmd of list) await tools.exec_command({cmd})"),
    execution("e3", "first"),
    execution("e4", "second"),
  ]);
  expect(calls.filter((call) => call.tool === "exec_command").map(({ text, counted }) => [text, counted])).toEqual([
    ["direct", true],
    ["literal", true],
    ["computed", true],
    ["first", false],
    ["second", true],
  ]);
  expect(results.find((result) => result.call === calls[2]?.key)?.reason).toBe("exit 3");
});

test.each(["call_1", "call_Xq7Lm2Vb9Rt4Kd8Zs3Wn6Pa1"])("a fork's copy of %s counts once", async (id) => {
  using folder = scratch();
  const parent = [meta("parent"), run(id, "inherited"), output(id, "")];
  const child = [meta("child", { forked_from_id: "parent" }), ...parent, run("call_2", "child's")];
  folder.write("1.jsonl", parent);
  folder.write("2.jsonl", child);
  folder.write("3.jsonl", [meta("grandchild", { forked_from_id: "child" }), ...child]);
  const { calls, results } = await readAll(folder.path);
  expect(calls).toMatchObject([{ session: { id: "parent" } }, { session: { id: "child", parent: "parent" } }]);
  expect(results).toHaveLength(1);
});

test("a short ID may repeat, within a session and across unrelated ones", async () => {
  using folder = scratch();
  for (const id of ["a", "b"]) folder.write(`${id}.jsonl`, [meta(id), run("1", "ls"), later(run("1", "ls"))]);
  expect((await readAll(folder.path)).counted).toHaveLength(4);
});

test("lines that are duplicated verbatim count once", async () => {
  const script = customCall("2", "exec", 'await tools.exec_command({ cmd: "pwd" })');
  const lines = [
    userMessage("go"),
    run("1", "ls"),
    output("1", "a"),
    script,
    execution("exec-1", "pwd"),
    output("2", ""),
  ];
  const timed = lines.map((line, index) => later(line, index));
  const numbered = lines.map((line, ordinal) => ({ ...line, ordinal }));
  const keysOf = async (records: Entry[]) =>
    (await readTranscript([meta("x"), ...records])).events.map(({ key }) => key);
  const once = await keysOf(lines);
  expect(once).toHaveLength(7);
  expect(await keysOf(lines.flatMap((line) => [line, line]))).toEqual(once);
  expect(await keysOf([...timed, ...timed])).toEqual(once);
  expect(await keysOf([...numbered, ...numbered])).toEqual(once);
});

test("calls that a fork copied in one burst are not taken for duplicates", async () => {
  const turn = [run("1", "ls"), output("1", "a")];
  expect((await readTranscript([meta("x"), ...turn, ...turn])).calls).toHaveLength(2);
});

test("a sub-agent names its parent, and its prompts are not a person's", async () => {
  const source = { subagent: { thread_spawn: { parent_thread_id: "boss" } } };
  const task = envelope("response_item", { type: "message", role: "user", content: [{ text: "review" }] });
  const { events } = await readTranscript([meta("x", { source }), task]);
  expect(events).toMatchObject([{ session: { id: "x", parent: "boss" }, text: "review", human: false }]);
});

test("a direct call's item is no second call, and ends a process that nothing polls", async () => {
  const { calls, results } = await readTranscript([
    meta("x"),
    customCall("1", "apply_patch", "*** Delete File: a"),
    completed({ type: "FileChange", id: "1", changes: { "/home/ada/app/a": { type: "delete" } } }),
    run("2", "make"),
    output("2", "Process running with session ID 42\nOutput:\n"),
    completed({ type: "CommandExecution", id: "2", process_id: "42", command: ["sh", "-c", "make"], exit_code: 2 }),
    completed({ type: "CommandExecution", id: "3", source: "user_shell", command: ["sh", "-c", "id"], exit_code: 0 }),
  ]);
  expect(calls.map(({ callId }) => callId)).toEqual(["1", "2"]);
  expect(results.at(-1)).toMatchObject({ call: calls[1]?.key, reason: "exit 2" });
});

test("an MCP tool of an early release, and a command on Windows, are known for what they are", async () => {
  const { calls } = await readTranscript([
    meta("x", { cwd: "C:\\app" }),
    functionCall("1", "notes__add_note", {}),
    run("2", "dir"),
    completed({ type: "CommandExecution", id: "exec-1", command: ["pwsh.exe", "-NoProfile", "-Command", "ls"] }),
  ]);
  expect(calls.flatMap(({ actions }) => actions)).toEqual([
    { type: "tool", server: "notes", name: "add_note", args: {} },
    { type: "shell", command: "dir", language: "PowerShell" },
    { type: "shell", command: "ls", language: "PowerShell" },
  ]);
});

test("a session has its approval policy and sandbox mode, and a scheduled prompt is not a person's", async () => {
  const { events, skipped } = await readTranscript([
    meta("x"),
    envelope("world_state", {}),
    envelope("turn_context", { approval_policy: "never", sandbox_policy: { type: "read-only" } }),
    userMessage("<heartbeat>\n<instructions>tidy</instructions>\n</heartbeat>"),
  ]);
  expect(events).toMatchObject([{ human: false, session: { details: { permissionMode: "never, read-only" } } }]);
  expect(skipped).toEqual([]);
});
