/**
 * Where the releases before the database kept a session, with a JSON file for each object:
 *
 * - `storage/`: `session/<project>/<session>.json`, `message/<session>/<message>.json`, `part/<message>/<part>.json`
 * - before that, `project/<name>/storage/session/`: `info/<session>.json`, `message/<session>/<message>.json`,
 *   `part/<session>/<message>/<part>.json`, or the same without `<session>`
 */

import { readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { isPresent } from "../shared/stream/presence.ts";
import { isNotFound } from "../shared/stream/read-errors.ts";

/** `session/share/` has files of the same names, which hold the secrets of shared sessions. */
export const SESSION_FILE =
  /\/storage\/session\/(?!share\/)[^/]+\/[^/]+\.json$|\/session\/(?!share\/)[^/]+\/ses_\w+\.json$/;

const TIMED_ID = /^[a-z]{3}_([0-9a-f])[0-9a-f]{11}/;

export interface SessionLayout {
  id: string;
  messages: string;
  partsOf(message: string): string;
}

export function layoutOf(sessionFile: string): SessionLayout {
  const id = basename(sessionFile, ".json");
  const sessions = dirname(dirname(sessionFile));
  const isOldest = basename(dirname(sessionFile)) === "info";
  const root = isOldest ? sessions : dirname(sessions);
  function partsOf(message: string): string {
    const bySession = join(root, "part", id);
    return join(isOldest && isPresent(bySession) ? bySession : join(root, "part"), message);
  }
  return { id, messages: join(root, "message", id), partsOf };
}

/** A number that is higher for a later session. The clock in a session's ID runs backwards. */
export function sessionClock(sessionFile: string): number {
  return -Number.parseInt(/^ses_([0-9a-f]{12})/.exec(basename(sessionFile))?.[1] ?? "0", 16);
}

/**
 * The IDs of the objects in a folder, oldest first. An ID starts with a clock that wraps every 26 months, so if some are
 * from each end of its range, the low ones are the later.
 */
export function listObjects(folder: string): string[] {
  const ids = listNames(folder)
    .flatMap((name) => (name.endsWith(".json") ? name.slice(0, -".json".length) : []))
    .sort();
  const digit = (id = ""): number => Number.parseInt(TIMED_ID.exec(id)?.[1] ?? "", 16);
  if (!(digit(ids.at(-1)) - digit(ids[0]) > 8)) return ids;
  const wrap = ids.findIndex((id) => digit(id) >= 8);
  return [...ids.slice(wrap), ...ids.slice(0, wrap)];
}

function listNames(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch (error) {
    if (isNotFound(error)) return [];
    throw error;
  }
}
