/** Pairs what is configured now with the rows that earlier scans stored. */
import { lazy } from "../../base/mod.ts";
import { ANALYSER_VERSION } from "../../detection/analyser/mod.ts";
import type { ConfiguredItemRow } from "../../findings/mod.ts";
import { type ConfiguredItem, realPathOrResolved } from "../../runtimes/mod.ts";
import { cleanIdentity, cleanLocator } from "../clean.ts";
import { hashDefinition, hashOf, rawDefinition } from "./definition.ts";
import { type Examination, examine } from "./examine.ts";
import { findItemFiles, type ItemFiles } from "./item-files.ts";
import type { Reading } from "./read-settings.ts";

export interface MatchedItem {
  id: string;
  item: ConfiguredItem;
  row: ConfiguredItemRow | undefined;
  found: ItemFiles;
  stamp: string;
  /** The same for every runtime that loads this entry of this file. Secrets go into it, so it is never stored. */
  entry: string;
  examine: () => Examination;
}

type Candidate = Omit<MatchedItem, "id" | "row">;

export function isCurrent(row: ConfiguredItemRow, { stamp }: Candidate): boolean {
  return row.stamp === stamp && row.analyser === ANALYSER_VERSION;
}

/** Several hooks can have the same. Their place in the file is no part of it. */
function slotOf({ runtime, kind, scope, project, file, plugin, name }: ConfiguredItem): string {
  const paths = [project, file].map((path) => path && cleanLocator(path));
  return hashOf(runtime, kind, scope, paths, plugin && cleanIdentity(plugin), cleanIdentity(name)).slice(0, 20);
}

function toCandidate(item: ConfiguredItem, examined: Map<string, () => Examination>): Candidate {
  const found = findItemFiles(item);
  const definition = hashDefinition(item);
  // What is masked is followed by its effects. The stamp of its file will not do: an agent rewrites that all the time.
  const masked = definition.isMasked && examine(item, { ...found, files: [] }, definition).effectsDigest;
  const stamp = hashOf(definition.hash, masked, [...found.stamps]);
  const entry = hashOf(realPathOrResolved(item.file), definition.hash, rawDefinition(item), [...found.stamps.values()]);
  const key = `${entry} ${item.file} ${item.home} ${item.project}`;
  const once = examined.get(key) ?? lazy(() => examine(item, found, definition));
  examined.set(key, once);
  return { item, found, stamp, entry, examine: once };
}

/** The same item first, then one that was edited, then one that was put back. A new one takes the next number. */
function pairSlot(slot: string, candidates: Candidate[], rows: ConfiguredItemRow[]): MatchedItem[] {
  const tests: ((row: ConfiguredItemRow, candidate: Candidate) => boolean)[] = [
    (row, candidate) => row.removedAt === null && isCurrent(row, candidate),
    (row, { examine }) =>
      row.removedAt === null && row.digest === examine().digest && row.effectsDigest === examine().effectsDigest,
    (row, { examine }) => row.removedAt === null && row.digest === examine().digest,
    (row) => row.removedAt === null,
    () => true,
  ];
  const free = new Set(rows);
  const paired = new Map<Candidate, ConfiguredItemRow>();
  for (const test of tests) {
    for (const candidate of candidates) {
      const row = paired.has(candidate) ? undefined : free.values().find((each) => test(each, candidate));
      if (!row) continue;
      paired.set(candidate, row);
      free.delete(row);
    }
  }
  // Retention leaves gaps in the numbers.
  let count = rows.reduce((next, { id }) => Math.max(next, Number(id.split("-")[1]) + 1), 0);
  return candidates.map((candidate) => {
    const row = paired.get(candidate);
    return { ...candidate, row, id: row?.id ?? `${slot}-${count++}` };
  });
}

export function matchItems(reading: Reading, rows: ConfiguredItemRow[]): MatchedItem[] {
  const stored = Map.groupBy(rows, ({ id }) => id.split("-")[0]);
  const examined = new Map<string, () => Examination>();
  return [...Map.groupBy(reading.items, slotOf)].flatMap(([slot, items]) => {
    // A project or a managed file is found through every home.
    const own = items.filter(({ home }) => home === items[0]?.home);
    const candidates = own.map((item) => toCandidate(item, examined));
    return pairSlot(slot, candidates, stored.get(slot) ?? []);
  });
}
