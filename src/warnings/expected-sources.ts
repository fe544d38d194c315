/** The places that scans have read and expect to find again. Only a whole place counts, since agents prune their files. */
import { readdirSync, statSync } from "node:fs";
import { readMeta, type Store, writeMeta } from "../../db/mod.ts";
import { codeOf } from "../base/mod.ts";
import type { Cause } from "./raised.ts";

/** Each place, and when a scan first missed it. Null while it is there. */
export type ExpectedSources = Record<string, number | null>;

export function readExpectedSources(store: Store): ExpectedSources {
  return JSON.parse(readMeta(store, "expected_sources") ?? "{}");
}

export function saveExpectedSources(store: Store, expected: ExpectedSources): void {
  if (Bun.deepEquals(expected, readExpectedSources(store))) return;
  store.write(() => writeMeta(store, "expected_sources", JSON.stringify(expected)));
}

/** A folder with nothing at all in it counts, since that is what an unmounted volume leaves. */
export function hasVanished(place: string): boolean {
  try {
    return statSync(place).isDirectory() && readdirSync(place).length === 0;
  } catch (error) {
    return codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR";
  }
}

export function findVanishedSources(store: Store): Cause[] {
  return Object.entries(readExpectedSources(store))
    .filter(([place]) => hasVanished(place))
    .map(([place, since]) => ({ code: "source_vanished", since: since ?? Date.now(), detail: place }));
}
