/** Sessions for a guard that is a new process at every call. */

import { closeSync, openSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { makePrivateFolder, replaceFile } from "../../base/files/mod.ts";
import { sha256 } from "../../base/hash/mod.ts";
import { codeOf } from "../../base/mod.ts";
import { fieldsOf, isFields, parseJson } from "../../runtimes/portable.ts";
import { MAX_SESSIONS, newSession, type Session, type SessionStore } from "../session.ts";

const SESSION_TTL_MS = 7 * 86_400_000;
/** Far longer than any call takes to judge, so the holder of such a lock was killed. */
const STALE_LOCK_MS = 5000;
const LOCK_RETRY_MS = 4;

function fileAge(path: string): number {
  const changed = statSync(path, { throwIfNoEntry: false })?.mtimeMs;
  return changed === undefined ? 0 : Math.abs(Date.now() - changed);
}

function lock(path: string): Disposable {
  for (;;) {
    try {
      closeSync(openSync(path, "wx", 0o600));
      return { [Symbol.dispose]: () => rmSync(path, { force: true }) };
    } catch (error) {
      if (codeOf(error) !== "EEXIST") throw error;
      if (fileAge(path) > STALE_LOCK_MS) rmSync(path, { force: true });
      else Bun.sleepSync(LOCK_RETRY_MS);
    }
  }
}

/** Makes room for one more. */
function prune(folder: string): void {
  const newestFirst = readdirSync(folder)
    .map((name) => ({ name, age: fileAge(join(folder, name)) }))
    .filter(({ name, age }) => name.endsWith(".json") || age > SESSION_TTL_MS)
    .sort((a, b) => a.age - b.age);
  for (const [index, { name, age }] of newestFirst.entries()) {
    if (index >= MAX_SESSIONS - 1 || age > SESSION_TTL_MS) rmSync(join(folder, name), { force: true });
  }
}

function readSession(path: string): Session {
  const saved = fieldsOf(parseJson(readFileSync(path, "utf8")));
  if (isFields(saved.memory) && isFields(saved.progress) && Array.isArray(saved.judged)) {
    return saved as unknown as Session;
  }
  rmSync(path);
  throw new Error(`Cannot read ${path}: it is damaged, so the session starts afresh`);
}

/** One private file each. Calls that run side by side take turns. */
export function sessionsInFiles(dataDir: string): SessionStore {
  const folder = join(dataDir, "guard/sessions");
  // The name comes from outside, so it is never part of a path.
  const sessionPath = (name: string): string => join(folder, `${sha256(name, 32)}.json`);
  return {
    update(name, change) {
      const path = sessionPath(name);
      makePrivateFolder(folder);
      using _lock = lock(`${path}.lock`);
      const isNew = statSync(path, { throwIfNoEntry: false }) === undefined;
      if (isNew) prune(folder);
      const session = isNew ? newSession() : readSession(path);
      const result = change(session);
      replaceFile(path, [JSON.stringify(session)]);
      return result;
    },
    end: (name) => rmSync(sessionPath(name), { force: true }),
  };
}
