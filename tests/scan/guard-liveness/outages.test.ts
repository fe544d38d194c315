import { describe, expect, test } from "bun:test";
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { writeMeta } from "../../../db/mod.ts";
import { inspectGuardLiveness } from "../../../src/app/guard-liveness.ts";
import { checkHealth } from "../../../src/app/health/mod.ts";
import { createRunner } from "../../../src/app/runner/create-runner.ts";
import { buildHeartbeat } from "../../../src/fleet/runner/messages.ts";
import { fleetStatusLines } from "../../../src/interfaces/cli/views/control-views.ts";
import { useCoordinators } from "../../fleet/control/coordinators.ts";
import type { Format } from "../../runtimes/conformance/format.ts";
import { PROMPT, ran, session } from "../../runtimes/conformance/story.ts";
import * as copilot from "../../runtimes/copilot-records.ts";
import { TIME } from "../../runtimes/openclaw-records.ts";
import * as records from "../../runtimes/other-records.ts";
import { scratch } from "../../runtimes/scratch.ts";
import { guardedMachine } from "./machine.ts";

const FOLDER = join(import.meta.dir, "../../runtimes/conformance/formats");
const modules = await Promise.all(readdirSync(FOLDER).map((name) => import(join(FOLDER, name))));
const FORMATS: Format[] = modules.flatMap(({ formats }) => formats);
const CLAUDE = FORMATS.find(({ runtime }) => runtime === "claude-code");
const START = Date.UTC(2026, 2, 1, 9);
const HOUR = 3_600_000;
const newCoordinator = useCoordinators();

/** A session that starts some hours after `START`, and runs a command every two seconds. */
function work(hours: number, count: number) {
  const calls = Array.from({ length: count }, (_, index) => ran(`call_${hours}_${index}`, `echo ${hours} ${index}`));
  const whole = session([PROMPT, ...calls.flat()], `${String(hours + 10).repeat(4)}-7b1e-4d68-9c34-5a2e8d71b6f0`);
  return {
    ...whole,
    steps: whole.steps.map((step, index) => ({ ...step, time: START + hours * HOUR + index * 1000 })),
  };
}

function judgeAll(machine, { id, steps }, { withIds = true } = {}) {
  for (const step of steps.filter(({ kind }) => kind === "call"))
    machine.judge(step.time + 40, { session: id, callId: withIds ? step.id : undefined });
}

const current = [
  ...Map.groupBy(
    FORMATS.filter(({ lacks }) => !lacks?.includes("results")),
    ({ runtime }) => runtime,
  ),
];

describe.each(current.map(([runtime, [format]]) => [runtime, format] as const))("%s", (runtime, format) => {
  test.each([true, false])(
    "a guard that dies in a session is one finding, until it judges again (IDs: %p)",
    async (withIds) => {
      using machine = guardedMachine(runtime, START);
      format.write(machine.home, work(1, 2));
      judgeAll(machine, work(1, 2), { withIds });
      await machine.scan();
      expect([machine.guard().state, machine.findings()]).toEqual(["judging", []]);

      format.write(machine.home, work(1, 3));
      expect(await machine.scan()).toMatchObject({ new_findings: 1 });
      format.write(machine.home, work(5, 2));
      expect(await machine.scan()).toMatchObject({ new_findings: 0 });
      expect(machine.guard()).toMatchObject({ state: "silent", reason: "3 calls ran unjudged" });

      judgeAll(machine, work(6, 1), { withIds });
      expect(machine.guard().state).toBe("judging");
      expect(machine.findings()).toMatchObject([{ runtime, severity: "HIGH", rules: ["guard-not-judging"] }]);
    },
  );

  test("a guard that never ran is noticed, but only in the home where it is installed", async () => {
    using machine = guardedMachine(runtime, START);
    using other = scratch();
    format.write(other, work(1, 2));
    expect(await machine.scan({ paths: [other.path] })).toMatchObject({ tool_calls: 2, new_findings: 0 });
    format.write(machine.home, work(2, 1));
    expect(await machine.scan()).toMatchObject({ new_findings: 1 });
  });
});

