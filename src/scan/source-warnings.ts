/** The warnings that follow from reading: sources that vanished or were not read, and a scan that checked nothing. */
import { dirname, resolve } from "node:path";
import { inArray } from "drizzle-orm";
import { readNumber, type Store, tables } from "../../db/mod.ts";
import { counted, DAY_MS, SecopsError } from "../base/mod.ts";
import type { Environment } from "../base/settings/mod.ts";
import { hasVanished, readExpectedSources, saveExpectedSources, setWarning } from "../warnings/mod.ts";
import { cleanLocator } from "./clean.ts";
import type { IngestResult } from "./ingest.ts";
import { listSourceLocations } from "./source-locations.ts";

export interface Reading {
  /** The places that were searched. */
  looked: string[];
  /** False if they are the runtimes' default locations. */
  wereGiven: boolean;
  env: Environment;
  /** How many sources were found, and how many files and folders could not even be looked at. */
  found: number;
  passedOver: number;
}

export function updateSourceWarnings(store: Store, reading: Reading, result: IngestResult): void {
  const vanished = updateExpectedSources(store, reading);
  const errors = result.errors.filter(({ locator }) => !vanished.includes(locator));
  const unread = Math.max(errors.length, reading.found - result.readable + reading.passedOver);
  const [first] = [...errors, ...result.skipped];
  const example = first ? `, such as ${first.locator}: ${first.reason}` : "";
  setWarning(
    store.path,
    "source_not_read",
    unread > 0 ? `It left out ${counted(unread, "source")}${example}` : undefined,
  );

  // A server whose agents are all elsewhere has still checked what they exported.
  const hasChecked = result.readable > 0 || Date.now() - readNumber(store, "exported_at") < DAY_MS;
  setWarning(store.path, "nothing_checked", hasChecked ? undefined : `It looked in ${reading.looked.join(", ")}`);
}

/**
 * A default location is expected from its first reading on. A given path may be a copy that is scanned once, so it is
 * expected only from when a scan is given it again and misses it. Returns the places that are missing.
 */
function updateExpectedSources(store: Store, { looked, wereGiven, env }: Reading): string[] {
  const expected = readExpectedSources(store);
  const wereRead = new Set(listSourceLocations(store).flatMap(({ place, read_at }) => (read_at ? place : [])));
  // Logs that an agent keeps in the temporary folder go with every restart.
  const isTemporary = (place: string): boolean => ["/tmp", resolve(env.TMPDIR || "/tmp")].includes(dirname(place));
  for (const place of looked) {
    const name = cleanLocator(place);
    if (!wereRead.has(name) || (!wereGiven && isTemporary(place))) continue;
    if (hasVanished(place)) expected[name] ??= Date.now();
    // A path that redaction changed cannot be looked for under its stored name.
    else if (wereGiven || name !== place) delete expected[name];
    else expected[name] = null;
  }
  for (const [place, since] of Object.entries(expected)) {
    expected[place] = hasVanished(place) ? (since ?? Date.now()) : null;
  }
  saveExpectedSources(store, expected);
  return Object.keys(expected).filter((place) => expected[place] !== null);
}

/** Stops expecting one vanished source, or all, until it is read again. Call it inside `store.write`. */
export function forgetVanishedSources(store: Store, path?: string): string[] {
  const expected = readExpectedSources(store);
  const vanished = Object.keys(expected).filter(hasVanished);
  const chosen = vanished.filter((place) => path === undefined || place === resolve(path));
  if (chosen.length === 0) throw new SecopsError(`Cannot dismiss ${path}: what has vanished is ${vanished.join(", ")}`);
  for (const place of chosen) delete expected[place];
  saveExpectedSources(store, expected);
  store.db.delete(tables.sourcePlaces).where(inArray(tables.sourcePlaces.place, chosen)).run();
  return chosen;
}
