/** What the readers of the source tables share. Their output depends only on the rows, never on the clock. */
import { readMeta, readNumber, type Store } from "../../db/mod.ts";
import { formatTime, type Severity, shorten } from "../base/mod.ts";
import { type Finding, ONTOLOGY_LIMITS, type SyncBody } from "../contracts/mod.ts";
import { isTitle } from "../ontology/mod.ts";

export const LISTS = ["entities", "relationships", "evidence", "events", "merges", "withdrawals"] as const;

/**
 * What a reader proposes to send to the edge instead of a record's own text, which never leaves the machine. It must
 * still pass the hosted allowlist. The local ontology ignores it.
 */
interface HostedOverrides {
  /** This entity, relationship or withdrawal must not be sent at all. */
  withheld?: true;
  id?: string;
  name?: string;
  locator?: string;
  /** These are added to the record's own properties. */
  properties?: Record<string, unknown>;
}

/** The lists of a sync body, without its limits on their length. */
export type Records = {
  [List in (typeof LISTS)[number]]: (Required<SyncBody>[List][number] & { hosted?: HostedOverrides })[];
};

/** A batch while its records are gathered. */
export interface BatchDraft {
  store: Store;
  assetKey: string;
  records: Records;
}

/** The first `limit` rows whose revision is above `after`. */
export interface RevisionRange {
  after: number;
  limit: number;
}

/** Adds the records of a page's rows to the draft, and returns their revisions in order. */
export type TableReader = (draft: BatchDraft, page: RevisionRange) => number[];

/** The times of a claim. */
export interface ClaimTimes {
  observed_at: string;
  first_seen: string;
  last_seen: string;
}

/** A cap on a transcript's times, so that adding any revision still gives a year below 10000. */
const MAX_BASE_TIME = Date.UTC(9000, 0, 1);

export function newRecords(): Records {
  return { entities: [], relationships: [], evidence: [], events: [], merges: [], withdrawals: [] };
}

export function newDraft(store: Store): BatchDraft {
  return { store, records: newRecords(), assetKey: readMeta(store, "asset_key") ?? "" };
}

export function countRecords(records: Records): number {
  return LISTS.reduce((size, list) => size + records[list].length, 0);
}

/**
 * The time at which a row counts as observed: the latest time in it, plus one millisecond for each revision of the
 * store. Neither ever decreases, so a later revision wins whatever the clock does, and projecting a row again gives
 * exactly the same claim.
 */
export function observedAt(latest: number, revision: number): string {
  return formatTime(Math.min(latest, MAX_BASE_TIME) + revision);
}

/**
 * Like `observedAt`, for a row that people change. After a restore, this time is later than any that an edge received
 * since the backup, so the restored state wins there.
 */
export function decidedAt(store: Store, latest: number, revision: number): string {
  return observedAt(Math.max(latest, readNumber(store, "observed_floor")), revision);
}

export function claimTimes(observed_at: string, first: number, last = first): ClaimTimes {
  return { observed_at, first_seen: formatTime(first), last_seen: formatTime(last) };
}

/** Shortens text, which must already be redacted, to the length of a summary. */
export function toSummary(text: string): string {
  return shorten(text, ONTOLOGY_LIMITS.summaryLength);
}

export function assetId({ assetKey }: BatchDraft): string {
  return `asset:edge:${assetKey}`;
}

export function sessionId({ runtime, session }: { runtime: string; session: string }): string {
  return `automation_run:${runtime}:${session}`;
}

export function findingId(key: string): string {
  return `finding:svc:${key}`;
}

/** The fixed title of the finding's first rule with this severity. The finding's own title quotes the telemetry. */
export function ruleTitle({ rule_details: rules }: Finding, severity: Severity): string | undefined {
  const rule = rules.find((matched) => matched.severity === severity) ?? rules[0];
  // The user's own rule may name a path in its title.
  return isTitle(rule?.title) ? rule?.title : rule?.id;
}

/** The timelines that show a finding's events: its own, its machine's and its session's. */
export function findingTimelines(
  draft: BatchDraft,
  finding: { id: string; runtime: string; session: string | null },
): string[] {
  const { id, runtime, session } = finding;
  return [findingId(id), assetId(draft), ...(session === null ? [] : [sessionId({ runtime, session })])];
}
