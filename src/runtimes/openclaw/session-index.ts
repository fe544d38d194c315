import { join } from "node:path";
import { decodeText, readFileWithin } from "../../base/files/mod.ts";
import { JsonShortener } from "../../base/large-json/mod.ts";
import { countStep } from "../../base/memory/mod.ts";
import { fieldsOf, LIMITS, MIB, parseJson } from "../../base/mod.ts";
import { stringOf } from "../shared/records/json.ts";
import { parseSessionNames, type SessionNames } from "./session-names.ts";

const MAX_SESSIONS = 100_000;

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

/** The index only adds names to sessions, so a missing or unreadable one is not worth reporting. */
function readIndex(path: string): Map<string, SessionNames> {
  const sessions = new Map<string, SessionNames>();

  function add(entries: unknown): undefined {
    for (const [key, value] of Object.entries(fieldsOf(entries))) {
      const { sessionId, spawnedBy, parentSessionKey: parentKey } = fieldsOf(value);
      const id = stringOf(sessionId);
      countStep();
      if (id !== undefined && sessions.size < MAX_SESSIONS)
        sessions.set(id, parseSessionNames({ key, spawnedBy, parentKey }));
    }
  }

  try {
    const bytes = readFileWithin(path, { maxMib: LIMITS.recordBytes / MIB });
    // JSON5, because a file that was edited by hand may have a comment or a trailing comma.
    if (bytes.length <= LIMITS.wholeRecordBytes) add(Bun.JSON5.parse(decodeText(bytes)));
    else
      new JsonShortener({ split: { names: [], depth: 0, onItem: (entry) => add(parseJson(`{${entry.bytes}}`)) } }).push(
        bytes,
      );
  } catch {
    // Its sessions are read without their names.
  }
  return sessions;
}
