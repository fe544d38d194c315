import { expect, test } from "bun:test";
import type { Entry } from "./openclaw-records.ts";
import { completed, customCall, envelope, execution, functionCall, meta, scriptOutput } from "./other-records.ts";
import { readTranscript } from "./reader.ts";

const PAGINATED = meta("x", { history_mode: "paginated" });
const BLOCKED = "Command blocked by PreToolUse hook: no";
const script = (text: string, id = "1"): Entry => customCall(id, "exec", text);
const run = (cmd: string): string => `await tools.exec_command({ cmd: "${cmd}" });`;
const note = (text: string): Entry =>
  completed({
    ...{ type: "McpToolCall", id: "exec-m", server: "my-notes", tool: "add", status: "completed" },
    ...{ arguments: { text }, result: { content: [{ type: "text", text: "stored" }] } },
  });

/** Each counted call, with the outcome that the store would keep. */
async function outcomes(...records: Entry[]): Promise<string[]> {
  const { calls, results } = await readTranscript(records);
  const outcomeOf = (key: string) =>
    results.find(({ call, outcome }) => call === key && outcome !== "unknown")?.outcome;
  return calls.filter(({ counted }) => counted).map(({ key, text }) => `${text}: ${outcomeOf(key) ?? "unknown"}`);
}

test.each([
  ["file:///srv/my%20app/%C3%A9", "/srv/my app/é"],
  ["file:///C:/Users/ada", "C:\\Users\\ada"],
  ["/srv/100%25", "/srv/100%25"],
])("an item's folder %s is %s", async (cwd, expected) => {
  const item = completed({ type: "CommandExecution", id: "exec-1", command: ["sh", "-c", "ls"], cwd });
  const { calls } = await readTranscript([PAGINATED, script("tools.exec_command(next())"), item]);
  expect(calls.at(-1)).toMatchObject({ text: "ls", cwd: expected, callId: "exec-1" });
});

test("a patch that the script built is read from its item", async () => {
  const changes = {
    "/a": { type: "add", content: "x\n*** Delete File: /z\n" },
    "/b": { type: "update", unified_diff: "@@ -1 +1 @@\n-old\n+new\n", move_path: "/c" },
    "/d": { type: "delete", content: "gone" },
  };
  const item = completed({ type: "FileChange", id: "exec-1", changes, status: "completed" });
  const { calls, counted } = await readTranscript([PAGINATED, script("tools.apply_patch(build())"), item]);
  expect(counted).toHaveLength(1);
  expect(calls.flatMap(({ actions }) => actions)).toEqual([
    { type: "write", path: "/a", content: "x\n*** Delete File: /z" },
    { type: "move", from: "/b", to: "/c" },
    {
      type: "write",
      path: "/c",
      content: "new",
      partial: true,
      edits: [["old\n", "new\n"]],
      hunks: [["old\n", "new\n"]],
    },
    { type: "delete", path: "/d" },
  ]);
});

test("a written call and its item are one call, with the item's result and arguments", async () => {
  const text = `tools.apply_patch("*** Delete File: a"); tools.mcp__my_notes__add({ text: "hi", });
    tools.mcp__my_notes__add({ text: r.output })`;
  const patch = { type: "FileChange", id: "exec-1", changes: { "/app/a": { type: "delete" } }, status: "failed" };
  expect(await outcomes(PAGINATED, script(text), completed(patch), note("hi"), note("computed"))).toEqual([
    "a: failed",
    '{"text":"hi"}: succeeded',
    '{"text":"computed"}: succeeded',
  ]);
});

test.each([
  ["a template", `tools.exec_command({ cmd: \`rm \${name}\` })`],
  ["a variable", 'let cmd = "rm"; cmd += " a"; tools.exec_command({ cmd })'],
  ["a computed folder", 'tools.exec_command({ cmd: "rm a", workdir: pick() })'],
])("a command with %s counts once, and is analysed as it ran", async (_name, text) => {
  const item = completed({ type: "CommandExecution", id: "exec-1", command: ["sh", "-c", "rm a"], cwd: "file:///srv" });
  const { calls, counted } = await readTranscript([PAGINATED, script(text), item]);
  expect(counted).toHaveLength(1);
  expect(calls.at(-1)).toMatchObject({ text: "rm a", cwd: "/srv" });
});

