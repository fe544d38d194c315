/** Builds the hosted form of a record field by field from the allowlist. A record already in that form is unchanged. */
import {
  type EntityInput,
  type EventInput,
  type EvidenceInput,
  type MergeInput,
  RELATIONSHIPS,
  type RelationshipInput,
  type RelationshipRule,
  type RelationshipType,
  type WithdrawalInput,
} from "../../contracts/mod.ts";
import { idKey } from "../ids.ts";
import {
  ALLOWED_ENTITIES,
  ALLOWED_EVENTS,
  ALLOWED_EVIDENCE,
  ALLOWED_RELATIONSHIPS,
  describeEvidence,
  hostedType,
  isEventId,
  type Properties,
  type PropertyValidators,
} from "./allowlist.ts";

/** The name of the field that keeps a record from leaving the machine. */
export type RejectedField = string;

function pickAllowed(validators: PropertyValidators = {}, offered: Properties = {}): Properties {
  return Object.fromEntries(
    Object.entries(validators).flatMap(([name, isValid]) => (isValid(offered[name]) ? [[name, offered[name]]] : [])),
  );
}

function unlessEmpty(properties: Properties): Properties | undefined {
  return Object.keys(properties).length > 0 ? properties : undefined;
}

/** These are times and a number. They need no check here, because the sync route rejects them in any other form. */
function pickClaimFields(record: EntityInput | RelationshipInput): Partial<EntityInput & RelationshipInput> {
  const { observed_at, first_seen, last_seen, valid_from, valid_to, confidence } = record;
  return { observed_at, first_seen, last_seen, valid_from, valid_to, confidence };
}

function buildEntity(record: EntityInput): EntityInput | RejectedField {
  const { id, type } = record;
  if (!Object.hasOwn(ALLOWED_ENTITIES, type)) return "type";
  const allowedType = hostedType(id);
  const row = allowedType === type && ALLOWED_ENTITIES[allowedType];
  if (!row) return "id";
  const properties = pickAllowed(row.properties, record.properties);
  const otherNames = (row.otherName && record.aliases?.filter(row.otherName)) ?? [];
  return {
    id,
    type,
    name: row.name?.(record.name) ? record.name : row.buildName?.(properties),
    aliases: row.alias ? [idKey(id)] : otherNames.length > 0 ? otherNames : undefined,
    source_record_id: idKey(id),
    properties: unlessEmpty(properties),
    ...pickClaimFields(record),
  };
}

function findRejectedLinkField({ type = "", from = "", to = "" }: WithdrawalInput): RejectedField | undefined {
  if (!Object.hasOwn(ALLOWED_RELATIONSHIPS, type)) return "type";
  const rule: RelationshipRule = RELATIONSHIPS[type as RelationshipType];
  const ends = { from: hostedType(from), to: hostedType(to) };
  return (["from", "to"] as const).find((side) => !rule[side].some((allowed) => allowed === ends[side]));
}

function buildRelationship(record: RelationshipInput): RelationshipInput | RejectedField {
  const { type, from, to } = record;
  const rejected = findRejectedLinkField(record);
  if (rejected) return rejected;
  const properties = unlessEmpty(pickAllowed(ALLOWED_RELATIONSHIPS[type as RelationshipType], record.properties));
  return { type, from, to, properties, ...pickClaimFields(record) };
}

function buildEvidence(record: EvidenceInput & { properties?: Properties }): EvidenceInput | RejectedField {
  const { entity_id, locator, summary, observed_at } = record;
  if (!hostedType(entity_id)) return "entity_id";
  if (!ALLOWED_EVIDENCE.locator(locator)) return "locator";
  const described = describeEvidence(pickAllowed(ALLOWED_EVIDENCE.properties, record.properties));
  return { entity_id, locator, summary: ALLOWED_EVIDENCE.summary(summary) ? summary : described, observed_at };
}

function buildEvent(record: EventInput): EventInput | RejectedField {
  const { entity_id, type = "", time, observed_at } = record;
  const row = Object.hasOwn(ALLOWED_EVENTS, type) && ALLOWED_EVENTS[type];
  if (!row) return "type";
  if (!hostedType(entity_id)) return "entity_id";
  const properties = pickAllowed(row.properties, record.properties);
  const id = isEventId(record.id) ? record.id : undefined;
  return {
    entity_id,
    id,
    type,
    time,
    summary: row.summary(properties),
    properties: unlessEmpty(properties),
    observed_at,
  };
}

function buildMerge({ from, into, observed_at }: MergeInput): MergeInput | RejectedField {
  // Merging two MCP servers would change what other machines are shown to have.
  if (!hostedType(from) || hostedType(from) === "service") return "from";
  return into === null || hostedType(into) ? { from, into, observed_at } : "into";
}

function buildWithdrawal(record: WithdrawalInput): WithdrawalInput | RejectedField {
  const { id, type, from, to, observed_at } = record;
  if (id !== undefined) return hostedType(id) ? { id, observed_at } : "id";
  return findRejectedLinkField(record) ?? { type, from, to, observed_at };
}

/** The builder for each list of a sync body. */
export const HOSTED_BUILDERS = {
  entities: buildEntity,
  relationships: buildRelationship,
  evidence: buildEvidence,
  events: buildEvent,
  merges: buildMerge,
  withdrawals: buildWithdrawal,
};
