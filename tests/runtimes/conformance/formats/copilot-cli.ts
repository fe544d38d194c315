import { exchange, uuid } from "../../copilot-records.ts";
import type { Entry } from "../../openclaw-records.ts";
import type { Format, Session, Step } from "../format.ts";

type Result = Extract<Step, { kind: "result" }>;

const DENIAL = "Permission denied and could not request permission from user";

const isoTime = (time: number): string => new Date(time).toISOString();
const exitCode = ({ outcome }: Result): number => (outcome === "failed" ? 1 : 0);
const oldOutput = (step: Result): string =>
  step.outcome === "denied" ? DENIAL : `${step.output}\n<exited with exit code ${exitCode(step)}>`;

function stepEvents(step: Step, isCurrent: boolean): [string, Entry][] {
  const toolCallId = step.id;
  if (step.kind === "prompt") {
    const { path: filePath, content: text } = step.attachment ?? {};
    const attachments = step.attachment ? [{ type: "selection", filePath, text }] : [];
    return [["user.message", { content: step.text, attachments }]];
  }
  if (step.kind === "call") {
    const args = { command: step.command, description: "Run it" };
    return [
      ["assistant.message", { content: "", toolRequests: [{ toolCallId, name: "bash", arguments: args }] }],
      ["tool.execution_start", { toolCallId, toolName: "bash", arguments: args }],
    ];
  }
  const current = { result: { content: step.output }, shellExecution: { exitCode: exitCode(step) } };
  const ending =
    step.outcome === "denied"
      ? { success: false, error: { message: DENIAL, code: "denied" } }
      : { success: true, ...(isCurrent ? current : { result: { content: oldOutput(step) } }) };
  return [["tool.execution_complete", { toolCallId, ...ending }]];
}

function events({ id: sessionId, cwd, model, version, steps }: Session, isCurrent: boolean): Entry[] {
  const record = (step: Step, [type, data]: [string, Entry]) => {
    return { type, data, id: uuid(sessionId + type + step.id), timestamp: isoTime(step.time), parentId: null };
  };
  const start = { sessionId, copilotVersion: version, selectedModel: model, ...(isCurrent && { context: { cwd } }) };
  return [
    record(steps[0], ["session.start", start]),
    ...steps.flatMap((step) => stepEvents(step, isCurrent).map((each) => record(step, each))),
  ];
}

function wholeDocument({ id: sessionId, model, steps }: Session): string {
  const chatMessages: Entry[] = [];
  const timeline: Entry[] = [];
  for (const step of steps) {
    const common = { id: step.id, timestamp: isoTime(step.time) };
    if (step.kind === "prompt") {
      chatMessages.push({ role: "user", content: `${step.text}\n\n<reminder>\nBe brief.\n</reminder>` });
      timeline.push({ ...common, type: "user", text: step.text });
    } else if (step.kind === "call") {
      const args = { command: step.command };
      chatMessages.push(exchange(step.id, ["bash", args], "")[0]);
      timeline.push({ ...common, type: "tool_call_requested", callId: step.id, name: "bash", arguments: args });
    } else {
      const result = { type: step.outcome === "denied" ? "denied" : "success", log: oldOutput(step) };
      chatMessages.push({ role: "tool", tool_call_id: step.id, content: result.log });
      timeline.push({ ...timeline.pop(), type: "tool_call_completed", result });
    }
  }
  const startTime = isoTime(steps[0].time);
  return JSON.stringify({ sessionId, startTime, chatMessages, timeline, selectedModel: model }, null, 2);
}

export const formats: Format[] = [
  {
    name: "Copilot CLI",
    runtime: "copilot-cli",
    storage: "lines",
    write: (home, session) => home.write(`.copilot/session-state/${session.id}/events.jsonl`, events(session, true)),
  },
  {
    name: "Copilot CLI, a file without a folder",
    runtime: "copilot-cli",
    storage: "lines",
    lacks: ["project"],
    write: (home, session) => home.write(`.copilot/session-state/${session.id}.jsonl`, events(session, false)),
  },
  {
    name: "Copilot CLI, one JSON document",
    runtime: "copilot-cli",
    storage: "documents",
    lacks: ["project", "version", "attachments"],
    write: (home, session) =>
      home.write(
        `.copilot/history-session-state/session_${session.id}_${session.steps[0].time}.json`,
        wholeDocument(session),
      ),
  },
];
