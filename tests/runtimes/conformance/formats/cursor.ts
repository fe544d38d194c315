import type { Fields } from "../../../../src/base/mod.ts";
import { callBubble, callLine, promptBubble, userLine, writeBubbles, writeTranscript } from "../../cursor-store.ts";
import type { Format, Session, Step } from "../format.ts";

function toLine(step: Step): Fields {
  if (step.kind === "call") return callLine("Shell", { command: step.command });
  if (step.kind === "result") return { type: "turn_ended", status: "success" };
  const { path, content } = step.attachment ?? {};
  const files = `<attached_files>\n<code_selection path="${path}" lines="1-3">\n${content}</code_selection>\n</attached_files>\n`;
  return userLine(step.text, path ? files : "");
}

function toBubbles({ steps, model }: Session): Fields[] {
  return steps.flatMap((step): Fields[] => {
    if (step.kind === "result") return [];
    if (step.kind === "prompt") {
      const selections = step.attachment && [{ uri: { fsPath: step.attachment.path }, text: step.attachment.content }];
      return [promptBubble(step.time, step.text, { modelInfo: { modelName: model }, context: { selections } })];
    }
    const end = steps.find((other) => other.kind === "result" && other.id === step.id);
    const result = end?.kind === "result" && {
      output: end.output,
      exitCodeV2: end.outcome === "failed" ? 1 : 0,
      rejected: end.outcome === "denied",
    };
    return [
      callBubble(step.time, "run_terminal_cmd", { command: step.command }, result ? { result } : { status: "loading" }),
    ];
  });
}

export const formats: Format[] = [
  {
    name: "Cursor, transcript",
    runtime: "cursor",
    storage: "lines",
    lacks: ["results", "project", "model", "version"],
    write: (home, { id, steps }) => writeTranscript(home, id, steps.map(toLine)),
  },
  {
    name: "Cursor, editor's database",
    runtime: "cursor",
    storage: "database",
    lacks: ["project", "version"],
    write: (home, session) => writeBubbles(home, session.id, toBubbles(session)),
  },
];
