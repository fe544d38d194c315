/** Writes OpenCode's sessions in each of the ways that it has stored them. */
import { Database } from "bun:sqlite";
import { rmSync } from "node:fs";
import type { Fields } from "../../src/base/mod.ts";
import type { Scratch } from "./scratch.ts";

export const DATA = ".local/share/opencode";
export const START = Date.UTC(2026, 10, 2, 9);
const CWD = "/home/ada/app";

export interface Message {
  info: Fields & { time: { created: number; completed?: number } };
  parts: Fields[];
}

export interface Chat {
  id: string;
  parent?: string;
  directory?: string;
  version?: string;
  messages: Message[];
}

export const SCHEMA = `
  CREATE TABLE IF NOT EXISTS session (id text PRIMARY KEY, parent_id text, directory text, version text, time_created integer);
  CREATE TABLE IF NOT EXISTS message (id text PRIMARY KEY, session_id text, time_created integer, data text);
  CREATE TABLE IF NOT EXISTS part (id text PRIMARY KEY, message_id text, session_id text, data text);
  CREATE TABLE IF NOT EXISTS session_message
    (id text PRIMARY KEY, session_id text, type text, seq integer, time_created integer, data text);
  CREATE TABLE IF NOT EXISTS credential (id text PRIMARY KEY, value text);
  CREATE INDEX IF NOT EXISTS message_by_session ON message (session_id, time_created, id);
  CREATE INDEX IF NOT EXISTS part_by_message ON part (message_id, id);
  CREATE INDEX IF NOT EXISTS part_by_session ON part (session_id);
  CREATE INDEX IF NOT EXISTS session_message_by_session ON session_message (session_id, seq);`;

/** An ID as OpenCode makes them: 36 bits of the time, a counter, and 14 characters that stand for random ones. */
export function timedId(prefix: string, time: number, { count = 1, salt = "" } = {}): string {
  const clock = (time % 2 ** 36).toString(16).padStart(9, "0") + count.toString(16).padStart(3, "0");
  return `${prefix}_${clock}${Bun.hash(salt).toString(36).padEnd(14, "x")}`;
}

export function asked(created: number, ...parts: (string | Fields)[]): Message {
  return {
    info: { role: "user", time: { created } },
    parts: parts.map((part) => (typeof part === "string" ? { type: "text", text: part } : part)),
  };
}

/** It is complete unless one of its calls is not. */
export function answered(created: number, ...parts: Fields[]): Message {
  const isRunning = parts.some(({ state }) => /^(?:pending|running)$/.test(String((state as Fields)?.status)));
  const time = isRunning ? { created } : { created, completed: created + 1 };
  return {
    info: { role: "assistant", time, modelID: "model-7", path: { cwd: CWD } },
    parts: [{ type: "step-start" }, ...parts],
  };
}

export function toolPart(tool: string, input: Fields, state: Fields = {}, callID = "call_1"): Fields {
  return { type: "tool", tool, callID, state: { status: "completed", input, output: "ok", ...state } };
}

export function bash(command: string, state: Fields = {}, callID = "call_1"): Fields {
  return toolPart("bash", { command }, state, callID);
}

export function attached(path: string, content: string): Fields[] {
  const heading = `Called the Read tool with the following input: ${JSON.stringify({ filePath: path })}`;
  return [
    { type: "text", synthetic: true, text: heading },
    { type: "text", synthetic: true, text: content },
    { type: "file", mime: "text/plain", url: `file://${path}` },
  ];
}

/** Messages and parts with the IDs that they have in this session. */
function identify({ id: salt, messages }: Chat) {
  return messages.map(({ info, parts }) => ({
    id: timedId("msg", info.time.created, { salt }),
    info,
    parts: parts.map((data, count) => ({ id: timedId("prt", info.time.created, { count, salt }), data })),
  }));
}

export function openDatabase(path: string): Database {
  const database = new Database(path);
  database.run("PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF");
  database.run(SCHEMA);
  return database;
}

function saveSession(database: Database, { id, parent, directory = CWD, version = "1.2.3" }: Chat): void {
  database.run("INSERT OR IGNORE INTO session VALUES (?, ?, ?, ?, ?)", [id, parent ?? null, directory, version, START]);
}

