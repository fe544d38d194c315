import { eq, sql } from "drizzle-orm";
import { meta } from "./schema/mod.ts";
import { perStore, type Store } from "./store.ts";

type MetaKey =
  /** Identifies this machine for the lifetime of the store. */
  | "asset_key"
  /** Counts changes to findings, alerts and sessions: each changed row takes the next number. */
  | "revision"
  /** The random key of exposed secrets' fingerprints. It never leaves the store. */
  | "fingerprint_key"
  /** Counts scans. */
  | "run"
  /** When the last scan ended. */
  | "last_run_at"
  /** The last `seq` given to an event. */
  | "event_seq"
  /** The last `seq` that a replay file covers. */
  | "replayed_seq"
  /** The last `seq` that the rules have seen. */
  | "evaluated_seq"
  /** The time of the latest match that `--since` deferred. */
  | "deferred_match_at"
  /** How many unreadable records scans have skipped past. */
  | "unread_records"
  /** The records of unknown types that scans have passed over, and the calls in languages that are not analysed. */
  | "coverage"
  /** When an event of an OTLP export was last stored, and how many calls have been exported without their arguments. */
  | "exported_at"
  | "withheld_calls"
  /** The sources that scans died while reading, as JSON. */
  | "source_kills"
  /** The threads whose families the rules must see again, as a JSON list. */
  | "stale_threads"
  /** The last revision of a session whose installs are stored, and the last that matching has queued work for. */
  | "installs_revision"
  | "queued_revision"
  /** The store's revision when matching last had nothing left to do. */
  | "matched_revision"
  /** The last revision of a configured item that is in `agent_servers`, and of a session that is in `server_calls`. */
  | "servers_revision"
  | "server_calls_revision"
  /** The dependency files that inventories found and did not read, as JSON. */
  | "unread_manifests"
  /** 1 once the stored advisories have been rated by their CVSS 4 vectors too. */
  | "cvss4_rated"
  /** 1 once the stored advisories about crates and actions have their lookup names. */
  | "packages_respelled"
  /** How far scans have compared calls with those that the guard judged, and each runtime's latest outage. */
  | "guard_liveness"
  | "analyser_version"
  /** The version of the redactor that all stored text has been through, and that the file was last compacted for. */
  | "redactor_version"
  | "compacted_version"
  /** The policy that the audit trail last recorded, and its items. */
  | "policy_hash"
  | "policy_manifest"
  /** The operator's part of the policy when it was last reviewed, and what an approved action is about to write. */
  | "policy_items"
  | "policy_intent"
  /** The hash of the policy that history was evaluated under. */
  | "evaluated_policy"
  /** The number and hash of the last audit entry. */
  | "audit_head"
  /** The entry that dismissed a break in the audit trail, and a fingerprint of the trail up to it. */
  | "audit_accepted"
  /** When a scan last verified a long audit trail. */
  | "audit_checked_at"
  /** The places that scans expect to find, as JSON. */
  | "expected_sources"
  /** 1 while the OSV mirror lacks the folder that withdrawn records move to. */
  | "osv_lacks_withdrawals"
  /** The edge that the outbox is for, and how the latest attempts to reach it went. */
  | "edge_destination"
  | "edge_backoff"
  /** What the edge should hold of this machine's history, and how many records it manages in one sync. */
  | "edge_history"
  | "edge_batch_size"
  /** 1 if the edge last said that it accepts MCP servers, 0 if it is too old to, and empty before it has answered. */
  | "edge_accepts_servers"
  /** How many claimed commands the runner has finished, for each coordinator. */
  | "local_claims"
  | "edge_claims"
  /** How many days retention has counted for this store, and what the store held on each of them. */
  | "retention_clock"
  /** After a restore, a time later than any at which the replaced store can have observed a record. */
  | "observed_floor"
  /** The revision that `findings.json` was written from, the file's identity, and the name of its timestamped copy. */
  | "report";

const statements = perStore(({ db }) => ({
  read: db
    .select({ value: meta.value })
    .from(meta)
    .where(eq(meta.key, sql.placeholder("key")))
    .prepare(),
  write: db
    .insert(meta)
    .values({ key: sql.placeholder("key"), value: sql.placeholder("value") })
    .onConflictDoUpdate({ target: meta.key, set: { value: sql`excluded.value` } })
    .prepare(),
}));

export function readMeta(store: Store, key: MetaKey): string | undefined {
  return statements(store).read.get({ key })?.value;
}

/** A counter or checkpoint; 0 until it is first written. */
export function readNumber(store: Store, key: MetaKey): number {
  return Number(readMeta(store, key) ?? 0);
}

export function writeMeta(store: Store, key: MetaKey, value: string | number): void {
  statements(store).write.run({ key, value: String(value) });
}

/** Adds one to a counter and returns it. Call it inside `store.write`. */
export function incrementCounter(store: Store, key: "revision" | "run" | "local_claims" | "edge_claims"): number {
  const count = readNumber(store, key) + 1;
  writeMeta(store, key, count);
  return count;
}
