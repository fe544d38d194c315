/** Where telemetry was found, and how reading it went. What is kept does not grow with the number of files. */
import { realpathSync } from "node:fs";
import { dirname } from "node:path";
import { desc, notInArray } from "drizzle-orm";
import { type Store, tables } from "../../db/mod.ts";
import { formatTime } from "../base/mod.ts";
import type { Skip, SourcePlace } from "../contracts/mod.ts";
import { isPresent, type Source } from "../runtimes/mod.ts";
import { cleanLocator, cleanSkip } from "./clean.ts";

const { sourcePlaces } = tables;

const PLACES_KEPT = 200;
const ELSEWHERE = "Other places";

interface Reading {
  readable: boolean;
  advanced: boolean;
  problem: Skip | undefined;
}

type Sum = Reading & Pick<SourcePlace, "runtimes" | "bytes">;

/** Sums up one scan. */
export class PlaceTally {
  readonly #sums = new Map<string, Sum>();
  /** Each searched place, under its own path and its real one, by which sources go. */
  readonly #searched = new Map<string, string>();

  constructor(looked: string[]) {
    for (const place of looked.slice(0, PLACES_KEPT)) {
      this.#searched.set(place, place);
      if (isPresent(place)) this.#searched.set(realpathSync(place), place);
    }
  }

  add({ path, runtime, bytes }: Source, { readable, advanced, problem }: Reading): void {
    const sum = this.#sumAt(path);
    sum.runtimes[runtime] = (sum.runtimes[runtime] ?? 0) + 1;
    sum.bytes += bytes;
    sum.readable ||= readable;
    sum.advanced ||= advanced;
    sum.problem ??= problem;
  }

  /** For what never became a source, such as a path that is missing. */
  addProblem(problem: Skip): void {
    this.#sumAt(problem.locator).problem ??= problem;
  }

  /** A time or a problem stays until there is a later one. */
  save(store: Store): void {
    if (this.#sums.size === 0) return;
    const { db } = store;
    const now = Date.now();
    store.write(() => {
      for (const [place, { runtimes, bytes, readable, advanced, problem }] of this.#sums) {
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
      const latest = db.select({ place: sourcePlaces.place }).from(sourcePlaces).orderBy(desc(sourcePlaces.triedAt));
      db.delete(sourcePlaces)
        .where(notInArray(sourcePlaces.place, latest.limit(PLACES_KEPT)))
        .run();
    });
  }

  #sumAt(path: string): Sum {
    let place = this.#placeOf(path);
    if (!this.#sums.has(place) && this.#sums.size >= PLACES_KEPT - 1) place = ELSEWHERE;
    const sum = this.#sums.get(place) ?? {
      runtimes: {},
      bytes: 0,
      readable: false,
      advanced: false,
      problem: undefined,
    };
    this.#sums.set(place, sum);
    return sum;
  }

  #placeOf(path: string): string {
    for (let at = path; ; at = dirname(at)) {
      const place = this.#searched.get(at);
      if (place) return place;
      if (at === dirname(at)) return dirname(path);
    }
  }
}

/** By name. */
export function listPlaces({ db }: Store): SourcePlace[] {
  const rows = db.select().from(sourcePlaces).orderBy(sourcePlaces.place).all();
  return rows.map(({ place, runtimes, bytes, readAt, changedAt, problem, problemAt }) => ({
    place,
    runtimes,
    bytes,
    read_at: readAt === null ? null : formatTime(readAt),
    changed_at: changedAt === null ? null : formatTime(changedAt),
    problem: problem === null || problemAt === null ? null : { at: formatTime(problemAt), message: problem },
  }));
}
