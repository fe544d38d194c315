import { expect, test } from "bun:test";
import { appendFileSync } from "node:fs";
import * as fc from "fast-check";
import type { AgentEvent, Skip } from "../../src/contracts/mod.ts";
import { AGENT_DATABASE, agentDatabase, appendRows } from "./openclaw-database.ts";
import { call, configWrite, type Entry, header, nested, prompt, result } from "./openclaw-records.ts";
import {
  attached,
  completed,
  customCall,
  envelope,
  execution,
  functionCall,
  meta,
  mirrored,
  output,
  scriptOutput,
  toolResult,
  toolUse,
  turn,
} from "./other-records.ts";
import { type Run, readAll, reader, readTranscript } from "./reader.ts";
import { scratch } from "./scratch.ts";

const SEEDED = { seed: 20260301, numRuns: 150 };

/** The records that a runtime might write about one call ID and command. */
const FORMATS: [name: string, first: Entry, records: (id: string, command: string) => Entry[]][] = [
  [
    "OpenClaw",
    header(),
    (id, command) => [
      prompt(id, command),
      call(id, "exec", { command }),
      call(id, "exec", { code: command }),
      call(id, "tool_call", { id: "exec", args: { command } }),
      call(id, "process", { action: "poll", sessionId: "p" }),
      nested(`n${id}`, id, { toolName: "exec", input: { command } }),
      result(id, command, { details: { status: "running", sessionId: "p", cwd: `/home/u${id}` } }),
      result(id, command.repeat(300), { details: { status: "completed", exitCode: 1 } }),
      { ...prompt(id, command), timestamp: undefined },
      { type: "compaction", timestamp: `2026-03-0${id}T12:00:00Z` },
      header(`s${id}`),
    ],
  ],
  [
    "Claude Code",
    turn("user", "hello"),
    (id, command) => [
      turn("user", command, { cwd: `/home/u${id}` }),
      toolUse(id, { command }, { uuid: undefined, cwd: undefined, sessionId: undefined }),
      toolResult(id),
      attached({ type: "file", filename: "a", content: { file: { content: command } } }),
      attached({ type: "mcp_resource", server: "a", uri: "b", content: { contents: [{ text: command }] } }),
      mirrored("a1", toolUse(id, { command })),
      mirrored("a1", toolResult(id)),
    ],
  ],
  [
    "Codex",
    meta("x"),
    (id, cmd) => [
      functionCall(id, "exec_command", { cmd }),
      functionCall(id, "write_stdin", { session_id: 7 }),
      customCall(id, "exec", `tools.exec_command({cmd: "${cmd}"})`),
      customCall(id, "exec", "tools.exec_command(next())"),
      execution(`e${id}`, cmd),
      execution(`exec-${id}`, cmd),
      customCall(
        id,
        "exec",
        `for (const cmd of ["${cmd}"]) tools.exec_command({cmd}); tools.mcp__a__b({text: next()})`,
      ),
      completed({ type: "McpToolCall", id: "exec-m", server: "a", tool: "b", arguments: { text: cmd }, result: {} }),
      completed({ type: "FileChange", id: "exec-f", changes: { a: { type: "update", unified_diff: "+a" } } }),
      scriptOutput(id, "running with cell ID 1"),
      functionCall(id, "wait", { cell_id: "1" }),
      scriptOutput(id, "failed", "Script error:\nCommand blocked by PreToolUse hook: no"),
      output(id, "Process running with session ID 7\nOutput:\n"),
      output(id, "Process exited with code 0\nOutput:\n"),
      envelope("turn_context", { cwd: `/srv/${id}` }),
      meta(id),
    ],
  ],
  ["audit", configWrite([]), (id, command) => [configWrite(["config", "set", id, command], { changedPaths: ["a"] })]],
];

function arbitraryRecord(records: (id: string, command: string) => Entry[]): fc.Arbitrary<Entry> {
  return fc
    .tuple(fc.constantFrom("1", "2"), fc.constantFrom("ls", "echo é😀"))
    .chain(([id, command]) => fc.constantFrom(...records(id, command)));
}

/** The events before duplicates are dropped, so that a record that was read twice shows up. */
function yielded(runs: Run[]): { events: AgentEvent[]; skipped: Skip[] } {
  const batches = runs.flatMap((run) => run.batches);
  return { events: batches.flatMap((batch) => batch.events), skipped: batches.flatMap((batch) => batch.skipped) };
}

test.each(FORMATS)("any split of a %s file into runs yields what one run does", async (_name, first, records) => {
  const whole = fc.tuple(
    arbitraryRecord(records),
    fc.constantFrom("\n", "\n", "\r\n", "\n\n", "", "\nundefined\n", "x\n"),
  );
  const lines = fc.array(
    whole.map(([record, end]) => JSON.stringify(record) + end),
    { maxLength: 30, size: "max" },
  );
  const cuts = fc.array(fc.record({ place: fc.nat(), atRecordEnd: fc.boolean() }), { maxLength: 10 });
  const property = fc.asyncProperty(lines, cuts, async (texts, places) => {
    using folder = scratch();
    const bytes = Buffer.from(`${JSON.stringify(first)}\n${texts.join("")}\n`);
    const offsets = places.map(({ place, atRecordEnd }) =>
      atRecordEnd ? bytes.indexOf("\n", place % bytes.length) : place % bytes.length,
    );
    const path = folder.write("t.jsonl", "");
    const scan = reader(path);
    const runs: Run[] = [];
    let written = 0;
    for (const offset of [...new Set([...offsets, bytes.length])].sort((a, b) => a - b)) {
      appendFileSync(path, bytes.subarray(written, offset));
      written = offset;
      runs.push(await scan.run());
    }
    expect(yielded(runs)).toEqual(yielded([await readAll(path)]));
  });
  await fc.assert(property, SEEDED);
});

test.each(FORMATS.slice(0, 1))(
  "any split of %s's rows into runs yields what one run does",
  async (_name, first, records) => {
    const groups = fc.array(fc.array(arbitraryRecord(records), { maxLength: 6 }), { maxLength: 6 });
    const property = fc.asyncProperty(groups, async (writes) => {
      using folder = scratch();
      using runtime = agentDatabase(folder.at(AGENT_DATABASE));
      const scan = reader(folder.path);
      const runs: Run[] = [];
      for (const entries of [[first], ...writes]) {
        appendRows(runtime, "s1", entries);
        runs.push(await scan.run());
      }
      expect(yielded(runs)).toEqual(yielded([await readAll(folder.path)]));
    });
    await fc.assert(property, { ...SEEDED, numRuns: 40 });
  },
);

/** Every copy of a value that has one of its parts replaced. */
function damaged(value: unknown, junk: unknown): unknown[] {
  if (typeof value !== "object" || value === null) return [junk];
  const copies = Object.entries(value).flatMap(([name, part]) =>
    damaged(part, junk).map((bad) => Object.assign(structuredClone(value), { [name]: bad })),
  );
  return [junk, ...copies];
}

test.each(FORMATS)("a wrong type anywhere in a %s record costs no other record", async (_name, first, records) => {
  const junk = [null, 7, "", "text", true, [], [null], { toString: 1 }];
  const lines = junk.flatMap((value) => [first, ...records("1", "ls")].flatMap((record) => damaged(record, value)));
  const { events, skipped } = await readTranscript([first, ...lines, null]);
  expect(skipped.at(-1)?.locator).toEndWith(`:${lines.length + 2}`);
  expect(events.every((event) => Number.isFinite(event.time) && typeof event.key === "string")).toBe(true);
});
