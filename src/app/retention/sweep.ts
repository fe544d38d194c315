/** Deletes what has had its time, in short transactions. The caller holds the scan lock. */
import { rmSync } from "node:fs";
import { join } from "node:path";
import { runStatements, type Store } from "../../../db/mod.ts";
import { expiredFiles, type Retention } from "../../base/files/mod.ts";
import type { RetentionTerms } from "../../base/settings/mod.ts";
import { CONTROL_LIMITS, ONTOLOGY_LIMITS } from "../../contracts/mod.ts";
import { SNAPSHOTS } from "../../findings/mod.ts";
import { pruneControl } from "../../fleet/control/mod.ts";
import { LOGS, REPLAYS } from "../../scan/mod.ts";
import { type Clock, DAY_MS, markBefore } from "./clock.ts";
import { type Expiry, expiredChanges, expiredDeliveries, expiredEvents, expiredModelResults } from "./rows.ts";

/** How many rows are looked at for one transaction. */
const PAGE = 1000;

type Rows = "events" | "ontology_changes" | "model_results" | "deliveries" | "receipts" | "commands";
export type Removed = Record<Rows | "replay_files" | "logs" | "reports", number>;

export interface Sweep {
  dataDir: string;
  clock: Clock;
  terms: RetentionTerms;
  dryRun?: boolean;
  /** It leaves a table once it has taken this many rows from it. */
  most?: number;
  pause?(): Promise<void> | undefined;
}

export async function sweep(store: Store, options: Sweep): Promise<Removed> {
  const { clock, terms, dataDir, dryRun } = options;
  const events = markBefore(clock, terms.events);
  const history = markBefore(clock, terms.history);

  function files(folder: string, kind: Retention, days: number | null): number {
    const mark = markBefore(clock, days);
    const paths = mark ? expiredFiles(join(dataDir, folder), kind, mark.time) : [];
    if (!dryRun) for (const path of paths) rmSync(path, { force: true });
    return paths.length;
  }

  const rows = async (expiry?: Expiry): Promise<number> => (expiry ? await removeRows(store, expiry, options) : 0);
  return {
    events: await rows(events && expiredEvents(store, events.seq)),
    replay_files: files("openclaw/replay", REPLAYS, terms.events),
    logs: files("openclaw/logs", LOGS, terms.logs),
    reports: files("findings", SNAPSHOTS, terms.reports),
    ontology_changes: await rows(history && expiredChanges(history.time)),
    model_results: await rows(history && expiredModelResults(history.time)),
    deliveries: await rows(history && expiredDeliveries(history.time)),
    ...removeCoordination(store, options),
  };
}

async function removeRows(store: Store, expiry: Expiry, { dryRun, most = Infinity, pause }: Sweep): Promise<number> {
  const { table, where, params, through = Number.MAX_SAFE_INTEGER, first } = expiry;
  using page = store.sqlite.prepare<{ n: number; expired: number }, [Record<string, number>]>(
    `SELECT rowid AS n, (${where}) AS expired FROM ${table} r WHERE rowid > $after AND rowid <= $last ORDER BY rowid LIMIT ${PAGE}`,
  );
  const statements = [
    ...(first ? [first] : []),
    `DELETE FROM ${table} WHERE rowid IN (SELECT value FROM json_each(?))`,
  ];
  let [after, removed] = [0, 0];
  while (removed < most) {
    const take = (): number | undefined => {
      const rows = page.all({ ...params, after, last: through });
      const expired = rows.filter((row) => row.expired).map(({ n }) => n);
      if (!dryRun) for (const sql of statements) store.sqlite.query(sql).run(JSON.stringify(expired));
      removed += expired.length;
      return rows.at(-1)?.n;
    };
    // Chosen under the writer lock, since an import of advisories may come to cite an event at any moment.
    const last = dryRun ? take() : store.write(take);
    if (last === undefined) break;
    after = last;
    // A writer that waits for the lock only looks now and then, and needs a gap to find.
    await Bun.sleep(dryRun ? 0 : 2);
    await pause?.();
  }
  return removed;
}

/** A server prunes these as it goes, so they are few. A dry run does the same work and takes it back. */
function removeCoordination(store: Store, { clock, dryRun }: Sweep): Pick<Removed, "receipts" | "commands"> {
  const { sqlite } = store;
  const receipts = markBefore(clock, ONTOLOGY_LIMITS.receiptDays);
  const commands = markBefore(clock, CONTROL_LIMITS.commandDays);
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
