/**
 * The locations where telemetry was found, and how reading each went. What is stored does not grow with the number of
 * files.
 */
import { realpathSync } from "node:fs";
import { dirname } from "node:path";
import { desc, gt, notInArray } from "drizzle-orm";
import { type Store, tables } from "../../db/mod.ts";
import { formatTime } from "../base/mod.ts";
import type { Skip, SourcePlace } from "../contracts/mod.ts";
import { isPresent, type Source } from "../runtimes/mod.ts";
import { cleanLocator, cleanSkip } from "./clean.ts";

const { sourcePlaces } = tables;

const MAX_LOCATIONS = 200;
const OTHER_LOCATIONS = "Other places";

interface ReadOutcome {
  readable: boolean;
  advanced: boolean;
  problem: Skip | undefined;
}

type LocationTotals = ReadOutcome & Pick<SourcePlace, "runtimes" | "bytes">;

/** Totals one scan's sources by the location that was searched. */
export class SourceLocationTally {
  readonly #totals = new Map<string, LocationTotals>();
  /**
   * Each searched location, under both its given path and its real path, since sources are named by their real paths.
   */
  readonly #searched = new Map<string, string>();

  constructor(looked: string[]) {
    for (const place of looked.slice(0, MAX_LOCATIONS)) {
      this.#searched.set(place, place);
      if (isPresent(place)) this.#searched.set(realpathSync(place), place);
    }
  }

  add({ path, runtime, bytes }: Source, { readable, advanced, problem }: ReadOutcome): void {
    const totals = this.#totalsFor(path);
    totals.runtimes[runtime] = (totals.runtimes[runtime] ?? 0) + 1;
    totals.bytes += bytes;
    totals.readable ||= readable;
    totals.advanced ||= advanced;
    totals.problem ??= problem;
  }

  /** Records a problem with something that never became a source, such as a missing path. */
  addProblem(problem: Skip): void {
    this.#totalsFor(problem.locator).problem ??= problem;
  }

  /** A stored time or problem is kept until a later one replaces it. */
  save(store: Store): void {
    if (this.#totals.size === 0) return;
    store.write(() => {
      for (const [place, totals] of this.#totals) saveLocation(store, place, totals);
      pruneLocations(store);
    });
  }

  #totalsFor(path: string): LocationTotals {
    let place = this.#findLocation(path);
    if (!this.#totals.has(place) && this.#totals.size >= MAX_LOCATIONS - 1) place = OTHER_LOCATIONS;
    const totals = this.#totals.get(place) ?? {
      runtimes: {},
      bytes: 0,
      readable: false,
      advanced: false,
      problem: undefined,
    };
    this.#totals.set(place, totals);
    return totals;
  }

  #findLocation(path: string): string {
    for (let at = path; ; at = dirname(at)) {
      const place = this.#searched.get(at);
      if (place) return place;
      if (at === dirname(at)) return dirname(path);
    }
  }
}

/** Records how reading one location went, in the caller's transaction. */
export function saveLocation({ db }: Store, place: string, totals: LocationTotals): void {
  const { runtimes, bytes, readable, advanced, problem } = totals;
  const now = Date.now();
  const skip = problem && cleanSkip(problem);
  const row = {
    place: cleanLocator(place),
    runtimes,
    bytes: Math.round(bytes),
    triedAt: now,
    ...(readable && { readAt: now }),
    ...(advanced && { changedAt: now }),
    ...(skip && { problem: `${skip.locator}: ${skip.reason}`, problemAt: now }),
  };
  db.insert(sourcePlaces).values(row).onConflictDoUpdate({ target: sourcePlaces.place, set: row }).run();
}

/** Forgets all but the locations that were tried last. */
function pruneLocations({ db }: Store): void {
  const latest = db.select({ place: sourcePlaces.place }).from(sourcePlaces).orderBy(desc(sourcePlaces.triedAt));
  db.delete(sourcePlaces)
    .where(notInArray(sourcePlaces.place, latest.limit(MAX_LOCATIONS)))
    .run();
}

/** Ordered by path. `after` is the last path of the previous page. */
export function listSourceLocations(
  { db }: Store,
  { after, limit = -1 }: { after?: string; limit?: number } = {},
): SourcePlace[] {
  const rows = db
    .select()
    .from(sourcePlaces)
    .where(after === undefined ? undefined : gt(sourcePlaces.place, after))
    .orderBy(sourcePlaces.place)
    .limit(limit)
    .all();
  return rows.map(({ place, runtimes, bytes, readAt, changedAt, problem, problemAt }) => ({
    place,
    runtimes,
    bytes,
    read_at: readAt === null ? null : formatTime(readAt),
    changed_at: changedAt === null ? null : formatTime(changedAt),
    problem: problem === null || problemAt === null ? null : { at: formatTime(problemAt), message: problem },
  }));
}
