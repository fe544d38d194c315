/** Deletes expired rows and files, in short transactions. The caller holds the scan lock. */
import { rmSync } from "node:fs";
import { join } from "node:path";
import { inArray, sql } from "drizzle-orm";
import { runStatements, type Store } from "../../../db/mod.ts";
import { expiredFiles, type Retention } from "../../base/files/mod.ts";
import { DAY_MS } from "../../base/mod.ts";
import type { RetentionPeriods } from "../../base/settings/mod.ts";
import { CONTROL_LIMITS, ONTOLOGY_LIMITS } from "../../contracts/mod.ts";
import { SNAPSHOT_RETENTION } from "../../findings/mod.ts";
import { pruneControl } from "../../fleet/control/mod.ts";
import { REPLAY_RETENTION, RUN_LOG_RETENTION } from "../../scan/mod.ts";
import { findMarkOlderThan, type RetentionClock } from "./clock.ts";
import {
  type ExpiredRows,
  expiredConfiguredItems,
  expiredDeliveries,
  expiredEvents,
  expiredModelResults,
  expiredOntologyChanges,
} from "./expired-rows.ts";
import { expiredSightings } from "./expired-sightings.ts";
import { removeOtlpCursors } from "./otlp-cursors.ts";

/** How many rows are looked at for one transaction. */
const BATCH_ROWS = 1000;

type RowKind =
  | "events"
  | "secret_sightings"
  | "configured_items"
  | "ontology_changes"
  | "model_results"
  | "deliveries"
  | "receipts"
  | "commands";
export type RemovedCounts = Record<RowKind | "replay_files" | "logs" | "reports", number>;

export interface RemoveOptions {
  dataDir: string;
  clock: RetentionClock;
  terms: RetentionPeriods;
  dryRun?: boolean;
  /** Moves on from a table once this many of its rows have been deleted. */
  maxRows?: number;
  pause?(): Promise<void> | undefined;
}

export async function removeExpired(store: Store, options: RemoveOptions): Promise<RemovedCounts> {
  const { clock, terms, dataDir, dryRun } = options;
  const events = findMarkOlderThan(clock, terms.events);
  const history = findMarkOlderThan(clock, terms.history);

  function removeFiles(folder: string, kind: Retention, days: number | null): number {
    const mark = findMarkOlderThan(clock, days);
    const paths = mark ? expiredFiles(join(dataDir, folder), kind, mark.time) : [];
    if (!dryRun) for (const path of paths) rmSync(path, { force: true });
    return paths.length;
  }

  if (!dryRun) removeOtlpCursors(store, clock);
  const rows = async (expired?: ExpiredRows): Promise<number> =>
    expired ? await removeRows(store, expired, options) : 0;
  return {
    events: await rows(events && expiredEvents(store, events.seq)),
    secret_sightings: await rows(events && expiredSightings(events.seq)),
    configured_items: await rows(events && expiredConfiguredItems(store, events.time)),
    replay_files: removeFiles("openclaw/replay", REPLAY_RETENTION, terms.events),
    logs: removeFiles("openclaw/logs", RUN_LOG_RETENTION, terms.logs),
    reports: removeFiles("findings", SNAPSHOT_RETENTION, terms.reports),
    ontology_changes: await rows(history && expiredOntologyChanges(history.time)),
    model_results: await rows(history && expiredModelResults(history.time)),
    deliveries: await rows(history && expiredDeliveries(store, history.time)),
    ...removeReceiptsAndCommands(store, options),
  };
}

async function removeRows(
  store: Store,
  expired: ExpiredRows,
  { dryRun, maxRows = Infinity, pause }: RemoveOptions,
): Promise<number> {
  const { table, where, maxRowid = Number.MAX_SAFE_INTEGER, beforeDelete } = expired;
  let [after, removed] = [0, 0];

  /** Returns the last `rowid` that it looked at. */
  function removeBatch(): number | undefined {
    const rows = store.db.all<{ id: number; isExpired: number }>(
      sql`SELECT rowid AS id, (${where}) AS isExpired FROM ${table}
        WHERE rowid > ${after} AND rowid <= ${maxRowid} ORDER BY rowid LIMIT ${BATCH_ROWS}`,
    );
    const rowids = rows.filter(({ isExpired }) => isExpired).map(({ id }) => id);
    if (!dryRun && rowids.length > 0) {
      beforeDelete?.(rowids);
      store.db.run(sql`DELETE FROM ${table} WHERE ${inArray(sql`rowid`, rowids)}`);
    }
    removed += rowids.length;
    return rows.at(-1)?.id;
  }

  while (removed < maxRows) {
    // The rows are selected under the writer lock, because an advisory import can start citing an event at any time.
    const last = dryRun ? removeBatch() : store.write(removeBatch);
    if (last === undefined) break;
    after = last;
    // A waiting writer only polls for the lock, so leave a gap in which it can get it.
    await Bun.sleep(dryRun ? 0 : 2);
    await pause?.();
  }
  return removed;
}

/** A running server prunes these itself, so there are few. A dry run deletes them too, and then rolls back. */
function removeReceiptsAndCommands(
  store: Store,
  { clock, dryRun }: RemoveOptions,
): Pick<RemovedCounts, "receipts" | "commands"> {
  const { sqlite } = store;
  const receipts = findMarkOlderThan(clock, ONTOLOGY_LIMITS.receiptDays);
  const commands = findMarkOlderThan(clock, CONTROL_LIMITS.commandDays);
  const countCommands = (): number => Number(sqlite.query("SELECT count(*) FROM control_commands").values()[0]?.[0]);
  return store.write(() => {
    sqlite.run("SAVEPOINT coordination");
    const before = countCommands();
    if (commands) runStatements(store, pruneControl(commands.time + CONTROL_LIMITS.commandDays * DAY_MS));
    const removed = {
      receipts: receipts ? sqlite.query("DELETE FROM receipts WHERE received_at < ?").run(receipts.time).changes : 0,
      commands: before - countCommands(),
    };
    if (dryRun) sqlite.run("ROLLBACK TO coordination");
    return removed;
  });
}
