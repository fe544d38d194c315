/** The stage of a scan that compares agents' settings with what it saw last. Each change becomes a record, for the rules. */
import { incrementCounter, perStore, type Store, tables } from "../../../db/mod.ts";
import type { Config } from "../../base/settings/mod.ts";
import type { Skip } from "../../contracts/mod.ts";
import { configurationPlaces, listConfiguredItems } from "../../findings/mod.ts";
import { emptyBatch, isUnchanged } from "../../runtimes/mod.ts";
import { BatchWriter } from "../batch-writer.ts";
import { cleanSkip } from "../clean.ts";
import type { ScanContext } from "../context.ts";
import { rewindEvaluation } from "../run-rules.ts";
import { compareItems, type ItemChanges, NEXT_REVISION } from "./compare-items.ts";
import { matchItems } from "./match-items.ts";
import { comparePlaces, readPlaces, savePlace } from "./places.ts";
import { readSettings } from "./read-settings.ts";
import { Records } from "./records.ts";
import { chooseWatchedPaths } from "./watched-paths.ts";

const { configuredItems } = tables;

export interface PostureOptions {
  /** As they were given to the scan. */
  paths?: string[];
  /** Set by a caller that scans often. */
  memo?: unknown;
  /** What a watcher follows apart from the settings. */
  watched: ReadonlySet<string>;
}

/** What a process that keeps running knows from its last check. */
interface LastCheck {
  places: string;
  stamps: Map<string, string>;
  skipped: Skip[];
  watched: Set<string>;
}

const lastChecks = perStore((): { last?: LastCheck } => ({}));

export function watchedSettings(store: Store): Set<string> {
  return lastChecks(store).last?.watched ?? new Set();
}

function saveItems(store: Store, { rows, reanalysed }: ItemChanges): void {
  for (const row of rows) {
    const set = {
      ...row,
      revision: row.revision === NEXT_REVISION ? incrementCounter(store, "revision") : row.revision,
    };
    store.db.insert(configuredItems).values(set).onConflictDoUpdate({ target: configuredItems.id, set }).run();
  }
  const replace = "UPDATE events SET effects = ? WHERE seq = (SELECT seq FROM seen WHERE id = ?)";
  for (const [record, effects] of reanalysed) store.sqlite.run(replace, [JSON.stringify(effects), record]);
  if (reanalysed.size > 0) rewindEvaluation(store);
}

/** Returns what could not be read. With nothing changed, a repeated check costs one `stat` for each path. */
export function checkPosture(
  store: Store,
  config: Config,
  scan: ScanContext,
  { paths = [], memo, watched }: PostureOptions,
): Skip[] {
  const [state, isFrequent] = [lastChecks(store), memo !== undefined];
  const wanted = { ...configurationPlaces(store, config), paths };
  const key = JSON.stringify([paths, wanted.projects]);
  if (isFrequent && state.last?.places === key && isUnchanged(state.last.stamps)) return state.last.skipped;

  const reading = readSettings(wanted, isFrequent);
  const stored = listConfiguredItems(store, { includeRemoved: true });
  const [places, records] = [readPlaces(store), new Records(scan.run)];
  const matched = matchItems(reading, stored);
  const items = compareItems(matched, stored, { store, reading, places, records });
  const changedPlaces = comparePlaces(places, reading, records);
  if (items.rows.length + changedPlaces.length > 0) {
    const writer = new BatchWriter(store, scan);
    store.write(() => {
      writer.add({ ...emptyBatch(), replayed: records.events });
      writer.commit();
      saveItems(store, items);
      for (const row of changedPlaces) savePlace(store, row);
    });
  }

  const problems = [...reading.unread, ...items.skipped].map(cleanSkip);
  const skipped = [...new Map(problems.map((skip) => [skip.locator, skip])).values()];
  if (!isFrequent) return skipped;
  const stamps = new Map([...reading.stamps, ...matched.flatMap(({ found }) => [...found.stamps])]);
  state.last = { places: reading.isSettled ? key : "", stamps, skipped, watched: chooseWatchedPaths(stamps, reading) };
  scan.observer.discovered?.(watched.union(state.last.watched));
  return skipped;
}