test("a session from before the install is expected to have the guard only once it has shown it", async () => {
  using machine = guardedMachine("claude-code", START + HOUR + 1500);
  CLAUDE.write(machine.home, work(0, 2));
  CLAUDE.write(machine.home, work(1, 3));
  await machine.scan();
  expect([machine.guard().state, machine.findings()]).toEqual(["idle", []]);

  const resumed = work(1, 5);
  judgeAll(machine, { ...resumed, steps: resumed.steps.slice(7, 9) });
  CLAUDE.write(machine.home, resumed);
  await machine.scan();
  expect(machine.guard()).toMatchObject({ state: "silent", reason: "1 call ran unjudged" });
});

test("one session without the guard is one outage while others have it, and a later one is another", async () => {
  using machine = guardedMachine("claude-code", START);
  for (const count of [1, 2, 3]) {
    CLAUDE.write(machine.home, work(1, count));
    await machine.scan();
    machine.judge(START + HOUR + count * 2000, { session: "another", callId: `other_${count}` });
  }
  expect(machine.outages()).toHaveLength(1);
  CLAUDE.write(machine.home, work(2, 1));
  await machine.scan();
  expect(machine.outages()).toHaveLength(2);

  writeMeta(machine.store, "analyser_version", 1);
  machine.store.sqlite.run("UPDATE seen SET analyser = 1");
  expect(await machine.scan()).toMatchObject({ new_findings: 0 });
  expect(machine.guard().reason).toBe("1 call ran unjudged");
});

test("calls that need not reach a hook, or have not ended, are no sign", async () => {
  using machine = guardedMachine("codex", Date.parse(TIME) - 1000);
  const rollout = [
    records.meta("01a00000-0000-7000-8000-000000000001"),
    records.envelope("response_item", { type: "web_search_call", status: "completed", action: { query: "bun" } }),
    ...["update_plan", "write_stdin", "made_up"].flatMap((tool) => [
      records.functionCall(tool, tool, {}),
      records.output(tool, "ok"),
    ]),
    records.functionCall("a", "exec_command", { cmd: "ls /" }),
    records.output("a", "exec command rejected by user"),
    records.functionCall("b", "exec_command", {}),
    records.output("b", "failed to parse function arguments"),
    records.functionCall("c", "exec_command", { cmd: "ls" }),
  ];
  machine.home.write(".codex/sessions/rollout-1.jsonl", rollout);
  expect(await machine.scan()).toMatchObject({ tool_calls: 7, new_findings: 0 });
  machine.home.write(".codex/sessions/rollout-1.jsonl", [...rollout, records.output("c", "Exit code: 1\nOutput:\n")]);
  expect(await machine.scan()).toMatchObject({ new_findings: 1 });
});

test("calls whose entries were pruned or deleted are no sign", async () => {
  using machine = guardedMachine("claude-code", START);
  const folder = join(machine.config.dataDir, "guard/judged/claude-code");
  CLAUDE.write(machine.home, work(1, 2));
  judgeAll(machine, work(1, 2));
  for (let file = 0; file < 17; file++) {
    const newest = readdirSync(folder).sort().at(-1);
    machine.data.write(`guard/judged/claude-code/${newest}`, " ".repeat(256 * 1024));
    machine.judge(START + 2 * HOUR + file, { session: "busy" });
  }
  expect(readdirSync(folder)).toHaveLength(16);
  expect(await machine.scan()).toMatchObject({ tool_calls: 2, new_findings: 0 });

  CLAUDE.write(machine.home, work(3, 2));
  judgeAll(machine, work(3, 2));
  rmSync(folder, { recursive: true });
  expect(await machine.scan()).toMatchObject({ tool_calls: 2, new_findings: 0 });
});

