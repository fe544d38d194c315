/** What the readers of the source tables share. All that they write follows from the rows, never from the clock. */
import { readMeta, readNumber, type Store } from "../../db/mod.ts";
import { formatTime, type Severity, shorten } from "../base/mod.ts";
import { type Finding, ONTOLOGY_LIMITS, type SyncBody } from "../contracts/mod.ts";
import { isTitle } from "../ontology/mod.ts";

/** The source of every claim that is projected locally, and the actor who makes it. */
export const LOCAL_SOURCE = "secops";
export const PROJECTION_ACTOR = "projection";

export const LISTS = ["entities", "relationships", "evidence", "events", "merges", "withdrawals"] as const;

/** What a reader offers the hosted allowlist in place of a record's own text, which never leaves. The local ontology ignores it. */
interface HostedOverrides {
  /** An entity, relationship or withdrawal that is not to leave at all. */
  withheld?: true;
  id?: string;
  name?: string;
  locator?: string;
  /** Besides the record's own. */
  properties?: Record<string, unknown>;
}

/** The lists of a sync body, at any length. */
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

/** Leaves room for any revision below the year 10000, whatever time a transcript claims. */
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
 * When a row counts as observed: the latest time in it, plus a millisecond for each revision of the store. Neither
 * ever falls, so a later revision wins whatever the clock does, and projecting a row again gives the very same claim.
 */
export function observedAt(latest: number, revision: number): string {
  return formatTime(Math.min(latest, MAX_BASE_TIME) + revision);
}

/** The same for a row that people change. Once the store is restored, it outranks what an edge heard after the backup. */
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

/** The fixed title of the finding's first rule of this severity. Its own title is a headline, which quotes the telemetry. */
export function ruleTitle({ rule_details: rules }: Finding, severity: Severity): string | undefined {
  const rule = rules.find((matched) => matched.severity === severity) ?? rules[0];
  // The user's own rule may name a path in its title.
  return isTitle(rule?.title) ? rule?.title : rule?.id;
}

/** The timelines that a finding's news belongs on: its own, its machine's and its session's. */
export function findingTimelines(
  draft: BatchDraft,
  finding: { id: string; runtime: string; session: string | null },
): string[] {
  const { id, runtime, session } = finding;
  return [findingId(id), assetId(draft), ...(session === null ? [] : [sessionId({ runtime, session })])];
}
