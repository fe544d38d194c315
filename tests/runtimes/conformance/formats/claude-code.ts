import type { Format, Session, Step } from "../format.ts";

const RESULTS = {
  succeeded: (content: string) => ({ content }),
  failed: (output: string) => ({ content: `Exit code 1\n${output}`, is_error: true }),
  denied: () => ({ content: "The user doesn't want to proceed with this tool use.", is_error: true }),
};

function records({ id: sessionId, cwd, model, version }: Session, step: Step) {
  const timestamp = new Date(step.time).toISOString();
  const common = {
    parentUuid: null,
    isSidechain: false,
    uuid: `${step.kind}-${step.id}`,
    timestamp,
    sessionId,
    cwd,
    version,
  };
  if (step.kind === "call") {
    const content = [{ type: "tool_use", id: step.id, name: "Bash", input: { command: step.command } }];
    return [{ ...common, type: "assistant", message: { role: "assistant", model, content } }];
  }
  if (step.kind === "result") {
    const content = [{ type: "tool_result", tool_use_id: step.id, ...RESULTS[step.outcome](step.output) }];
    return [{ ...common, type: "user", message: { role: "user", content } }];
  }
  const prompt = { ...common, type: "user", message: { role: "user", content: step.text } };
  if (!step.attachment) return [prompt];
  const { path, content } = step.attachment;
  const attachment = { type: "file", filename: path, content: { type: "text", file: { filePath: path, content } } };
  return [prompt, { ...common, uuid: `attachment-${step.id}`, type: "attachment", attachment }];
}

export const formats: Format[] = [
  {
    name: "Claude Code",
    runtime: "claude-code",
    storage: "lines",
    write: (home, session) =>
      home.write(
        `.claude/projects/-app/${session.id}.jsonl`,
        session.steps.flatMap((step) => records(session, step)),
      ),
  },
];
