/** Recognises a line that is in a rollout twice. Its time is the same too, so it is no second call. */
import type { Fields } from "../../base/mod.ts";
import { shortHash } from "../shared/records/hash.ts";

const MAX_REMEMBERED_LINES = 128;

/** Saved in the cursor. */
export interface RecentLines {
  hashes: string[];
  latestTime: number;
  /** Whether the last line was a duplicate. */
  inCopy?: boolean;
}

/**
 * A fork writes its parent's history in one burst, so lines that were minutes apart can come out identical. A line is
 * therefore a duplicate only if it is numbered, comes straight after its twin, or is in a stretch that goes back in time.
 */
export function isDuplicate(recent: RecentLines, record: Fields, time: number): boolean {
  const { hashes } = recent;
  const hash = shortHash(JSON.stringify(record));
  const isSuspect = record.ordinal !== undefined || recent.inCopy === true || time < recent.latestTime;
  recent.inCopy = isSuspect ? hashes.includes(hash) : hashes.at(-1) === hash;
  recent.latestTime = Math.max(recent.latestTime, time);
  if (!recent.inCopy && hashes.push(hash) > MAX_REMEMBERED_LINES) hashes.shift();
  return recent.inCopy;
}
