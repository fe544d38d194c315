import type { Entry } from "../../openclaw-records.ts";
import type { Format, Session, Step } from "../format.ts";

const OUTPUTS = {
  succeeded: (output: string) => output,
  failed: (output: string) => `${output}\n\nCommand exited with code 1`,
  denied: () => "Not on a Friday",
};

const blocks = (text: string) => [{ type: "text", text }];

function message(step: Step, model: string): Entry {
  if (step.kind === "call") {
    const content = [{ type: "toolCall", id: step.id, name: "bash", arguments: { command: step.command } }];
    return { role: "assistant", content, model };
  }
  if (step.kind === "result") {
    const content = blocks(OUTPUTS[step.outcome](step.output));
    return {
      role: "toolResult",
      toolCallId: step.id,
      toolName: "bash",
      content,
      isError: step.outcome !== "succeeded",
    };
  }
  const file = step.attachment && `<file name="${step.attachment.path}">\n${step.attachment.content}\n</file>\n`;
  return { role: "user", content: blocks((file ?? "") + step.text) };
}

/** Version 1 has no `version`, and its entries have no IDs. */
function entries({ id, cwd, model, steps }: Session, version: number): Entry[] {
  const timestamp = ({ time }: Step): string => new Date(time).toISOString();
  return [
    { type: "session", ...(version > 1 && { version }), id, timestamp: timestamp(steps[0]), cwd },
    ...steps.map((step) => ({
      type: "message",
      ...(version > 1 && { id: `${step.kind}-${step.id}`, parentId: null }),
      timestamp: timestamp(step),
      message: { ...message(step, model), timestamp: step.time },
    })),
  ];
}

export const formats = [1, 3].map(
  (version): Format => ({
    name: `pi, version ${version}`,
    runtime: "pi",
    storage: "lines",
    lacks: ["version"],
    write: (home, session) =>
      home.write(
        `.pi/agent/sessions/--home-ada-app--/2026-11-02T09-00-00-000Z_${session.id}.jsonl`,
        entries(session, version),
      ),
  }),
);
