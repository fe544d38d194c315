import { readNumber, type Store, writeMeta, writeWhenFree } from "../../../db/mod.ts";
import type { SeverityBreakdown } from "../../contracts/mod.ts";
import { emptyBreakdown } from "../../findings/mod.ts";
import { type AdvisoryPackage, advisoriesRevision, packageRevision } from "../advisories/mod.ts";
import { queuePackage, saveInstalls } from "./installs.ts";
import { reconcile } from "./reconcile.ts";

const SESSIONS_AT_ONCE = 100;
const PACKAGES_AT_ONCE = 250;
const LOCK_TIMEOUT_MS = 15_000;

const TAKE = `
  DELETE FROM match_queue WHERE rowid IN (SELECT rowid FROM match_queue LIMIT ${PACKAGES_AT_ONCE}) RETURNING ecosystem, name`;
// A manifest that has moved, or was seen again, changes its findings too.
const QUEUE_INVENTORY = `
  INSERT OR IGNORE INTO match_queue (ecosystem, name)
  SELECT ecosystem, name FROM dependencies WHERE revision > ?1
  UNION ALL SELECT ecosystem, name FROM package_findings
  WHERE session_id IS NULL AND EXISTS (SELECT 1 FROM manifests WHERE revision > ?1)`;
const OURS = `
  SELECT ecosystem, name FROM dependencies WHERE valid_to IS NULL
  UNION SELECT ecosystem, name FROM installs UNION SELECT ecosystem, name FROM package_findings`;

export interface MatchOptions {
  /** The scan that is to count what is found. */
  run?: number;
  /** Awaited between transactions. If it throws, the next call resumes the work. */
  pause?(): unknown;
  /** Called in the last transaction, with the revision at which the matching before this one ended. */
  onCaughtUp?(store: Store, sinceRevision: number): void;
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
 * moves its own cursor, so it can be killed or run twice at once.
 */
export async function matchPackages(store: Store, options: MatchOptions = {}): Promise<Matched> {
  const matched: Matched = { opened: 0, closed: 0, severity_breakdown: emptyBreakdown() };
  const step = (): boolean => matchNext(store, matched, options);
  while (await writeWhenFree(store, step, { lockTimeoutMs: LOCK_TIMEOUT_MS })) await options.pause?.();
  return matched;
}

/** Matches the next packages in the queue, which it fills when it is empty. False once there is nothing left to do. */
function matchNext(store: Store, matched: Matched, { run, onCaughtUp }: MatchOptions): boolean {
  const next = store.sqlite.query<AdvisoryPackage, []>(TAKE).all();
  if (next.length === 0) {
    if (readInstalls(store) || queueChanges(store)) return true;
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

function queueChanges(store: Store): boolean {
  const { sqlite } = store;
  const after = readNumber(store, "queued_revision");
  const latest = advisoriesRevision(store);
  let queued = latest > 0 ? sqlite.query(QUEUE_INVENTORY).run(after).changes : 0;
  // We have far fewer packages than an import can bring, so it is ours that are gone through.
  for (const named of latest > after ? sqlite.query<AdvisoryPackage, []>(OURS).all() : []) {
    if (packageRevision(store, named) > after) queued += queuePackage(store, named);
  }
  writeMeta(store, "queued_revision", readNumber(store, "revision"));
  return queued > 0;
}

function readInstalls(store: Store): boolean {
  const sessions = store.sqlite
    .query<{ id: number; revision: number }, [number]>(
      `SELECT id, revision FROM sessions WHERE revision > ? ORDER BY revision LIMIT ${SESSIONS_AT_ONCE}`,
    )
    .all(readNumber(store, "installs_revision"));
  const last = sessions.at(-1);
  if (!last) return false;
  saveInstalls(
    store,
    sessions.map(({ id }) => id),
  );
  writeMeta(store, "installs_revision", last.revision);
  return true;
}
