/** Sessions for a guard that is a new process at every call. */

import { closeSync, openSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { makePrivateFolder, replaceFile } from "../../base/files/mod.ts";
import { sha256 } from "../../base/hash/mod.ts";
import { codeOf } from "../../base/mod.ts";
import { fieldsOf, isFields, parseJson } from "../../runtimes/portable.ts";
import { MOST_SESSIONS, newSession, type Session, type Sessions } from "../session.ts";

const KEPT_MS = 7 * 86_400_000;
/** Far longer than any call takes to judge, so the holder of such a lock was killed. */
const ABANDONED_MS = 5000;
const PAUSE_MS = 4;

function ageOf(path: string): number {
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
      if (ageOf(path) > ABANDONED_MS) rmSync(path, { force: true });
      else Bun.sleepSync(PAUSE_MS);
    }
  }
}

/** Makes room for one more. */
function prune(folder: string): void {
  const newestFirst = readdirSync(folder)
    .map((name) => ({ name, age: ageOf(join(folder, name)) }))
    .filter(({ name, age }) => name.endsWith(".json") || age > KEPT_MS)
    .sort((a, b) => a.age - b.age);
  for (const [index, { name, age }] of newestFirst.entries()) {
    if (index >= MOST_SESSIONS - 1 || age > KEPT_MS) rmSync(join(folder, name), { force: true });
  }
}

function read(path: string): Session {
  const saved = fieldsOf(parseJson(readFileSync(path, "utf8")));
  if (isFields(saved.memory) && isFields(saved.progress) && Array.isArray(saved.judged)) {
    return saved as unknown as Session;
  }
  rmSync(path);
  throw new Error(`Cannot read ${path}: it is damaged, so the session starts afresh`);
}

/** One private file each. Calls that run side by side take turns. */
export function sessionsInFiles(dataDir: string): Sessions {
  const folder = join(dataDir, "guard/sessions");
  // The name comes from outside, so it is never part of a path.
  const pathOf = (name: string): string => join(folder, `${sha256(name, 32)}.json`);
  return {
    update(name, change) {
      const path = pathOf(name);
      makePrivateFolder(folder);
      using _lock = lock(`${path}.lock`);
      const isNew = statSync(path, { throwIfNoEntry: false }) === undefined;
      if (isNew) prune(folder);
      const session = isNew ? newSession() : read(path);
      const result = change(session);
      replaceFile(path, [JSON.stringify(session)]);
      return result;
    },
    end: (name) => rmSync(pathOf(name), { force: true }),
  };
}