test("an outage shows in health and the heartbeat, until the guard is uninstalled", async () => {
  using machine = guardedMachine("claude-code", START);
  const { store, config } = machine;
  const heartbeat = () =>
    buildHeartbeat(createRunner(store, config, { warn() {} }), { sequence: 1, state: "succeeded" });
  CLAUDE.write(machine.home, work(1, 2));
  await machine.scan();
  expect(inspectGuardLiveness(config)).toMatchObject([{ state: "silent", since: "2026-03-01T10:00:01.000Z" }]);
  expect(checkHealth(store, config).state).toBe("warning");
  const control = newCoordinator();
  await control.heartbeat(heartbeat());
  const fleet = await control.status();
  expect(fleet.runners[0].guards).toEqual([{ runtime: "claude-code", state: "silent" }]);
  const view = { screen: { width: 120, color: false }, location: "here", flags: [] };
  expect(fleetStatusLines(fleet, view).join("\n")).toContain("its guard in claude-code is not judging");

  machine.uninstall();
  expect([checkHealth(store, config).state, heartbeat().guards]).toEqual(["ok", undefined]);
  machine.install(START + 2 * HOUR);
  expect(machine.guard().state).toBe("idle");
});

test("a damaged record of installations is a warning, and the next scan makes up for it", async () => {
  using machine = guardedMachine("claude-code", undefined);
  machine.data.write("guard/installed.json", "{");
  CLAUDE.write(machine.home, work(1, 1));
  const warnings = [];
  await machine.scan({ observer: { warn: (message) => warnings.push(message) } });
  expect(warnings).toEqual([expect.stringContaining("installed.json")]);
  expect(checkHealth(machine.store, machine.config).state).toBe("warning");
  machine.install(START);
  expect(await machine.scan()).toMatchObject({ new_findings: 1 });
});

describe("hook errors", () => {
  const OURS = "/opt/bin/secops guard --agent claude-code --mode block";
  const failure = (fields) =>
    records.attached({ type: "hook_non_blocking_error", hookEvent: "PreToolUse", command: OURS, ...fields });
  const refusal = (content) => records.toolResult("t1", { is_error: true, content });
  const system = (content) => ({ ...records.attached({}), type: "system", content });

  test.each([
    ["exit 127: not found", failure({ exitCode: 127, stderr: "not found" })],
    ["timed out", failure({ type: "hook_cancelled", timedOut: true })],
    ["timed out; blocking", refusal(`PreToolUse:Bash hook error: [${OURS}]: timed out; blocking`)],
    ["failed gone", system(`UserPromptSubmit operation blocked by hook:\n[${OURS}]: failed\ngone`)],
    [undefined, failure({ command: "./lint.sh", exitCode: 127 })],
    [undefined, failure({ type: "hook_cancelled" })],
    [undefined, refusal(`PreToolUse:Bash hook error: [${OURS}]: Blocked by secops: a rule`)],
    [undefined, refusal(`Exit code 1\nPreToolUse:Bash hook error: [${OURS}]: failed`)],
  ])("Claude Code, even with no recorded installation: %p", async (error, record) => {
    using machine = guardedMachine("claude-code", undefined);
    machine.home.write(".claude/projects/-app/c1.jsonl", [records.toolUse("t1", { command: "ls" }), record]);
    expect(await machine.scan()).toMatchObject({ tool_calls: 1, skipped: [] });
    expect(machine.outages().map(({ evidence }) => /failed \((.*)\)/.exec(evidence[0].summary)[1])).toEqual(
      error ? [error] : [],
    );
  });

  test.each([
    ["secops.json", "failing", "guard-hook-failed"],
    ["other.json", "silent", "guard-not-judging"],
  ])("Copilot CLI's error from %s and the call that ran are one finding", async (file, state, rule) => {
    using machine = guardedMachine("copilot-cli", Date.parse(TIME) - 1000);
    const error = { message: "HookTimeoutError: timed out", source: `/home/ada/.copilot/hooks/${file}` };
    machine.home.write(`.copilot/session-state/${copilot.SESSION}/events.jsonl`, [
      copilot.start(),
      copilot.event("hook.end", { hookType: "preToolUse", success: false, error }),
      copilot.call("a", "bash", { command: "ls" }),
      copilot.result("a"),
    ]);
    await machine.scan();
    expect([machine.guard().state, machine.findings()]).toMatchObject([state, [{ rules: [rule] }]]);
  });
});
