import { readNumber, type Store, writeMeta } from "../../../db/mod.ts";
import type { SeverityBreakdown } from "../../contracts/mod.ts";
import { emptyBreakdown } from "../../findings/mod.ts";
import { keepInstalls } from "./installs.ts";

const SESSIONS_AT_ONCE = 100;

export interface MatchOptions {
  /** The scan that is to count what is found. */
  run?: number;
  /** Awaited between transactions. If it throws, the next call resumes the work. */
  pause?(): Promise<void> | undefined;
}

/** What one call did. */
export interface Matched {
  /** Those that were reopened count too. */
  opened: number;
  closed: number;
  /** Of the opened ones. */
  severity_breakdown: SeverityBreakdown;
}

/**
 * Brings the findings about packages up to date with whatever has changed. Each step is one short transaction that
 * moves its own cursor, so it can be killed or run twice at once. Follow it with `writeReport` and `keepUp`.
 */
export async function matchPackages(store: Store, { pause }: MatchOptions = {}): Promise<Matched> {
  const matched: Matched = { opened: 0, closed: 0, severity_breakdown: emptyBreakdown() };
  while (store.write(() => readInstalls(store))) await pause?.();
  return matched;
}

function readInstalls(store: Store): boolean {
  const sessions = store.sqlite
    .query<{ id: number; revision: number }, [number]>(
      `SELECT id, revision FROM sessions WHERE revision > ? ORDER BY revision LIMIT ${SESSIONS_AT_ONCE}`,
    )
    .all(readNumber(store, "installs_revision"));
  const last = sessions.at(-1);
  if (!last) return false;
  keepInstalls(
    store,
    sessions.map(({ id }) => id),
  );
  writeMeta(store, "installs_revision", last.revision);
  return true;
}