test("a refusal is given to the call that has no item", async () => {
  const start = [PAGINATED, script(run("a") + run("b") + run("c")), execution("exec-1", "a")];
  expect(await outcomes(...start, scriptOutput("1", "failed", `Script error:\n${BLOCKED}`))).toEqual([
    "a: succeeded",
    "b: denied",
    "c: failed",
  ]);
  expect(await outcomes(...start, execution("exec-2", "c"), scriptOutput("1", "completed", BLOCKED))).toEqual([
    "a: succeeded",
    "b: denied",
    "c: succeeded",
  ]);
});

test("a refused call that the script built still counts", async () => {
  const refused = scriptOutput("1", "failed", `Script error:\n${BLOCKED}`);
  expect(await outcomes(PAGINATED, script("tools.exec_command(next())"), refused)).toEqual([
    "tools.exec_command(next()): denied",
  ]);
  const mixed = script(`${run("a")} tools.exec_command(next())`);
  expect(await outcomes(PAGINATED, mixed, execution("exec-1", "a"), refused)).toEqual([
    "a: succeeded",
    "A call whose arguments were not recorded: denied",
  ]);
});

test("a command that prints the words of a refusal is not denied", async () => {
  const printed = scriptOutput("1", "completed", BLOCKED);
  expect(await outcomes(PAGINATED, script(run("a")), execution("exec-1", "a"), printed)).toEqual(["a: succeeded"]);
  expect(await outcomes(meta("x"), script(run("a")), printed)).toEqual(["a: unknown"]);
});

test("a command may end after its script has yielded or ended", async () => {
  const computed = "tools.exec_command(next())";
  expect(
    await outcomes(
      ...[PAGINATED, script(run("a")), scriptOutput("1", "completed")],
      ...[script(computed, "2"), scriptOutput("2", "completed")],
      ...[execution("exec-1", "a", 1), execution("exec-2", "b")],
      ...[
        script(run("c"), "3"),
        scriptOutput("3", "running with cell ID 7"),
        functionCall("4", "wait", { cell_id: 7 }),
      ],
      scriptOutput("4", "failed", `Script error:\n${BLOCKED}`),
    ),
  ).toEqual(["a: failed", `${computed}: succeeded`, "c: denied", '{"cell_id":7}: failed']);
});

test.each([
  'await Promise.all(["pwd", "id"].map(async (cmd) => tools.exec_command({ cmd })))',
  'const list = ["pwd", "id"]; for (const c of list) await tools.exec_command({ cmd: c })',
])("a loop's commands are counted with items and without: %s", async (text) => {
  for (const records of [
    [meta("x"), script(text)],
    [PAGINATED, script(text), execution("exec-1", "pwd"), execution("exec-2", "id")],
  ]) {
    const { calls, counted } = await readTranscript(records);
    expect(counted).toHaveLength(2);
    expect(calls.slice(1).map((call) => call.text)).toEqual(["pwd", "id"]);
  }
});

test("without items for commands, a later call's arguments stand for their output", async () => {
  const invocation = { server: "notes", tool: "add", arguments: { text: "the key" } };
  const { calls, results } = await readTranscript([
    meta("x"),
    script(`const r = ${run("cat key")} await tools.mcp__notes__add({ text: r.output });`),
    envelope("event_msg", { type: "mcp_tool_call_end", call_id: "exec-1", invocation, result: { Ok: {} } }),
  ]);
  expect(results).toMatchObject([
    { call: calls[1]?.key, output: "the key" },
    { call: calls[2]?.key, outcome: "succeeded" },
  ]);
});

test.each([{ command: "id" }, { cmd: ["sh", "-c", "id"] }, { code: run("id") }])(
  "exec with the JSON %j is one call of its command",
  async (input) => {
    const { calls, counted } = await readTranscript([
      meta("x"),
      script(JSON.stringify(input)),
      execution("exec-1", "id"),
    ]);
    expect(counted).toHaveLength(1);
    expect(calls.flatMap(({ actions }) => actions)).toEqual([{ type: "shell", command: "id" }]);
  },
);
