import { expect, test } from "bun:test";
import type { Outcome } from "../../src/contracts/mod.ts";
import type { Entry } from "./openclaw-records.ts";
import { attached, mirrored, toolResult, toolUse, turn } from "./other-records.ts";
import { readAll, readTranscript } from "./reader.ts";
import { scratch } from "./scratch.ts";

const RANDOM_ID = "toolu_01Xq7Lm2Vb9Rt4Kd8Zs3Wn6P";

test.each([RANDOM_ID, "toolu_1"])("a sub-agent's call %s counts once across its two copies", async (id) => {
  using folder = scratch();
  const own = { isSidechain: true, agentId: "a1" };
  const records = [toolUse(id, { command: "ls" }, own), toolResult(id, {}, own)];
  folder.write(
    "c1.jsonl",
    records.map((record) => mirrored("a1", record)),
  );
  folder.write("c1/subagents/agent-a1.jsonl", records);
  folder.write("c1/subagents/journal.jsonl", [toolUse("j", { command: "not a transcript" })]);
  const { events, batches } = await readAll(folder.path);
  const [mirror, original] = batches.map((batch) => batch.events.map((event) => ({ ...event, locator: "" })));
  expect(mirror).toEqual(original ?? []);
  expect(events).toMatchObject([{ session: { id: "c1", thread: "a1" }, home: "/Users/ada" }, { kind: "result" }]);
});

test("the oldest sub-agents, which have no ID, still get a thread of their own", async () => {
  const { calls } = await readTranscript([toolUse("1", {}), toolUse("2", {}, { isSidechain: true })]);
  expect(calls.map((call) => call.session.thread)).toEqual(["", "sidechain"]);
});

test.each([
  [RANDOM_ID, 1],
  ["toolu_1", 2],
  ["toolu_000000000000000000000001", 2],
])("the call %s in two sessions counts %d times", async (id, count) => {
  using folder = scratch();
  for (const sessionId of ["c1", "c2"])
    folder.write(`${sessionId}.jsonl`, [toolUse(id, { command: "ls" }, { sessionId })]);
  expect((await readAll(folder.path)).counted).toHaveLength(count);
});

test("a reused ID hides no call, and a repeated record adds none", async () => {
  const [first, second] = ["u1", "u2"].map((uuid) => toolUse("1", { command: "ls" }, { uuid }));
  const others = ["a", "b"].map((command) => toolUse(RANDOM_ID, { command }));
  expect((await readTranscript([first, first, second, ...others])).counted).toEqual(["ls", "ls", "a", "b"]);
});

test.each<[string, boolean, Entry, Outcome]>([
  ["Exit code 1 is only text here", false, {}, "succeeded"],
  ["", false, { backgroundTaskId: "b1" }, "unknown"],
  ["", false, { interrupted: true }, "failed"],
  ["Exit code 127\nnot found", true, {}, "failed"],
  ["The user doesn't want to proceed with this tool use.", true, {}, "denied"],
  ["Permission for this action was denied", true, {}, "denied"],
  ["<tool_use_error>Blocked: no</tool_use_error>", true, {}, "denied"],
  ["This command requires approval", true, {}, "denied"],
  ["Command contains backticks (`) for command substitution", true, {}, "denied"],
  ["Bash operation blocked by hook:\n- [check]: no", true, {}, "denied"],
  ["rm in '/srv' was blocked. For security, Claude Code may only remove files in '/app'.", true, {}, "denied"],
  ["Exit code 1\nThis command requires approval", true, {}, "failed"],
  ["cat: a: Permission denied", true, {}, "failed"],
  ["<tool_use_error>Cancelled: a parallel call failed</tool_use_error>", true, {}, "failed"],
])("the result %j with is_error %p and %j is %s", async (content, is_error, toolUseResult, outcome) => {
  const { results } = await readTranscript([
    toolUse("1", {}),
    toolResult("1", { content, is_error }, { toolUseResult }),
  ]);
  expect(results).toMatchObject([{ outcome }]);
});

