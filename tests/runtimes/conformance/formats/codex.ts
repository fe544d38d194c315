import type { Entry } from "../../openclaw-records.ts";
import * as codex from "../../other-records.ts";
import type { Format, Session, Step } from "../format.ts";

type Call = Extract<Step, { kind: "call" }>;
type Result = Extract<Step, { kind: "result" }>;

interface Mode {
  name: string;
  call(call: Call): Entry;
  result(result: Result, execution: (id: string) => Entry): Entry[];
}

const BLOCKED = "Command blocked by PreToolUse hook: not now";
const exitCode = ({ outcome }: Result): number => (outcome === "failed" ? 1 : 0);

const MODES: Mode[] = [
  {
    name: "Codex, direct tools",
    call: ({ id, command }) => codex.functionCall(id, "exec_command", { cmd: command }),
    result(result, execution) {
      const { id, outcome, output } = result;
      if (outcome === "denied") return [codex.output(id, BLOCKED)];
      return [execution(id), codex.output(id, `Process exited with code ${exitCode(result)}\nOutput:\n${output}`)];
    },
  },
  {
    name: "Codex, code mode",
    call: ({ id, command }) =>
      codex.customCall(id, "exec", `text((await tools.exec_command({ cmd: ${JSON.stringify(command)} })).output);`),
    result({ id, outcome, output }, execution) {
      if (outcome === "denied") return [codex.scriptOutput(id, "failed", `Script error:\n${BLOCKED}`)];
      return [execution(`exec-${id}`), codex.scriptOutput(id, "completed", output)];
    },
  },
];

function records(mode: Mode, { id, cwd, model, version, steps }: Session, step: Step): Entry[] {
  if (step.kind === "call") return [mode.call(step)];
  if (step.kind === "result") {
    const call = steps.find((other): other is Call => other.kind === "call" && other.id === step.id);
    const item = { type: "CommandExecution", command: ["/bin/bash", "-lc", call?.command], cwd: `file://${cwd}` };
    return mode.result(step, (id) =>
      codex.completed({ ...item, id, aggregated_output: step.output, exit_code: exitCode(step) }),
    );
  }
  const header = step === steps[0] ? [codex.meta(id, { cwd, cli_version: version, history_mode: "paginated" })] : [];
  const { path, content } = step.attachment ?? {};
  const selection = `# Context from my IDE setup:\n\n## Active file: ${path}\n\n## Active selection of the file:\n${content}`;
  const text = step.attachment ? `${selection}\n## My request for Codex:\n${step.text}` : step.text;
  return [...header, codex.envelope("turn_context", { cwd, model }), codex.userMessage(text)];
}

export const formats: Format[] = MODES.map((mode) => ({
  name: mode.name,
  runtime: "codex",
  storage: "lines",
  write: (home, session) =>
    home.write(
      `.codex/sessions/2026/11/02/rollout-2026-11-02T09-00-00-${session.id}.jsonl`,
      session.steps.flatMap((step) =>
        records(mode, session, step).map((record) => ({ ...record, timestamp: new Date(step.time).toISOString() })),
      ),
    ),
}));
