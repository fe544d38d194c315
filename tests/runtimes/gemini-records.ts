/** Records in the shapes that Gemini CLI and Qwen Code write. */
import { sha256 } from "../../src/base/hash/mod.ts";

export const TIME = "2026-03-01T10:00:00.000Z";
export const PROJECT = "/home/ada/app";

export function header(sessionId = "s1", extra: object = {}) {
  return { sessionId, projectHash: sha256(PROJECT), startTime: TIME, lastUpdated: TIME, ...extra };
}

export function userMessage(id: string, content: unknown) {
  return { id, timestamp: TIME, type: "user", content };
}

export function modelMessage(id: string, ...toolCalls: object[]) {
  return { id, timestamp: TIME, type: "gemini", content: "", model: "model-7", toolCalls };
}

export function response(id: string | undefined, body: object, name = "run_shell_command") {
  return { functionResponse: { id, name, response: body } };
}

/** A call of the shell tool. Without the body of a response, it has not ended. */
export function shellCall(id: string, command: string, body?: object, extra: object = {}) {
  const status = body === undefined ? "scheduled" : "error" in body ? "error" : "success";
  return { id, name: "run_shell_command", args: { command }, status, result: body && [response(id, body)], ...extra };
}

export function chatDocument(head: object, ...messages: object[]): string {
  return JSON.stringify({ ...head, messages }, null, 2);
}

/** A prompt's parts, with a file attached. */
export function withFile(text: string, name: string, content: string): { text: string }[] {
  const file = ["\n--- Content from referenced files ---", `\nContent from ${name}:\n`, content];
  return [text, ...file, "\n--- End of content ---"].map((part) => ({ text: part }));
}

/** What the shell tool gives in Qwen Code, and in earlier releases of Gemini CLI. */
export function fullReport(command: string, output: string, code = 0): string {
  const end = `Error: (none)\nExit Code: ${code}\nSignal: (none)\nProcess Group PGID: (none)`;
  return `Command: ${command}\nDirectory: (root)\nOutput: ${output}\n${end}`;
}

export function shortReport(output: string, code = 0): string {
  const exit = code === 0 ? "" : `\nExit Code: ${code}`;
  return `<untrusted_context>\nOutput: ${output}${exit}\nProcess Group PGID: 41\n</untrusted_context>`;
}

export function qwenRecord(uuid: string, type: string, extra: object) {
  return { uuid, parentUuid: null, sessionId: "q1", timestamp: TIME, type, cwd: PROJECT, version: "0.24.4", ...extra };
}

export function qwenMessage(uuid: string, type: string, parts: object[], extra: object = {}) {
  return qwenRecord(uuid, type, { message: { role: type === "assistant" ? "model" : "user", parts }, ...extra });
}

export function functionCall(id: string | undefined, args: object, name = "run_shell_command") {
  return { functionCall: { id, name, args } };
}

export function qwenTelemetry(uuid: string, command: string, event: object, extra: object = {}) {
  const call = { function_name: "run_shell_command", function_args: { command }, status: "success" };
  const uiEvent = { "event.name": "qwen-code.tool_call", ...call, ...event };
  return qwenRecord(uuid, "system", { subtype: "ui_telemetry", systemPayload: { uiEvent }, ...extra });
}
