/** Turns a checked body into the rows that the statements read. The first bad record refuses the whole batch. */

import { canonicalJson, nameFor, ProblemError, parseTime, type SqlValue, valueHash } from "../../base/mod.ts";
import { findSecrets } from "../../base/redact/mod.ts";
import {
  ENTITY_TYPES,
  type EntityInput,
  type EntityType,
  type EventInput,
  type EvidenceInput,
  type MergeInput,
  RELATIONSHIPS,
  type RelationshipInput,
  type RelationshipRule,
  type RelationshipType,
  type SyncBody,
  type WithdrawalInput,
} from "../../contracts/mod.ts";
import { type ParsedId, parseId } from "../ids.ts";
import { fieldError } from "./check.ts";
import { sanitiseProperties, sanitiseText } from "./properties.ts";

/** Each row is a list of values, in the order in which its statement reads them. */
export interface SyncRows {
  /** Every ID that the batch names, with its type. */
  named: Map<string, EntityType>;
  claims: SqlValue[][];
  relationships: SqlValue[][];
  aliases: [id: string, aliases: string[]][];
  terms: [id: string, terms: SqlValue[][]][];
  evidence: SqlValue[][];
  events: SqlValue[][];
  merges: SqlValue[][];
}

/** A batch while its rows are made. */
interface RowBuilder {
  body: SyncBody;
  /** The batch's time. */
  observedAt: number;
  rows: SyncRows;
  parsed: Map<string, ParsedId>;
}

/** Above any hash of content, so that a withdrawal wins a tie in time. */
const WITHDRAWN_HASH = 2 ** 52;
const KNOWN_TYPES: ReadonlySet<string> = new Set(ENTITY_TYPES);
/** The kinds of secret that are known by their own shape. In an ID, `token:abc` is no assignment. */
const SELF_EVIDENT_SECRET = /-(?:token|key)$|^jwt$/;

function parseTimeField(text: string | null | undefined, path: string): number | undefined {
  if (text === undefined || text === null) return undefined;
  const time = parseTime(text);
  if (time === undefined)
    throw fieldError("invalid_request", path, "Expected an RFC 3339 time, such as 2026-01-31T12:00:00Z");
  return time;
}

function parseIdField(builder: RowBuilder, text: string, path: string): ParsedId {
  let parsed = builder.parsed.get(text);
  if (parsed) return parsed;
  try {
    parsed = parseId(text);
  } catch (error) {
    throw error instanceof ProblemError ? fieldError(error.code, path, error.message) : error;
  }
  const holdsSecret =
    findSecrets(parsed.id).some(({ kind }) => SELF_EVIDENT_SECRET.test(kind)) || /:\/\/[^/@]*:[^/@]*@/.test(parsed.key);
  if (holdsSecret) throw fieldError("invalid_id", path, "Not a valid ID: it holds a secret");
  builder.parsed.set(text, parsed);
  builder.rows.named.set(parsed.id, parsed.type);
  return parsed;
}

function sourceAndTime(
  builder: RowBuilder,
  record: { source?: string; observed_at?: string },
  path: string,
): [string, number] {
  return [
    sanitiseText(record.source ?? builder.body.source),
    parseTimeField(record.observed_at, `${path}/observed_at`) ?? builder.observedAt,
  ];
}

/** The columns that claims of entities and of relationships share. */
function claimColumns(builder: RowBuilder, record: Omit<EntityInput, "id" | "type">, path: string): SqlValue[] {
  const [source, observedAt] = sourceAndTime(builder, record, path);
  const [firstSeen, lastSeen, from, to] = (["first_seen", "last_seen", "valid_from", "valid_to"] as const).map(
    (field) => (record[field] ? parseTimeField(record[field], `${path}/${field}`) : undefined),
  );
  if (from !== undefined && to !== undefined && to < from)
    throw fieldError("invalid_request", `${path}/valid_to`, "It is before valid_from");
  const content = canonicalJson({
    name: record.name && sanitiseText(record.name),
    source_record_id: record.source_record_id ? sanitiseText(record.source_record_id) : undefined,
    confidence: record.confidence === 1 ? undefined : record.confidence,
    properties: sanitiseProperties(record.properties, `${path}/properties`),
  });
  const last = lastSeen ?? Math.max(observedAt, firstSeen ?? observedAt);
  const seen = [Math.min(firstSeen ?? observedAt, last), last];
  return [
    source,
    observedAt,
    valueHash(`${content} ${from} ${to}`),
    0,
    ...seen,
    from ?? null,
    to ?? null,
    content === "{}" ? null : content,
  ];
}

function addEntity(builder: RowBuilder, entity: EntityInput, path: string): void {
  if (!KNOWN_TYPES.has(entity.type))
    throw fieldError("unknown_entity_type", `${path}/type`, "This is not an entity type");
  const { id, type, key } = parseIdField(builder, entity.id, `${path}/id`);
  if (type !== entity.type)
    throw fieldError("invalid_id", `${path}/id`, `This is the ID of a ${type}, not of a ${entity.type}`);
  const { claims, aliases, terms } = builder.rows;
  claims.push([id, ...claimColumns(builder, entity, path)]);

  const others = [entity.id, ...(entity.aliases ?? [])].filter((alias) => alias !== id).map(sanitiseText);
  if (others.length > 0) aliases.push([id, others]);
  const lowered = id.toLowerCase();
  const names = [id, key, ...(entity.name ? [sanitiseText(entity.name)] : []), ...others].map((name) =>
    name.toLowerCase(),
  );
  const toSearchTerm = (term: string): SqlValue[] =>
    term === lowered ? [term, 1, 0] : [term, lowered.includes(term) ? 0 : 1, 1];
  terms.push([id, [...new Set(names)].map(toSearchTerm)]);
}

