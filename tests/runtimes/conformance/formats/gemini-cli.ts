import { sha256 } from "../../../../src/base/hash/mod.ts";
import * as gemini from "../../gemini-records.ts";
import type { Format, Session, Step } from "../format.ts";

function headerOf({ id, cwd, steps }: Session) {
  const startTime = new Date(steps[0].time).toISOString();
  return gemini.header(id, { projectHash: sha256(cwd), startTime, lastUpdated: startTime });
}

/** The message that a step adds, or writes again. `joined` gives the forms of the earliest releases. */
function messageOf({ steps, model }: Session, step: Step, joined: boolean) {
  const timestamp = new Date(step.time).toISOString();
  if (step.kind === "prompt") {
    const { text, attachment } = step;
    const parts = attachment ? gemini.withFile(text, `@${attachment.path}`, attachment.content) : [{ text }];
    return { ...gemini.userMessage(step.id, joined ? parts.map((part) => part.text).join("") : parts), timestamp };
  }
  const call = steps.find((other) => other.kind === "call" && other.id === step.id);
  const command = call?.kind === "call" ? call.command : "";
  const body = step.kind === "result" ? bodyOf(step, command, joined) : undefined;
  const message = gemini.modelMessage(`m-${step.id}`, gemini.shellCall(step.id, command, body));
  return { ...message, model, timestamp: new Date(call?.time ?? 0).toISOString() };
}

function bodyOf({ outcome, output }: Extract<Step, { kind: "result" }>, command: string, joined: boolean): object {
  if (outcome === "denied") return { error: "Tool execution blocked: not now" };
  const code = outcome === "failed" ? 1 : 0;
  return { output: joined ? gemini.fullReport(command, output, code) : gemini.shortReport(output, code) };
}

/** The earlier layout, which Qwen Code had too. */
export function documentFormat(folder: string, modelType: string): Format["write"] {
  return (home, session) => {
    const written = session.steps.map((step) => messageOf(session, step, true));
    const latest = [...new Map(written.map((message) => [message.id, message])).values()];
    const messages = latest.map((message) => (message.type === "user" ? message : { ...message, type: modelType }));
    home.write(`${folder}/trustedFolders.json`, JSON.stringify({ [session.cwd]: "TRUST_FOLDER" }));
    const name = `${folder}/tmp/${sha256(session.cwd)}/chats/session-2026-11-02T09-00-${session.id.slice(0, 8)}.json`;
    return home.write(name, gemini.chatDocument(headerOf(session), ...messages));
  };
}

export const formats: Format[] = [
  {
    name: "Gemini CLI",
    runtime: "gemini-cli",
    storage: "lines",
    lacks: ["version"],
    write(home, session) {
      home.write(".gemini/tmp/app/.project_root", session.cwd);
      const messages = session.steps.map((step) => messageOf(session, step, false));
      const name = `.gemini/tmp/app/chats/session-2026-11-02T09-00-${session.id.slice(0, 8)}.jsonl`;
      return home.write(name, [headerOf(session), ...messages]);
    },
  },
  {
    name: "Gemini CLI, one JSON document",
    runtime: "gemini-cli",
    storage: "documents",
    lacks: ["version"],
    write: documentFormat(".gemini", "gemini"),
  },
];
