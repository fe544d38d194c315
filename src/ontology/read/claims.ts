/** Combines several sources' claims about one record into what is shown. */
import { compareText, DAY_MS, formatTime } from "../../base/mod.ts";
import { ONTOLOGY_LIMITS, type Provenance, type Relationship, SCHEMA_VERSION } from "../../contracts/mod.ts";

export const FRESH_MS = ONTOLOGY_LIMITS.freshDays * DAY_MS;

/** A row of `entity_claims` or `relationships`. */
export interface Claim {
  source: string;
  observed_at: number;
  hash: number;
  first_seen: number;
  last_seen: number;
  valid_from: number | null;
  valid_to: number | null;
  content: string | null;
}

interface ClaimContent {
  name?: string;
  source_record_id?: string;
  confidence?: number;
  properties?: Record<string, unknown>;
}

/** The same columns, from a table with the alias `c`. */
export const CLAIM_COLUMNS =
  "c.source, c.observed_at, c.hash, c.first_seen, c.last_seen, c.valid_from, c.valid_to, c.content";

export type CombinedClaim = Omit<Relationship, "id" | "type" | "from" | "to">;

/** The latest first: by observed time, then source, then hash. */
export function latestFirst(a: Claim, b: Claim): number {
  return b.observed_at - a.observed_at || compareText(b.source, a.source) || b.hash - a.hash;
}

export function parseContent(claim: Claim): ClaimContent {
  return claim.content === null ? {} : JSON.parse(claim.content);
}

export function isValidAt(claim: Pick<Claim, "valid_from" | "valid_to">, time: number): boolean {
  return (claim.valid_from ?? time) <= time && time < (claim.valid_to ?? Number.POSITIVE_INFINITY);
}

export function toProvenance(claim: Claim): Omit<Provenance, "entity_id" | "name"> {
  const content = parseContent(claim);
  return {
    source: claim.source,
    source_record_id: content.source_record_id ?? null,
    first_seen: formatTime(claim.first_seen),
    last_seen: formatTime(claim.last_seen),
    observed_at: formatTime(claim.observed_at),
    valid_from: claim.valid_from === null ? null : formatTime(claim.valid_from),
    valid_to: claim.valid_to === null ? null : formatTime(claim.valid_to),
    confidence: content.confidence ?? 1,
    properties: content.properties ?? {},
  };
}

/**
 * Takes the first claim, widens its first and last seen times to cover all the claims, and adds the properties that
 * only the others have.
 */
export function combineClaims(claims: readonly Claim[], workspace: string, now: number): CombinedClaim {
  const [leading, ...others] = claims as [Claim, ...Claim[]];
  const lastSeen = Math.max(...claims.map((claim) => claim.last_seen));
  const record = toProvenance({
    ...leading,
    first_seen: Math.min(...claims.map((claim) => claim.first_seen)),
    last_seen: lastSeen,
  });
  for (const other of others) record.properties = { ...parseContent(other).properties, ...record.properties };
  const age = Math.max(0, now - lastSeen);
  const state = leading.valid_to !== null && leading.valid_to <= now ? "expired" : age > FRESH_MS ? "stale" : "fresh";
  return {
    ...record,
    freshness: { state, age_seconds: Math.floor(age / 1000) },
    workspace,
    schema_version: SCHEMA_VERSION,
  };
}
