import * as qwen from "../../gemini-records.ts";
import type { Format, Session, Step } from "../format.ts";
import { documentFormat } from "./gemini-cli.ts";

function record({ id: sessionId, cwd, model, version }: Session, step: Step) {
  const uuid = `${step.kind}-${step.id}`;
  const common = { sessionId, cwd, version, timestamp: new Date(step.time).toISOString() };
  if (step.kind === "call") {
    const parts = [qwen.functionCall(step.id, { command: step.command })];
    return qwen.qwenMessage(uuid, "assistant", parts, { ...common, model });
  }
  if (step.kind === "prompt") {
    const { text, attachment } = step;
    const parts = attachment ? qwen.withFile(text, attachment.path, attachment.content) : [{ text }];
    return qwen.qwenMessage(uuid, "user", parts, common);
  }
  const { id, outcome, output } = step;
  const [body, summary] = {
    succeeded: [{ output: qwen.fullReport("…", output) }, { status: "success" }],
    failed: [{ error: qwen.fullReport("…", output, 1) }, { status: "error" }],
    denied: [{ error: "Not now" }, { status: "error", errorType: "execution_denied" }],
  }[outcome];
  const toolCallResult = { callId: id, ...summary };
  return qwen.qwenMessage(uuid, "tool_result", [qwen.response(id, body)], { ...common, toolCallResult });
}

export const formats: Format[] = [
  {
    name: "Qwen Code",
    runtime: "qwen-code",
    storage: "lines",
    write: (home, session) =>
      home.write(
        `.qwen/projects/-home-ada-app/chats/${session.id}.jsonl`,
        session.steps.map((step) => record(session, step)),
      ),
  },
  {
    name: "Qwen Code, one JSON document",
    runtime: "qwen-code",
    storage: "documents",
    lacks: ["version"],
    write: documentFormat(".qwen", "qwen"),
  },
];
