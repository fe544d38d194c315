/**
 * The statements that apply a batch. Nothing is read first: each row carries its time, source and hash, and the SQL
 * keeps whichever of it and the stored row is later. So batches may apply in any order, and two writers cannot undo
 * each other.
 * In each, `?1` is the workspace, `?2` the rows as JSON, `?3` the time of receipt and `?4` the actor.
 */
import type { SqlValue, Statement } from "../../base/mod.ts";
import type { SyncRows } from "./row-builder.ts";

export interface WriteContext {
  workspace: string;
  /** Epoch milliseconds. */
  receivedAt: number;
  /** Who is recorded in the change history. */
  actor: string;
}

/** The columns of a row from the given index on. */
function columns(from: number, count: number): string {
  return Array.from({ length: count }, (_, index) => `j.value ->> ${from + index}`).join(", ");
}

function entityAt(index: number, alias: string): string {
  return `CROSS JOIN entities ${alias} ON ${alias}.workspace = ?1 AND ${alias}.id = j.value ->> ${index}`;
}

const ROWS = "json_each(?2) j";
const BATCH_ENTITIES = "SELECT e.n FROM json_each(?2) j CROSS JOIN entities e ON e.workspace = ?1 AND e.id = j.value";
const CLAIM_FIELDS =
  "source, observed_at, hash, withdrawn, first_seen, last_seen, valid_from, valid_to, content, received_at, actor";
const IS_LATER = "(excluded.observed_at, excluded.hash) > (observed_at, hash)";
const KEEP_LATER = `
  ${["observed_at", "hash", "withdrawn", "valid_from", "valid_to", "content", "received_at", "actor"].map((name) => `${name} = iif(${IS_LATER}, excluded.${name}, ${name})`).join(", ")},
  first_seen = coalesce(min(first_seen, excluded.first_seen), first_seen, excluded.first_seen),
  last_seen = coalesce(max(last_seen, excluded.last_seen), last_seen, excluded.last_seen)
  WHERE ${IS_LATER} OR (excluded.first_seen < first_seen OR excluded.last_seen > last_seen) IS NOT false`;

const INSERT_ENTITIES = `INSERT OR IGNORE INTO entities (workspace, id, type) SELECT ?1, ${columns(0, 2)} FROM ${ROWS}`;

const CLAIM_ENTITIES = `
  INSERT INTO entity_claims (entity, ${CLAIM_FIELDS}) SELECT e.n, ${columns(1, 9)}, ?3, ?4 FROM ${ROWS} ${entityAt(0, "e")} WHERE true
  ON CONFLICT DO UPDATE SET ${KEEP_LATER}`;

const SUMMARISE = `
  UPDATE entities SET (live, last_seen, sourced) = (
    SELECT count(*) > 0, max(c.last_seen), count(c.content ->> 'source_record_id') > 0
    FROM entity_claims c WHERE c.entity = entities.n AND NOT c.withdrawn)
  WHERE n IN (${BATCH_ENTITIES})`;

/** Each property on which the sources of a listed entity disagree, with its values by source. */
const DISAGREEMENTS = `
  SELECT entity, property, json_group_object(source, json(value)) AS claims FROM (
    SELECT c.entity, p.key AS property, c.source,
      CASE WHEN p.type IN ('object', 'array') THEN p.value WHEN p.type IN ('true', 'false', 'null') THEN p.type ELSE json_quote(p.atom) END || '' AS value
    FROM entity_claims c, json_each(c.content, '$.properties') p
    WHERE c.entity IN (${BATCH_ENTITIES} WHERE (SELECT count(*) FROM entity_claims WHERE entity = e.n) > 1)
    ORDER BY c.entity, p.key, c.source LIMIT -1)
  GROUP BY entity, property HAVING count(DISTINCT value) > 1`;

const DROP_CONFLICTS = `
  DELETE FROM conflicts WHERE entity IN (${BATCH_ENTITIES}) AND (entity, property, claims) NOT IN (${DISAGREEMENTS})`;
const OPEN_CONFLICTS = `INSERT OR IGNORE INTO conflicts (entity, property, claims) ${DISAGREEMENTS}`;

/** An entity with each item of its list, as `k`. */
const EACH_ITEM = `${ROWS} ${entityAt(0, "e")} CROSS JOIN json_each(j.value, '$[1]') k`;
const INSERT_ALIASES = `INSERT OR IGNORE INTO aliases (entity, alias) SELECT e.n, k.value FROM ${EACH_ITEM}`;
const INSERT_TERMS = `
  INSERT OR IGNORE INTO search_terms (entity, term, whole, named, workspace, type)
  SELECT e.n, k.value ->> 0, k.value ->> 1, k.value ->> 2, ?1, e.type FROM ${EACH_ITEM}`;

const CLAIM_RELATIONSHIPS = `
  INSERT INTO relationships (from_n, type, to_n, ${CLAIM_FIELDS})
  SELECT f.n, j.value ->> 1, t.n, ${columns(3, 9)}, ?3, ?4 FROM ${ROWS} ${entityAt(0, "f")} ${entityAt(2, "t")} WHERE true
  ON CONFLICT DO UPDATE SET ${KEEP_LATER}`;

