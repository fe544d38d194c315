/** Writes Cursor's conversations, as its transcripts and its editor's database are described. */
import { Database } from "bun:sqlite";
import type { Fields } from "../../src/base/mod.ts";
import type { Scratch } from "./scratch.ts";

export const TRANSCRIPTS = ".cursor/projects/home-ada-app/agent-transcripts";
export const EDITOR = ".config/Cursor/User/globalStorage/state.vscdb";

export function userLine(query: string, before = ""): Fields {
  return {
    role: "user",
    message: { content: [{ type: "text", text: `${before}<user_query>\n${query}\n</user_query>` }] },
  };
}

export function callLine(name: string, input: unknown): Fields {
  return { role: "assistant", message: { content: [{ type: "tool_use", name, input }] } };
}

export function writeTranscript(home: Scratch, id: string, lines: unknown[]): string {
  return home.write(`${TRANSCRIPTS}/${id}/${id}.jsonl`, lines);
}

export function promptBubble(time: number, text: string, rest: Fields = {}): Fields {
  return { type: 1, createdAt: new Date(time).toISOString(), text, ...rest };
}

export function callBubble(time: number, name: string, params: Fields, { result = {}, ...rest }: Fields = {}): Fields {
  const call = { name, params: JSON.stringify(params), status: "completed", result: JSON.stringify(result), ...rest };
  return { type: 2, createdAt: new Date(time).toISOString(), text: "", toolFormerData: call };
}

export function openEditor(path: string): Database {
  const database = new Database(path);
  database.run("PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF");
  for (const table of ["ItemTable", "cursorDiskKV"]) {
    database.run(`CREATE TABLE IF NOT EXISTS ${table} (key TEXT UNIQUE ON CONFLICT REPLACE, value BLOB)`);
  }
  return database;
}

/** Replaces the bubbles that have changed, and removes those that the conversation no longer has. */
export function writeBubbles(home: Scratch, id: string, bubbles: Fields[]): string {
  using database = openEditor(home.at(EDITOR));
  const rows = bubbles.map((bubble, at) => [
    `bubbleId:${id}:${Bun.hash(`${bubble.createdAt ?? at}`)}`,
    JSON.stringify(bubble),
  ]);
  database.transaction(() => {
    const kept = JSON.stringify(rows.map(([key]) => key));
    database.run("DELETE FROM cursorDiskKV WHERE key LIKE ? AND key NOT IN (SELECT value FROM json_each(?))", [
      `bubbleId:${id}:%`,
      kept,
    ]);
    const isNew = "NOT EXISTS (SELECT 1 FROM cursorDiskKV WHERE key = ?1 AND value = ?2)";
    for (const row of rows) database.run(`INSERT INTO cursorDiskKV SELECT ?1, ?2 WHERE ${isNew}`, row);
  })();
  return home.at(EDITOR);
}
