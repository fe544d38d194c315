/** A newer analyser reads every transcript again. An event whose key had changed would be counted and reported twice. */
import { expect, test } from "bun:test";
import { newMachine } from "./conformance/story.ts";
import {
  completed,
  customCall,
  execution,
  functionCall,
  meta,
  scriptOutput,
  toolResult,
  toolUse,
  turn,
  userMessage,
} from "./other-records.ts";
import { readTranscript } from "./reader.ts";

const TRANSCRIPTS = [
  [
    turn("user", '<pasted_content id="0a1b">a</pasted_content id="0a1b">', { uuid: "u1" }),
    turn("user", "<bash-stdout>a</bash-stdout>", { uuid: "u2" }),
    toolUse("1", { command: "ls" }),
  ],
  [
    meta("x"),
    userMessage("<user_shell_command><result>a</result></user_shell_command>"),
    functionCall("1", "notes__add", {}),
    customCall("2", "exec", '{"command":"id"}'),
    scriptOutput("2", "completed"),
    customCall("3", "exec", 'tools.exec_command({cmd: "ls"}); tools.mcp__notes__add({text: r.output})'),
    execution("exec-1", "ls"),
    completed({ type: "McpToolCall", id: "exec-2", server: "notes", tool: "add", arguments: { text: "a" } }),
    scriptOutput("3", "completed"),
    customCall("4", "exec", "for (const cmd of list) tools.exec_command({cmd})"),
    execution("exec-3", "pwd"),
    execution("exec-4", "date"),
    scriptOutput("4", "completed"),
    customCall("5", "exec", "tools.apply_patch(build())"),
    completed({ type: "FileChange", id: "exec-5", changes: { a: { type: "delete" } } }),
  ],
];

/** The keys that release 1.0.0 gave these prompts and calls, and whether it counted each. */
const STORED = new Map([
  ["prompt:u1:ifcfz4rar6dg", false],
  ["prompt:u2:2eosk85u2iel1", false],
  ["/1:yp1vz7rej99i", true],
  ["x/prompt:29tzmkkcx5rh7", false],
  ["x/1:20d53mp68tx2l", true],
  ["x/2:w7y09cr0v666", true],
  ["x/3:3ljgwdt8uqx20", false],
  ["x/3:3ljgwdt8uqx20:0", true],
  ["x/3:3ljgwdt8uqx20:1", true],
  ["x/4:20pufedzdclwv", true],
  ["x/exec-3:1qix8q5iiqn5f", false],
  ["x/exec-4:2ark6r5ecj34f", true],
  ["x/5:2xy1lo3yae4jf", true],
]);

test("Claude Code's and Codex's events keep the keys that stores hold, and no other event is counted", async () => {
  const runs = await Promise.all(TRANSCRIPTS.map(readTranscript));
  const events = runs
    .flatMap((run) => run.events)
    .map((event) => [event.key, event.kind === "call" && event.counted] as const);
  expect(new Map(events.filter(([key, counted]) => counted || STORED.has(key)))).toEqual(STORED);
});

test("a newer analyser corrects a refusal that was stored as a failure, and an edited transcript does not", async () => {
  using machine = newMachine();
  async function outcomesAfter(content: string) {
    const records = [toolUse("1", { command: "ls" }), toolResult("1", { is_error: true, content })];
    await machine.scan({ paths: [machine.home.write("t.jsonl", records)] });
    return machine.contents().calls.map(({ outcome }) => outcome);
  }
  expect(await outcomesAfter("No such file")).toEqual(["failed"]);
  expect(await outcomesAfter("This command requires approval")).toEqual(["failed"]);
  machine.store.sqlite.run("UPDATE seen SET analyser = 1; UPDATE meta SET value = 1 WHERE key = 'analyser_version'");
  expect(await outcomesAfter("This command requires approval")).toEqual(["denied"]);
});
