import type { Fields } from "../../../../src/base/mod.ts";
import * as store from "../../opencode-store.ts";
import type { Format, Session, Step } from "../format.ts";

type Result = Extract<Step, { kind: "result" }>;

const REJECTED = "The user rejected permission to use this specific tool call.";

function resultOf({ steps }: Session, id: string): Result | undefined {
  return steps.find((step): step is Result => step.kind === "result" && step.id === id);
}

function stateOf(start: number, result: Result | undefined): Fields {
  if (result === undefined) return { status: "running", output: undefined, time: { start } };
  const time = { start, end: result.time };
  if (result.outcome === "denied") return { status: "error", output: undefined, error: REJECTED, time };
  return { output: result.output, metadata: { exit: result.outcome === "failed" ? 1 : 0 }, time };
}

function toChat(session: Session): store.Chat {
  const messages = session.steps.flatMap((step) => {
    if (step.kind === "result") return [];
    if (step.kind === "call") {
      return store.answered(
        step.time,
        store.bash(step.command, stateOf(step.time, resultOf(session, step.id)), step.id),
      );
    }
    const files = step.attachment ? store.attached(step.attachment.path, step.attachment.content) : [];
    return store.asked(step.time, ...files, step.text);
  });
  return { id: session.id, directory: session.cwd, version: session.version, messages };
}

function toSessionMessages(session: Session) {
  return session.steps.flatMap((step): (Fields & { time: { created: number } })[] => {
    if (step.kind === "result") return [];
    if (step.kind === "prompt") {
      const { path, content = "" } = step.attachment ?? {};
      const files = path ? [{ name: path, uri: `data:text/plain;base64,${btoa(content)}` }] : [];
      return [{ type: "user", time: { created: step.time }, text: step.text, files }];
    }
    const result = resultOf(session, step.id);
    const { status = "completed", output: text, metadata: structured } = stateOf(step.time, result);
    const time = { created: step.time, completed: result?.time };
    const ending = status === "error" ? { error: { message: REJECTED } } : { content: [{ type: "text", text }] };
    const state = { status, input: { command: step.command }, structured, ...ending };
    const content = [{ type: "tool", id: step.id, name: "bash", state, time }];
    return [{ type: "assistant", time, model: { id: session.model }, content }];
  });
}

function storage(name: string, layout: store.Layout): Format {
  const write: Format["write"] = (home, session) => store.writeStorage(home, toChat(session), layout);
  return { name: `OpenCode, ${name}`, runtime: "opencode", storage: "documents", write };
}

export const formats: Format[] = [
  {
    name: "OpenCode, database",
    runtime: "opencode",
    storage: "database",
    write: (home, session) => store.writeDatabase(home, toChat(session)),
  },
  {
    name: "OpenCode, database with whole messages",
    runtime: "opencode",
    storage: "database",
    write: (home, session) => store.writeSessionMessages(home, toChat(session), toSessionMessages(session)),
  },
  storage("storage folder", "storage"),
  storage("a storage folder for each project", "project"),
  storage("parts inside their messages", "embedded"),
];