function parseRelationshipEnds(
  builder: RowBuilder,
  { type, from, to }: Pick<RelationshipInput, "type" | "from" | "to">,
  path: string,
): [string, string, string] {
  if (!Object.hasOwn(RELATIONSHIPS, type))
    throw fieldError("unknown_relationship_type", `${path}/type`, "This is not a relationship type");
  const rule: RelationshipRule = RELATIONSHIPS[type as RelationshipType];
  const end = (side: "from" | "to", text: string): string => {
    const parsed = parseIdField(builder, text, `${path}/${side}`);
    if (rule[side].includes(parsed.type)) return parsed.id;
    throw fieldError(
      "invalid_request",
      `${path}/${side}`,
      `${type} goes ${side} ${rule[side].join(" or ")}, not ${side} ${parsed.type}`,
    );
  };
  return [end("from", from), type, end("to", to)];
}

function addRelationship(builder: RowBuilder, relationship: RelationshipInput, path: string): void {
  builder.rows.relationships.push([
    ...parseRelationshipEnds(builder, relationship, path),
    ...claimColumns(builder, { ...relationship, name: undefined }, path),
  ]);
}

function addEvidence(builder: RowBuilder, evidence: EvidenceInput, path: string): void {
  const { id } = parseIdField(builder, evidence.entity_id, `${path}/entity_id`);
  const [source, observedAt] = sourceAndTime(builder, evidence, path);
  const content = [evidence.content_hash ? sanitiseText(evidence.content_hash) : null, sanitiseText(evidence.summary)];
  builder.rows.evidence.push([
    id,
    source,
    sanitiseText(evidence.locator),
    observedAt,
    valueHash(content.join(" ")),
    ...content,
  ]);
}

function addEvent(builder: RowBuilder, event: EventInput, path: string): void {
  const { id } = parseIdField(builder, event.entity_id, `${path}/entity_id`);
  const [source, observedAt] = sourceAndTime(builder, event, path);
  const properties = sanitiseProperties(event.properties, `${path}/properties`);
  const content = [
    sanitiseText(event.type ?? "event"),
    source,
    sanitiseText(event.summary ?? ""),
    properties ? canonicalJson(properties) : null,
  ];
  const time = parseTimeField(event.time, `${path}/time`) ?? observedAt;
  // Named by its content, so that sending it again adds nothing.
  builder.rows.events.push([id, time, nameFor(canonicalJson([id, time, event.id, content])), ...content]);
}

function addMerge(builder: RowBuilder, merge: MergeInput, path: string): void {
  const from = parseIdField(builder, merge.from, `${path}/from`);
  const into = merge.into === null ? undefined : parseIdField(builder, merge.into, `${path}/into`);
  if (into && (into.type !== from.type || into.id === from.id)) {
    throw fieldError("invalid_request", `${path}/into`, "An entity can be merged only into another of its own type");
  }
  const reason = merge.reason ? sanitiseText(merge.reason) : null;
  builder.rows.merges.push([
    from.id,
    into?.id ?? null,
    ...sourceAndTime(builder, merge, path),
    valueHash(`${into?.id} ${reason}`),
    reason,
  ]);
}

function addWithdrawal(builder: RowBuilder, withdrawal: WithdrawalInput, path: string): void {
  const { id, type, from, to } = withdrawal;
  const withdrawnClaim = [...sourceAndTime(builder, withdrawal, path), WITHDRAWN_HASH, 1, null, null, null, null, null];
  if (type !== undefined && from !== undefined && to !== undefined) {
    builder.rows.relationships.push([...parseRelationshipEnds(builder, { type, from, to }, path), ...withdrawnClaim]);
  } else if (id !== undefined) {
    builder.rows.claims.push([parseIdField(builder, id, `${path}/id`).id, ...withdrawnClaim]);
  } else {
    throw fieldError(
      "invalid_request",
      path,
      "A withdrawal needs an entity's id, or a relationship's type, from and to",
    );
  }
}

export function buildRows(body: SyncBody, receivedAt: number): SyncRows {
  const rows: SyncRows = {
    named: new Map(),
    claims: [],
    relationships: [],
    aliases: [],
    terms: [],
    evidence: [],
    events: [],
    merges: [],
  };
  const builder: RowBuilder = {
    body,
    observedAt: parseTimeField(body.observed_at, "/observed_at") ?? receivedAt,
    rows,
    parsed: new Map(),
  };
  function each<T>(
    name: string,
    records: readonly T[] | undefined,
    add: (builder: RowBuilder, record: T, path: string) => void,
  ): void {
    for (const [index, record] of (records ?? []).entries()) add(builder, record, `/${name}/${index}`);
  }
  each("entities", body.entities, addEntity);
  each("relationships", body.relationships, addRelationship);
  each("evidence", body.evidence, addEvidence);
  each("events", body.events, addEvent);
  each("merges", body.merges, addMerge);
  each("withdrawals", body.withdrawals, addWithdrawal);
  return rows;
}
