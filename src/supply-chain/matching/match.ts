import { gt } from "drizzle-orm";
import { readNumber, type Store, tables, writeMeta, writeWhenFree } from "../../../db/mod.ts";
import type { SeverityBreakdown } from "../../contracts/mod.ts";
import { emptyBreakdown } from "../../findings/mod.ts";
import { rateStoredAdvisories, respellStoredPackages } from "../advisories/mod.ts";
import { countNewCalls, recordServers } from "../servers/mod.ts";
import { saveInstalls } from "./installs.ts";
import { queueChangedPackages, queuePackage, takeQueued } from "./queue.ts";
import { reconcile } from "./reconcile.ts";

const SESSIONS_PER_BATCH = 100;
const LOCK_TIMEOUT_MS = 15_000;

export interface MatchOptions {
  /** The ID of the scan whose summary should count the new findings. */
  run?: number;
  /** Awaited between transactions. If it throws, the next call resumes the work. */
  pause?(): unknown;
  /** Called in the last transaction, with the revision at which the previous matching ended. */
  onCaughtUp?(store: Store, sinceRevision: number): void;
}

/** What one call did. */
export interface MatchResult {
  /** Includes the findings that were reopened. */
  opened: number;
  closed: number;
  /** The opened findings, by severity. */
  severity_breakdown: SeverityBreakdown;
}

/**
 * Brings the findings about packages up to date with whatever has changed. Each step is one short transaction that also
 * moves its cursor, so the process can safely be killed, and two can run at once.
 */
export async function matchPackages(store: Store, options: MatchOptions = {}): Promise<MatchResult> {
  const matched: MatchResult = { opened: 0, closed: 0, severity_breakdown: emptyBreakdown() };
  const step = (): boolean => matchNext(store, matched, options);
  while (await writeWhenFree(store, step, { lockTimeoutMs: LOCK_TIMEOUT_MS })) await options.pause?.();
  return matched;
}

/**
 * Matches the next packages in the queue, and refills the queue when it is empty. Returns false once there is nothing
 * left to do.
 */
function matchNext(store: Store, matched: MatchResult, { run, onCaughtUp }: MatchOptions): boolean {
  rateStoredAdvisories(store);
  respellStoredPackages(store);
  const next = takeQueued(store);
  if (next.length === 0) {
    const unpinned = recordServers(store);
    for (const named of unpinned) queuePackage(store, named);
    if (unpinned.length > 0 || saveNewInstalls(store) || countNewCalls(store) || queueChangedPackages(store))
      return true;
    onCaughtUp?.(store, readNumber(store, "matched_revision"));
    writeMeta(store, "matched_revision", readNumber(store, "revision"));
    return false;
  }
  for (const named of next) {
    const { opened, closed } = reconcile(store, named, run);
    for (const severity of opened) matched.severity_breakdown[severity]++;
    matched.opened += opened.length;
    matched.closed += closed;
  }
  return true;
}

/** Saves the installs of the next batch of changed sessions, and says whether there were any such sessions. */
function saveNewInstalls(store: Store): boolean {
  const { id, revision } = tables.sessions;
  const sessions = store.db
    .select({ id, revision })
    .from(tables.sessions)
    .where(gt(revision, readNumber(store, "installs_revision")))
    .orderBy(revision)
    .limit(SESSIONS_PER_BATCH)
    .all();
  const last = sessions.at(-1);
  if (!last) return false;
  saveInstalls(
    store,
    sessions.map(({ id }) => id),
  );
  writeMeta(store, "installs_revision", last.revision);
  return true;
}
