/** Works out how each item's row changes, and the records that this calls for. */
import type { Store } from "../../../db/mod.ts";
import { shorten, visible } from "../../base/mod.ts";
import type { Effect, KnownEffect, Skip } from "../../contracts/mod.ts";
import { isLikelyMirror } from "../../detection/analyser/configured/mod.ts";
import { ANALYSER_VERSION } from "../../detection/analyser/mod.ts";
import type { ConfiguredItemRow } from "../../findings/mod.ts";
import { cleanLocator, cleanName } from "../clean.ts";
import { isOurOwn, storedDefinition } from "./definition.ts";
import { isCurrent, type MatchedItem } from "./match-items.ts";
import { findOwnCall, withoutOwnCall } from "./own-calls.ts";
import { type PlaceRow, placeId } from "./places.ts";
import type { Reading } from "./read-settings.ts";
import { describeFile, describeItem, KIND_NAMES, NO_EVENT, type Records } from "./records.ts";

/** Short enough for a suppression to name the record by its text. */
const SUMMARY_LENGTH = 1800;
/** A row that no scan has listed yet takes the store's next revision. */
export const NEXT_REVISION = 0;

type Change = "baseline" | "added" | "changed" | "reanalysed" | "none";

interface Update extends MatchedItem {
  next: ConfiguredItemRow;
  change: Change;
}

export interface Comparison {
  store: Store;
  reading: Reading;
  places: Map<string, PlaceRow>;
  records: Records;
}

export interface ItemChanges {
  rows: ConfiguredItemRow[];
  /** The effects that a newer analyser finds in an unchanged item, by its record. */
  reanalysed: Map<string, Effect[]>;
  skipped: Skip[];
}

function findChange(matched: MatchedItem, enabled: boolean, { places }: Comparison): Change {
  const { item, row } = matched;
  if (!row) return places.has(placeId(item)) ? "added" : "baseline";
  if (row.removedAt !== null) return "added";
  if (row.enabled !== enabled) return "changed";
  if (isCurrent(row, matched)) return "none";
  const { digest, effects, effectsDigest, isPartial } = matched.examine();
  if (isPartial) return effects.length > 0 && effectsDigest !== row.effectsDigest ? "changed" : "none";
  if (digest !== row.digest) return "changed";
  if (effectsDigest === row.effectsDigest) return "none";
  return row.analyser === ANALYSER_VERSION ? "changed" : "reanalysed";
}

function toUpdate(matched: MatchedItem, comparison: Comparison): Update {
  const { id, item, row, stamp } = matched;
  // The file that switches it on may be the one that cannot be read.
  const enabled =
    item.enabled || (row?.enabled === true && comparison.reading.hasUnread(item.runtime) && item.plugin !== undefined);
  const change = findChange(matched, enabled, comparison);
  if (row && change === "none" && (isCurrent(row, matched) || matched.examine().isPartial))
    return { ...matched, change, next: row };
  const { digest, effectsDigest, isPartial } = matched.examine();
  const seen = { digest, effectsDigest, stamp: isPartial ? "" : stamp, analyser: ANALYSER_VERSION };
  if (row && (change === "none" || change === "reanalysed")) {
    const record = change === "reanalysed" && row.record === NO_EVENT ? null : row.record;
    return { ...matched, change, next: { ...row, ...seen, record } };
  }
  const { time } = comparison.records;
  const next: ConfiguredItemRow = {
    ...{ id, runtime: item.runtime, kind: item.kind, name: cleanName(item.name), scope: item.scope, enabled },
    ...{ home: cleanLocator(item.home), file: cleanLocator(item.file), ...storedDefinition(item), ...seen },
    project: item.project === undefined ? null : cleanLocator(item.project),
    plugin: item.plugin === undefined ? null : cleanName(item.plugin),
    baseline: change === "baseline" || (change === "changed" && row?.baseline === true),
    firstSeen: row?.firstSeen ?? time,
    changedAt: row ? time : null,
    removedAt: null,
    revision: NEXT_REVISION,
    record: null,
  };
  return { ...matched, change, next };
}

