/**
 * Keys for a conversation's events. A transcript has no IDs, and the editor's database may hold the same conversation
 * under other tool names, so a key says what was done and how often that had been done before.
 */
import type { Action } from "../../contracts/mod.ts";
import { shortHash } from "../shared/records/hash.ts";
import type { CallDescription } from "../shared/tools/description.ts";

const MAX_COUNTED = 1024;

/** Saved in a cursor. */
export interface Occurrences {
  total: number;
  /** By fingerprint. */
  counts: Record<string, number>;
}

export function newOccurrences(): Occurrences {
  return { total: 0, counts: {} };
}

/** Forgetting a count would give a later repeat an earlier one's key, so once the table is full, position is used. */
export function nextKey(occurrences: Occurrences, fingerprint: string): string {
  const { counts } = occurrences;
  const isFull = ++occurrences.total > MAX_COUNTED && Object.keys(counts).length >= MAX_COUNTED;
  if (isFull && counts[fingerprint] === undefined) return `${fingerprint}#at${occurrences.total}`;
  counts[fingerprint] = (counts[fingerprint] ?? 0) + 1;
  return `${fingerprint}#${counts[fingerprint]}`;
}

export function hasFingerprint(key: string, fingerprint: string): boolean {
  return key.startsWith(`${fingerprint}#`);
}

export function promptFingerprint(text: string): string {
  return `p:${shortHash(text.trim())}`;
}

export function callFingerprint({ actions }: CallDescription): string {
  return `c:${shortHash(JSON.stringify(actions.map(essence)))}`;
}

/** What both stores record alike. The database has relative paths, and keeps an edit's text in another form. */
function essence(action: Action): unknown {
  if (action.type === "shell") return action.command;
  if (action.type === "search") return [action.type, action.pattern];
  if (action.type === "tool") return [action.name, action.args];
  return "path" in action ? [action.type, action.path.split(/[/\\]/).at(-1)] : action;
}
