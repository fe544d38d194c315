import { type Entry, TIME } from "./openclaw-records.ts";

export const SESSION = "5d1c7e90-42ab-4c3f-8e61-0b9a7f3d2c54";

/** The same name always gives the same UUID. */
export function uuid(name: string): string {
  const hex = new Bun.CryptoHasher("sha256").update(name).digest("hex");
  return hex.replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, "$1-$2-$3-$4-$5");
}

export function event(type: string, data: Entry, fields: Entry = {}): Entry {
  return { type, data, id: uuid(JSON.stringify([type, data, fields])), timestamp: TIME, parentId: null, ...fields };
}

export function start(sessionId = SESSION, data: Entry = { context: { cwd: "/home/ada/app" } }): Entry {
  return event("session.start", { sessionId, version: 1, producer: "copilot-agent", ...data });
}

export function call(toolCallId: string, toolName: string, args: unknown, data: Entry = {}): Entry {
  return event("tool.execution_start", { toolCallId, toolName, arguments: args, ...data });
}

export function result(toolCallId: string, content = "ok", data: Entry = {}): Entry {
  return event("tool.execution_complete", { toolCallId, success: true, result: { content }, ...data });
}

export function failure(toolCallId: string, message: string, code?: string): Entry {
  return event("tool.execution_complete", { toolCallId, success: false, error: { message, code } });
}

/** A call and its result, as the messages of a whole document. */
export function exchange(id: string, [name, args]: [string, Entry], output: string, content = ""): Entry[] {
  const request = { id, type: "function", function: { name, arguments: JSON.stringify(args) } };
  return [
    { role: "assistant", content, tool_calls: [request] },
    { role: "tool", tool_call_id: id, content: output },
  ];
}

export function history(chatMessages: Entry[], timeline: Entry[] = []): Entry {
  return { sessionId: SESSION, startTime: TIME, chatMessages, timeline };
}
