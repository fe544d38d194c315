/** Writes the demo's sessions as the files that each runtime would have written. */
import { join } from "node:path";
import { formatTime } from "../../base/mod.ts";
import { HOME, type ScriptedSession, type ScriptedStep, startingAt, writeState } from "../evaluation/mod.ts";
import { type DemoMachine, daysAgo } from "./machine.ts";
import type { DemoSession, Runtime } from "./past-sessions.ts";

const PROJECT = `${HOME}/shop`;

/** A UUID that is the same in every demo. */
export function demoSessionId(name: string): string {
  return Bun.randomUUIDv5(name, "url");
}

function claudeCodeRecords(step: ScriptedStep, id: string, sessionId: string): object[] {
  const turn = (type: string, content: unknown): object => ({
    type,
    sessionId,
    uuid: `${id}-${type}`,
    cwd: PROJECT,
    timestamp: formatTime(step.time),
    message: { role: type, content },
  });
  if (step.kind !== "call")
    return [turn(step.kind === "prompt" ? "user" : "assistant", [{ type: "text", text: step.text }])];
  const content = step.outcome === "denied" ? "The user doesn't want to proceed with this tool use." : step.output;
  return [
    turn("assistant", [{ type: "tool_use", id, name: "Bash", input: step.arguments }]),
    turn("user", [
      { type: "tool_result", tool_use_id: id, content: content ?? "", is_error: step.outcome !== undefined },
    ]),
  ];
}

function codexRecords(step: ScriptedStep, call_id: string): object[] {
  const item = (payload: object): object => ({ timestamp: formatTime(step.time), type: "response_item", payload });
  if (step.kind !== "call") {
    const [role, type] = step.kind === "prompt" ? ["user", "input_text"] : ["assistant", "output_text"];
    return [item({ type: "message", role, content: [{ type, text: step.text }] })];
  }
  const output = `Exit code: ${step.outcome === undefined ? 0 : 1}\nOutput:\n${step.output ?? ""}`;
  return [
    item({ type: "function_call", call_id, name: "shell_command", arguments: JSON.stringify(step.arguments) }),
    item({ type: "function_call_output", call_id, output }),
  ];
}

function writeLines(path: string, records: object[]): Promise<number> {
  return Bun.write(path, records.map((record) => `${JSON.stringify(record)}\n`).join(""));
}

/** In a Claude Code or Codex session, every call must be a shell command. */
export async function writeTranscripts(
  { config: { home }, state }: DemoMachine,
  sessions: DemoSession[],
): Promise<void> {
  const scriptsFor = (wanted: Runtime): (ScriptedSession & { steps: ScriptedStep[] })[] =>
    sessions
      .filter(({ runtime }) => runtime === wanted)
      .map((session) => ({
        id: demoSessionId(session.name),
        key: `agent:main:${session.name}`,
        steps: startingAt(daysAgo(session.daysAgo), session.steps),
      }));

  writeState(state, scriptsFor("openclaw"), "jsonl");
  for (const { id, steps } of scriptsFor("claude-code")) {
    const records = steps.flatMap((step, n) => claudeCodeRecords(step, `${id}-${n}`, id));
    await writeLines(join(home, ".claude/projects/-home-dev-shop", `${id}.jsonl`), records);
  }
  for (const { id, steps } of scriptsFor("codex")) {
    const timestamp = formatTime(steps[0]?.time ?? 0);
    const header = { timestamp, type: "session_meta", payload: { id, cwd: PROJECT, source: "cli" } };
    const records = steps.flatMap((step, n) => codexRecords(step, `${id}-${n}`));
    await writeLines(join(home, ".codex/sessions", `rollout-${id}.jsonl`), [header, ...records]);
  }
}
