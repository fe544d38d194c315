/** Writes the demo's sessions as the files that each runtime would have written. */
import { join } from "node:path";
import { formatTime } from "../../base/mod.ts";
import { HOME, type ScriptedSession, type ScriptedStep, startingAt, writeState } from "../evaluation/mod.ts";
import { type DemoMachine, daysAgo } from "./machine.ts";
import { ATTACH, type DemoSession, type Runtime } from "./session.ts";

type Script = ScriptedSession & { steps: ScriptedStep[]; cwd: string };

const CLAUDE_CODE = { version: "2.1.0", permissionMode: "acceptEdits" };
const CODEX_TURN = { model: "gpt-5-codex", approval_policy: "never", sandbox_policy: { type: "danger-full-access" } };

/** A UUID that is the same in every demo. */
export function demoSessionId(name: string): string {
  return Bun.randomUUIDv5(name, "url");
}

function claudeCodeRecords(step: ScriptedStep, id: string, { id: sessionId, cwd }: Script): object[] {
  const record = (type: string, rest: object): object => ({
    type,
    sessionId,
    uuid: `${id}-${type}`,
    cwd,
    timestamp: formatTime(step.time),
    ...CLAUDE_CODE,
    ...rest,
  });
  const turn = (role: string, content: unknown): object =>
    record(role, { message: { role, content, ...(role === "assistant" && { model: "claude-sonnet-4-5" }) } });
  if (step.kind !== "call")
    return [turn(step.kind === "prompt" ? "user" : "assistant", [{ type: "text", text: step.text }])];
  if (step.tool === ATTACH) {
    const { path, content } = step.arguments;
    const file = { type: "text", file: { filePath: path, content } };
    return [record("attachment", { attachment: { type: "file", filename: path, content: file } })];
  }
  const content = step.outcome === "denied" ? "The user doesn't want to proceed with this tool use." : step.output;
  return [
    turn("assistant", [
      { type: "tool_use", id, name: step.tool === "exec" ? "Bash" : step.tool, input: step.arguments },
    ]),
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

/** In a Codex session, every call must be a shell command. */
export async function writeTranscripts(
  { config: { home }, state }: DemoMachine,
  sessions: DemoSession[],
): Promise<void> {
  const scriptsFor = (wanted: Runtime): Script[] =>
    sessions
      .filter(({ runtime }) => runtime === wanted)
      .map((session) => ({
        id: demoSessionId(session.name),
        key: `agent:main:${session.name}`,
        cwd: `${HOME}/${session.project ?? "shop"}`,
        steps: startingAt(daysAgo(session.daysAgo), session.steps),
      }));

  writeState(state, scriptsFor("openclaw"), "jsonl");
  for (const script of scriptsFor("claude-code")) {
    const { id, cwd, steps } = script;
    const records = steps.flatMap((step, n) => claudeCodeRecords(step, `${id}-${n}`, script));
    await writeLines(join(home, ".claude/projects", cwd.replaceAll("/", "-"), `${id}.jsonl`), records);
  }
  for (const { id, cwd, steps } of scriptsFor("codex")) {
    const timestamp = formatTime(steps[0]?.time ?? 0);
    const meta = { id, cwd, source: "cli", cli_version: "0.120.0", model_provider: "openai" };
    const header = [
      { timestamp, type: "session_meta", payload: meta },
      { timestamp, type: "turn_context", payload: { cwd, ...CODEX_TURN } },
    ];
    const records = steps.flatMap((step, n) => codexRecords(step, `${id}-${n}`));
    await writeLines(join(home, ".codex/sessions", `rollout-${id}.jsonl`), [...header, ...records]);
  }
}
