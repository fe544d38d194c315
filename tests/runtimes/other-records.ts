import { type Entry, TIME } from "./openclaw-records.ts";

/** A Claude Code `user` or `assistant` record. */
export function turn(type: string, content: unknown, fields: Entry = {}): Entry {
  const message = { role: type, content };
  return { type, sessionId: "c1", cwd: "/Users/ada/app", timestamp: TIME, message, ...fields };
}

export function toolUse(id: string, input: Entry, fields: Entry = {}): Entry {
  return turn("assistant", [{ type: "tool_use", id, name: "Bash", input }], { uuid: `use-${id}`, ...fields });
}

export function toolResult(id: string, block: Entry = {}, fields: Entry = {}): Entry {
  return turn("user", [{ type: "tool_result", tool_use_id: id, content: "ok", ...block }], fields);
}

/** A Claude Code `attachment` record. */
export function attached(attachment: Entry): Entry {
  return { type: "attachment", sessionId: "c1", cwd: "/Users/ada/app", timestamp: TIME, attachment };
}

/** A sub-agent's record as its parent's file mirrors it. */
export function mirrored(agentId: string, { type, message, uuid, timestamp }: Entry): Entry {
  const data = { type: "agent_progress", agentId, message: { type, message, uuid, timestamp } };
  return { type: "progress", sessionId: "c1", cwd: "/Users/ada/app", timestamp: "2026-03-01T10:00:01.000Z", data };
}

/** A Codex record. */
export function envelope(type: string, payload: Entry): Entry {
  return { timestamp: TIME, type, payload };
}

export function meta(id: string, fields: Entry = {}): Entry {
  return envelope("session_meta", { id, cwd: "/home/ada/app", source: "cli", ...fields });
}

export function functionCall(id: string, name: string, args: Entry): Entry {
  return envelope("response_item", { type: "function_call", call_id: id, name, arguments: JSON.stringify(args) });
}

export function customCall(id: string, name: string, input: string): Entry {
  return envelope("response_item", { type: "custom_tool_call", call_id: id, name, input });
}

export function output(id: string, value: unknown): Entry {
  return envelope("response_item", { type: "function_call_output", call_id: id, output: value });
}

export function execution(id: string, command: string, exitCode = 0): Entry {
  const item = { type: "CommandExecution", id, command: ["/bin/bash", "-lc", command], exit_code: exitCode };
  return envelope("event_msg", { type: "item_completed", item });
}

export function completed(item: Entry): Entry {
  return envelope("event_msg", { type: "item_completed", item });
}

/** The output of a Codex script. `status` is `completed`, `failed`, or `running with cell ID 1`. */
export function scriptOutput(id: string, status: string, ...printed: string[]): Entry {
  const texts = [`Script ${status}\nWall time 0.1 seconds\nOutput:\n`, ...printed];
  const output = texts.map((text) => ({ type: "input_text", text }));
  return envelope("response_item", { type: "custom_tool_call_output", call_id: id, output });
}

export function userMessage(text: string): Entry {
  return envelope("response_item", { type: "message", role: "user", content: [{ type: "input_text", text }] });
}