const IS_LINKED = `(
  EXISTS (SELECT 1 FROM relationships WHERE from_n = entities.n AND NOT withdrawn) OR
  EXISTS (SELECT 1 FROM relationships WHERE to_n = entities.n AND NOT withdrawn))`;
const MARK_LINKED = `UPDATE entities SET linked = 1 WHERE n IN (${BATCH_ENTITIES} WHERE NOT e.linked) AND ${IS_LINKED}`;
const MARK_UNLINKED = `UPDATE entities SET linked = 0 WHERE n IN (${BATCH_ENTITIES}) AND NOT ${IS_LINKED}`;

const UPSERT_EVIDENCE = `
  INSERT INTO evidence_references (entity, source, locator, observed_at, hash, content_hash, summary)
  SELECT e.n, ${columns(1, 6)} FROM ${ROWS} ${entityAt(0, "e")} WHERE true
  ON CONFLICT DO UPDATE SET observed_at = excluded.observed_at, hash = excluded.hash, content_hash = excluded.content_hash, summary = excluded.summary
  WHERE ${IS_LATER}`;

const INSERT_EVENTS = `
  INSERT OR IGNORE INTO entity_events (entity, time, id, type, source, summary, properties)
  SELECT e.n, ${columns(1, 6)} FROM ${ROWS} ${entityAt(0, "e")}`;

const UPSERT_MERGES = `
  INSERT INTO merges (entity, into_n, source, observed_at, hash, reason, received_at, actor)
  SELECT e.n, (SELECT n FROM entities WHERE workspace = ?1 AND id = j.value ->> 1), ${columns(2, 4)}, ?3, ?4
  FROM ${ROWS} ${entityAt(0, "e")} WHERE true
  ON CONFLICT DO UPDATE SET into_n = excluded.into_n, source = excluded.source, observed_at = excluded.observed_at, hash = excluded.hash,
    reason = excluded.reason, received_at = excluded.received_at, actor = excluded.actor
  WHERE (excluded.observed_at, excluded.source, excluded.hash) > (observed_at, source, hash)`;

/** The change is recorded on both entities, because after an unmerge each has its own history again. */
const RECORD_MERGES = `
  INSERT INTO changes (entity, time, action, source, actor, after)
  SELECT side.value, m.received_at, iif(m.into_n IS NULL, 'unmerged', 'merged'), m.source, m.actor,
    json_object('from', e.id, 'into', (SELECT id FROM entities WHERE n = coalesce(m.into_n, e.merged_into)), 'reason', m.reason)
  FROM entities e JOIN merges m ON m.entity = e.n, json_each(json_array(e.n, coalesce(m.into_n, e.merged_into))) side
  WHERE e.n IN (${BATCH_ENTITIES}) AND e.merged_into IS NOT m.into_n`;
const APPLY_MERGES = `UPDATE entities SET merged_into = (SELECT into_n FROM merges WHERE entity = entities.n) WHERE n IN (${BATCH_ENTITIES})`;

const WITHDRAWN_COLUMN = 6;
/** The largest value that D1 can bind. */
const MAX_VALUE_BYTES = 2_000_000;

/**
 * The rows as JSON, halved until each part fits in one value. Rows can be larger than the body that they came from,
 * because each repeats what the batch said once.
 */
function splitJson(list: readonly unknown[]): string[] {
  if (list.length === 0) return [];
  const json = JSON.stringify(list);
  const fits = json.length * 3 <= MAX_VALUE_BYTES || new TextEncoder().encode(json).length <= MAX_VALUE_BYTES;
  if (fits || list.length === 1) return [json];
  const half = list.length >> 1;
  return [...splitJson(list.slice(0, half)), ...splitJson(list.slice(half))];
}

export function buildStatements(rows: SyncRows, { workspace, receivedAt, actor }: WriteContext): Statement[] {
  function step(sql: string, list: readonly unknown[]): Statement[] {
    const receiptParams = sql.includes("?3") ? [receivedAt, actor] : [];
    return splitJson(list).map((json) => ({ sql, params: [workspace, json, ...receiptParams] }));
  }
  const ids = (list: SqlValue[][], ...indexes: number[]): SqlValue[] => [
    ...new Set(list.flatMap((row) => indexes.map((index) => row[index] ?? null))),
  ];
  const claimed = ids(rows.claims, 0);
  const merged = ids(rows.merges, 0);
  return [
    step(INSERT_ENTITIES, [...rows.named]),
    step(CLAIM_ENTITIES, rows.claims),
    step(SUMMARISE, claimed),
    step(DROP_CONFLICTS, claimed),
    step(OPEN_CONFLICTS, claimed),
    step(INSERT_ALIASES, rows.aliases),
    step(INSERT_TERMS, rows.terms),
    step(CLAIM_RELATIONSHIPS, rows.relationships),
    step(MARK_LINKED, ids(rows.relationships, 0, 2)),
    step(
      MARK_UNLINKED,
      ids(
        rows.relationships.filter((row) => row[WITHDRAWN_COLUMN] === 1),
        0,
        2,
      ),
    ),
    step(UPSERT_EVIDENCE, rows.evidence),
    step(INSERT_EVENTS, rows.events),
    step(UPSERT_MERGES, rows.merges),
    step(RECORD_MERGES, merged),
    step(APPLY_MERGES, merged),
  ].flat();
}
