import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { decodeText } from "../../base/files/mod.ts";
import { fieldsOf, LIMITS } from "../../base/mod.ts";
import { stringOf } from "../shared/records/json.ts";
import { parseSessionNames, type SessionNames } from "./session-names.ts";

/** Looks up a session in the `sessions.json` of a folder. */
export type SessionIndex = (folder: string, id: string) => SessionNames | undefined;

/** Each `sessions.json` is read at most once, and only when a transcript beside it has something new. */
export function createSessionIndex(): SessionIndex {
  const folders = new Map<string, Map<string, SessionNames>>();
  return (folder, id) => {
    const sessions = folders.get(folder) ?? readIndex(join(folder, "sessions.json"));
    folders.set(folder, sessions);
    return sessions.get(id);
  };
}

function readIndex(path: string): Map<string, SessionNames> {
  const sessions = new Map<string, SessionNames>();
  for (const [key, value] of Object.entries(fieldsOf(parseIfSmall(path)))) {
    const { sessionId, spawnedBy, parentSessionKey: parentKey } = fieldsOf(value);
    const id = stringOf(sessionId);
    if (id !== undefined) sessions.set(id, parseSessionNames({ key, spawnedBy, parentKey }));
  }
  return sessions;
}

/** The index only adds names to sessions, so a missing or unreadable one is not worth reporting. */
function parseIfSmall(path: string): unknown {
  try {
    const stats = statSync(path);
    if (!stats.isFile() || stats.size > LIMITS.recordBytes) return undefined;
    // JSON5, because a file that was edited by hand may have a comment or a trailing comma.
    return Bun.JSON5.parse(decodeText(readFileSync(path)));
  } catch {
    return undefined;
  }
}