/** Updates the rows that are there in place, and removes those that the session no longer has, as a revert does. */
export function saveRows(database: Database, chat: Chat): void {
  const messages = identify(chat);
  const kept = JSON.stringify(messages.flatMap(({ id, parts }) => [id, ...parts.map((part) => part.id)]));
  const upsert = "VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET data = excluded.data";
  database.transaction(() => {
    saveSession(database, chat);
    for (const table of ["message", "part"]) {
      database.run(`DELETE FROM ${table} WHERE session_id = ? AND id NOT IN (SELECT value FROM json_each(?))`, [
        chat.id,
        kept,
      ]);
    }
    for (const { id, info, parts } of messages) {
      database.run(`INSERT INTO message ${upsert}`, [id, chat.id, info.time.created, JSON.stringify(info)]);
      for (const part of parts)
        database.run(`INSERT INTO part ${upsert}`, [part.id, id, chat.id, JSON.stringify(part.data)]);
    }
  })();
}

export function writeDatabase(home: Scratch, chat: Chat, name = `${DATA}/opencode.db`): string {
  using database = openDatabase(home.at(name));
  saveRows(database, chat);
  return home.at(name);
}

/** `rows` are the session's messages in the shape of the second API, each with its `type`. */
export function writeSessionMessages(
  home: Scratch,
  chat: Chat,
  rows: (Fields & Pick<Message["info"], "time">)[],
): string {
  using database = openDatabase(home.at(`${DATA}/opencode.db`));
  database.transaction(() => {
    saveSession(database, chat);
    database.run("DELETE FROM session_message WHERE session_id = ?", [chat.id]);
    for (const [seq, { type, ...data }] of rows.entries()) {
      const id = timedId("msg", data.time.created, { salt: chat.id });
      const values = [id, chat.id, String(type), seq, data.time.created, JSON.stringify(data)];
      database.run("INSERT INTO session_message VALUES (?, ?, ?, ?, ?, ?)", values);
    }
  })();
  return home.at(`${DATA}/opencode.db`);
}

/** `embedded` is the `project` layout as it first was, with each message's parts inside it. */
export type Layout = "storage" | "project" | "embedded";

/** Returns the path of the last file. */
export function writeStorage(home: Scratch, chat: Chat, layout: Layout = "storage"): string {
  const { id: sessionID, parent: parentID, directory = CWD, version = "1.2.3" } = chat;
  const isOldest = layout !== "storage";
  const root = isOldest ? `${DATA}/project/home-ada-app/storage/session` : `${DATA}/storage`;
  const save = (name: string, value: object) => home.write(`${root}/${name}.json`, JSON.stringify(value, null, 2));
  const info = { id: sessionID, parentID, version, ...(!isOldest && { directory }) };
  let last = save(`${isOldest ? "info" : "session/global"}/${sessionID}`, info);
  rmSync(home.at(`${root}/message/${sessionID}`), { recursive: true, force: true });
  for (const { id, info, parts } of identify(chat)) {
    const whole =
      layout === "embedded"
        ? embed(
            info,
            parts.map(({ data }) => data),
          )
        : { sessionID, ...info };
    last = save(`message/${sessionID}/${id}`, { id, ...whole });
    for (const part of layout === "embedded" ? [] : parts) {
      const name = `part/${isOldest ? `${sessionID}/` : ""}${id}/${part.id}`;
      last = save(name, { id: part.id, messageID: id, sessionID, ...part.data });
    }
  }
  return last;
}

function embed({ role, time, ...assistant }: Message["info"], parts: Fields[]): Fields {
  const tool: Fields = {};
  const embedded = parts.map((part) => {
    if (part.type !== "tool") return part;
    const { status, input, output, error, metadata, time } = part.state as Fields;
    tool[String(part.callID)] =
      status === "error" ? { error: true, message: error, time } : { ...(metadata as Fields), time };
    const ending = status === "running" ? { state: "call" } : { state: "result", result: error ?? output };
    return {
      type: "tool-invocation",
      toolInvocation: { toolCallId: part.callID, toolName: part.tool, args: input, ...ending },
    };
  });
  return { role, parts: embedded, metadata: { time, tool, ...(role === "assistant" && { assistant }) } };
}
