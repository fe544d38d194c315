/** Keeps sessions in files, for a guard that starts as a new process for every call. */

import {
  closeSync,
  existsSync,
  lstatSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { cannotWrite, makePrivateFolder } from "../../base/files/mod.ts";
import { sha256 } from "../../base/hash/mod.ts";
import { codeOf, DAY_MS, LIMITS, parseJson } from "../../base/mod.ts";
import { isSession, MAX_SESSIONS, newSession, type Session, type SessionStore } from "../session.ts";

export const SESSIONS_FOLDER = "guard/sessions";
const SESSION_TTL_MS = 7 * DAY_MS;
/** Far longer than judging any call takes, so a lock that is this old belongs to a process that was killed. */
const STALE_LOCK_MS = 5000;
const LOCK_RETRY_MS = 4;
/** Well within the hook's timeout, after which some hosts run the call. */
const LOCK_WAIT_MS = 3 * STALE_LOCK_MS;

function fileAge(path: string): number {
  const changed = lstatSync(path, { throwIfNoEntry: false })?.mtimeMs;
  return changed === undefined ? 0 : Math.abs(Date.now() - changed);
}

function lock(path: string): Disposable {
  const deadline = performance.now() + LOCK_WAIT_MS;
  while (performance.now() < deadline) {
    try {
      closeSync(openSync(path, "wx", 0o600));
      return { [Symbol.dispose]: () => rmSync(path, { force: true }) };
    } catch (error) {
      if (codeOf(error) !== "EEXIST") throw error;
      if (fileAge(path) > STALE_LOCK_MS) rmSync(path, { force: true });
      else Bun.sleepSync(LOCK_RETRY_MS);
    }
  }
  throw new Error(`Cannot lock ${path}: another process has kept it for ${LOCK_WAIT_MS / 1000} seconds`);
}

/** Removes expired files, and enough of the oldest sessions to make room for a new one. */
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
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats) {
    prune(dirname(path));
    return newSession();
  }
  // Reading a pipe would wait for ever.
  const saved = stats.isFile() && stats.size <= LIMITS.recordBudget ? parseJson(readFileSync(path, "utf8")) : undefined;
  if (isSession(saved)) return saved;
  rmSync(path);
  throw new Error(`Cannot read ${path}: it is damaged, so the guard has forgotten this session's earlier calls`);
}

/**
 * Quicker than `replaceFile`. The lock makes one temporary name enough, so there are no abandoned files to look for.
 * Nor does it wait for the disk: a power cut ends the agent too, and a damaged session is reported and started again.
 */
function writeSession(path: string, session: Session): void {
  const temporary = `${path}.new`;
  try {
    if (lstatSync(temporary, { throwIfNoEntry: false })) rmSync(temporary);
    writeFileSync(temporary, JSON.stringify(session), { mode: 0o600, flag: "wx" });
    renameSync(temporary, path);
  } catch (cause) {
    rmSync(temporary, { force: true });
    throw cannotWrite(path, cause);
  }
}

/** Each session has one private file, with a lock so that parallel calls take turns. */
export function sessionsInFiles(dataDir: string): SessionStore {
  const folder = join(dataDir, SESSIONS_FOLDER);
  // The session's name is untrusted, so only its hash goes into the path.
  const sessionPath = (name: string): string => join(folder, `${sha256(name, 32)}.json`);
  return {
    update(name, change) {
      const path = sessionPath(name);
      if (!existsSync(path)) makePrivateFolder(folder);
      using _lock = lock(`${path}.lock`);
      const session = readSession(path);
      const result = change(session);
      writeSession(path, session);
      return result;
    },
    end: (name) => rmSync(sessionPath(name), { force: true }),
  };
}