test("what the person types is a prompt, bookkeeping is quiet, and an unknown record is reported", async () => {
  const { events, skipped } = await readTranscript([
    { type: "file-history-snapshot" },
    turn("user", "<bash-input>ls</bash-input>"),
    turn("user", "<bash-stdout>a</bash-stdout>"),
    turn("user", "skill text", { isMeta: true }),
    { type: "hologram", sessionId: "c1" },
  ]);
  expect(events.flatMap((event) => (event.kind === "prompt" ? event.human : []))).toEqual([true, false, false]);
  expect(skipped).toMatchObject([
    { locator: expect.stringMatching(/:5$/), unknown: { type: "hologram", holdsCall: false } },
  ]);
});

test.each<[Entry, Outcome]>([
  [{ toolDenialKind: "automode-blocked" }, "denied"],
  [{ permissionDecision: { decision: "reject" } }, "denied"],
  [{ permissionDecision: { decision: "accept" } }, "failed"],
  [{ toolDenialKind: "interrupted" }, "failed"],
])("an error in a record with %j is %s, whatever its words", async (fields, outcome) => {
  const { results } = await readTranscript([toolUse("1", {}), toolResult("1", { is_error: true }, fields)]);
  expect(results).toMatchObject([{ outcome }]);
});

test("a record that repeats a call is neither a call nor a skip", async () => {
  const repeat = { type: "call-started", sessionId: "c1", toolUseId: "1", name: "Bash", input: { command: "ls" } };
  const run = await readTranscript([repeat, toolUse("1", { command: "ls" }), { type: "api-request" }]);
  expect(run).toMatchObject({ calls: [{ callId: "1" }], skipped: [] });
});

test.each<[string, Entry, Entry[]]>([
  ["CronCreate", { cron: "0 * * * *", prompt: "tidy" }, [{ type: "schedule", name: "0 * * * *", text: "tidy" }]],
  ["ScheduleWakeup", { delaySeconds: 60, prompt: "tidy" }, [{ type: "schedule", text: "tidy" }]],
  ["ScheduleWakeup", { stop: true }, []],
  [
    "RemoteTrigger",
    { action: "create", body: { name: "nightly", events: [{ message: { content: "tidy" } }] } },
    [{ type: "schedule", name: "nightly", text: "tidy" }],
  ],
  ["RemoteTrigger", { action: "list" }, []],
  ["PowerShell", { command: "dir" }, [{ type: "shell", command: "dir", language: "PowerShell" }]],
  ["Artifact", { file_path: "a.html" }, [{ type: "message", files: ["a.html"] }]],
])("%s with %j is modelled", async (name, input, actions) => {
  const { calls } = await readTranscript([turn("assistant", [{ type: "tool_use", id: "1", name, input }])]);
  expect(calls).toMatchObject([{ actions }]);
});

test.each<[Entry, boolean]>([
  [turn("user", "tidy", { origin: { kind: "human" } }), true],
  [turn("user", "tidy", { turnOrigin: "scheduled" }), false],
  [turn("user", "tidy", { scheduledTaskId: "j1" }), false],
  [turn("user", "tidy", { origin: { kind: "channel" } }), false],
  [attached({ type: "queued_command", prompt: [{ type: "text", text: "tidy" }], commandMode: "prompt" }), true],
  [attached({ type: "queued_command", prompt: "tidy", commandMode: "task-notification" }), false],
  [attached({ type: "queued_command", prompt: "tidy", isMeta: true }), false],
  [attached({ type: "teammate_mailbox", messages: [{ from: "a", text: "tidy" }] }), false],
])("only a prompt that a person sent is theirs (%#)", async (record, human) => {
  expect((await readTranscript([record])).events).toMatchObject([{ kind: "prompt", text: "tidy", human }]);
});
