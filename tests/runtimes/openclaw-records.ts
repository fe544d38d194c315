export type Entry = Record<string, unknown>;

export const TIME = "2026-03-01T10:00:00.000Z";
export const WORKSPACE = "/home/ada/.openclaw/workspace";
export const SESSIONS = "agents/main/sessions";

export function header(id = "s1", cwd = WORKSPACE): Entry {
  return { type: "session", version: 3, id, timestamp: TIME, cwd };
}

export function message(id: string, fields: Entry): Entry {
  return { type: "message", id, parentId: null, timestamp: TIME, message: fields };
}

export function prompt(id: string, content: unknown, fields: Entry = {}): Entry {
  return message(id, { role: "user", content, ...fields });
}

export function call(id: string, name: string, args: unknown): Entry {
  return message(`c-${id}`, { role: "assistant", content: [{ type: "toolCall", id, name, arguments: args }] });
}

export function result(id: string, text = "ok", fields: Entry = {}): Entry {
  const content = [{ type: "text", text }];
  return message(`r-${id}`, { role: "toolResult", toolCallId: id, content, isError: false, ...fields });
}

export function nested(id: string, parent: string, inner: { toolName: string; input: Entry }): Entry {
  const details = { parentToolCallId: parent, toolCallId: id, ...inner, result: { content: "inner" }, isError: false };
  return message(`n-${id}`, { role: "custom", customType: "openclaw.nested-tool.v1", details });
}

/** A call and its result for each command. The same command always makes the same entries. */
export function commands(...lines: string[]): Entry[] {
  return lines.flatMap((command) => {
    const id = Bun.hash(command).toString(16);
    return [call(id, "exec", { command }), result(id, "ok", { details: { status: "completed", exitCode: 0 } })];
  });
}

export function numbered(count: number): string[] {
  return Array.from({ length: count }, (_, index) => `echo ${index}`);
}

export function configWrite(words: string[], fields: Entry = {}): Entry {
  const argv = ["/usr/bin/node", "/usr/bin/openclaw", ...words];
  return { ts: TIME, event: "config.write", pid: 7, argv, nextHash: words.join(), result: "rename", ...fields };
}
