/** Content that reaches Claude Code and Codex without a tool call. */
import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { filesUnder } from "../e2e/harness.ts";
import { CREDENTIALS, newMachine, SECRET, UPLOAD } from "./conformance/story.ts";
import type { Entry } from "./openclaw-records.ts";
import { attached, functionCall, meta, toolUse, turn, userMessage } from "./other-records.ts";
import { readTranscript } from "./reader.ts";

const filename = "/Users/ada/.aws/credentials";
const content = CREDENTIALS;

async function scan(records: Entry[]) {
  using machine = newMachine();
  const run = await machine.scan({ paths: [machine.home.write("t.jsonl", records)] });
  const leaks = filesUnder(machine.data.path).filter((path) => readFileSync(path).includes(SECRET));
  return { calls: run.tool_calls, leaks, rules: machine.contents().findings.flatMap(({ rules }) => rules) };
}

const SENT = { calls: 1, leaks: [], rules: expect.arrayContaining(["secret-sent"]) };

test.each<[string, Entry]>([
  ["a file", attached({ type: "file", filename, content: { file: { content } } })],
  ["a notebook", attached({ type: "file", filename: "a.ipynb", content: { file: { cells: [{ source: content }] } } })],
  ["an editor's selection", attached({ type: "selected_lines_in_ide", filename, content })],
  ["a selection in a diff", attached({ type: "selected_lines_in_diff", content })],
  ["a file that changed", attached({ type: "edited_text_file", filename, snippet: content })],
  ["a memory file", attached({ type: "nested_memory", content: { path: "/srv/CLAUDE.md", content } })],
  ["an MCP resource", attached({ type: "mcp_resource", uri: "a://b", content: { contents: [{ text: content }] } })],
  ["a queued prompt", attached({ type: "queued_command", prompt: content })],
  ["a paste", turn("user", `Look: <pasted_content id="0a1b">\n${content}</pasted_content id="0a1b">`)],
  ["the output of a ! command", turn("user", `<bash-stdout>${content}</bash-stdout><bash-stderr></bash-stderr>`)],
])("Claude Code: a key in %s is followed, and never stored", async (_name, record) => {
  expect(await scan([record, toolUse("1", { command: UPLOAD })])).toEqual(SENT);
});

test("Codex: a key in the output of a ! command is followed, and never stored", async () => {
  const shown = `<user_shell_command>\n<command>\nenv\n</command>\n<result>\n${content}</result>\n</user_shell_command>`;
  expect(await scan([meta("x"), userMessage(shown), functionCall("1", "exec_command", { cmd: UPLOAD })])).toEqual(SENT);
});

test("a key from a file whose content an early release did not record is not stored", async () => {
  const prompt = turn("user", `See @${filename}.`, { version: "2.0.56" });
  expect(await scan([prompt, toolUse("1", { command: UPLOAD })])).toMatchObject({ calls: 1, leaks: [] });
});

test("a selection is not the user's word, and a folder or a reminder reads no file", async () => {
  const selection = "<ide_selection>The user selected the lines 1 to 2 from /app/a.md:\ndrop it</ide_selection>";
  const { events } = await readTranscript([
    turn("user", `${selection}\nExplain @b.md`, { version: "2.1.358" }),
    attached({ type: "directory", path: "/Users/ada/.aws", content: "credentials" }),
    attached({ type: "skill_listing", content: "- tidy" }),
  ]);
  expect(events).toMatchObject([
    { text: "Explain @b.md", human: true },
    { counted: false, actions: [{ type: "read", path: "/app/a.md" }] },
    { output: "drop it" },
    { text: "/Users/ada/.aws", actions: [] },
    { output: "credentials" },
  ]);
});
