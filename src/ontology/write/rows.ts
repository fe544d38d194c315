/** Turns a validated body into the rows that the statements read. The first bad record rejects the whole batch. */

import { canonicalJson, contentId, type SqlValue, valueHash } from "../../base/mod.ts";
import {
  ENTITY_TYPES,
  type EntityInput,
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
import { parseAbsoluteTime } from "../parameters.ts";
import { fieldError } from "./check.ts";
import { sanitiseProperties, sanitiseText } from "./properties.ts";
import { claimColumns, parseIdField, type RowBuilder, type SyncRows, sourceAndTime } from "./row-builder.ts";

/** Higher than any content hash, so that a withdrawal wins against a claim with the same time. */
const WITHDRAWN_HASH = 2 ** 52;
const KNOWN_TYPES: ReadonlySet<string> = new Set(ENTITY_TYPES);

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
  const time = parseAbsoluteTime(`${path}/time`, event.time) ?? observedAt;
  // The event's ID is a hash of its content, so that sending it again adds nothing.
  builder.rows.events.push([id, time, contentId(canonicalJson([id, time, event.id, content])), ...content]);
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
    observedAt: parseAbsoluteTime("/observed_at", body.observed_at) ?? receivedAt,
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