function markEffects(effects: KnownEffect[], row: ConfiguredItemRow): Effect[] {
  const isBaseline = row.baseline && row.changedAt === null;
  // A repository that chooses the model's server gets the key of whoever clones it.
  const isShared = row.kind === "setting" && row.scope === "project" && !row.file.endsWith(".local.json");
  const isImposed = (effect: KnownEffect) => isShared && effect.class?.includes("model-endpoint");
  const kept = isBaseline ? effects.filter((effect) => isImposed(effect) || !isLikelyMirror(effect)) : effects;
  return kept.map((effect) => {
    const runsDownload =
      effect.kind === "execute" && effect.carries?.some((origin) => origin.class.includes("network"));
    const marked = { ...effect, item: describeItem(row) };
    return isBaseline && !runsDownload ? { ...marked, class: [...(effect.class ?? []), "baseline"] } : marked;
  });
}

function isAnnounced({ item, change }: Update, updates: Update[]): boolean {
  if ((change !== "added" && change !== "changed") || item.kind === "setting" || isOurOwn(item)) return false;
  // OpenClaw's own reader reports its new skills and plugins.
  if (item.runtime === "openclaw" && change === "added" && (item.kind === "skill" || item.kind === "plugin"))
    return false;
  const isItsPlugin = ({ item: { kind, runtime, name } }: Update): boolean =>
    kind === "plugin" && runtime === item.runtime && name === item.plugin;
  return item.kind === "plugin" || !updates.some((other) => other.change !== "none" && isItsPlugin(other));
}

function addRecord(update: Update, updates: Update[], { store, records }: Comparison): string {
  const { next, row, change, item, found } = update;
  const { effects, lines, skipped } = update.examine();
  const files = [item.file, ...found.files.map(({ path }) => path)];
  const isNews = change === "added" || change === "changed";
  const since = Math.max(row?.changedAt ?? 0, row?.removedAt ?? 0);
  const call = isNews && effects.length > 0 ? findOwnCall(store, files, since) : undefined;
  const kept = markEffects(withoutOwnCall(effects, call), next);
  if (isAnnounced(update, updates)) {
    const notice = { target: next.name, value: KIND_NAMES[next.kind], item: describeFile(next) };
    kept.push({ kind: "notice", class: [`item-${change}`], ...notice });
  }
  if (kept.length === 0) return NO_EVENT;
  const head = `The ${describeItem(next)} (digest ${next.digest.slice(0, 12)})`;
  const definition = [next.command, next.url].filter((text) => text !== null).map(visible);
  const unread = skipped.map(({ locator, reason }) => visible(`Not analysed: ${locator}: ${reason}`));
  const author = call ? [`A call in session ${call.session} wrote it, and is judged there`] : [];
  return records.add(
    next,
    shorten([head, ...definition, ...author, ...lines, ...unread].join(" · "), SUMMARY_LENGTH),
    kept,
  );
}

export function compareItems(matched: MatchedItem[], stored: ConfiguredItemRow[], comparison: Comparison): ItemChanges {
  const { reading, records } = comparison;
  const changes: ItemChanges = { rows: [], reanalysed: new Map(), skipped: [] };
  const present = new Set(matched.map(({ id }) => id));
  for (const row of stored) {
    if (row.removedAt !== null || present.has(row.id) || !reading.isGone(row)) continue;
    records.mend(row, `The ${describeItem(row)} was removed`);
    changes.rows.push({ ...row, removedAt: records.time, record: null, revision: NEXT_REVISION });
  }

  const updates = matched.map((each) => toUpdate(each, comparison));
  const recorded = new Set(updates.flatMap(({ next, entry }) => (next.record === null ? [] : entry)));
  for (const update of updates) {
    const { row, change, entry } = update;
    let { next } = update;
    if (row && next.record === null) records.mend(row, `The ${describeItem(row)} was changed`);
    if (next.enabled && !recorded.has(entry)) {
      next = { ...next, record: addRecord(update, updates, comparison) };
      recorded.add(entry);
    } else if (change === "reanalysed" && next.record !== null)
      changes.reanalysed.set(next.record, markEffects(update.examine().effects, next));
    if (next !== row) changes.rows.push(next);
    if (!row || !isCurrent(row, update)) changes.skipped.push(...update.examine().skipped);
  }
  return changes;
}
