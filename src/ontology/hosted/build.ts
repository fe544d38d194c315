/** Makes a hosted record field by field from the allowlist. A record that is already one comes out the same. */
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
import { keyOf } from "../ids.ts";
import {
  describeEvidence,
  ENTITIES,
  EVENTS,
  EVIDENCE,
  hostedType,
  isEventId,
  LINKS,
  type Shapes,
  type Values,
} from "./allowlist.ts";

/** Why a record may not leave: the field that rules it out. */
export type Barred = string;

function pick(shapes: Shapes = {}, offered: Values = {}): Values {
  return Object.fromEntries(
    Object.entries(shapes).flatMap(([name, fits]) => (fits(offered[name]) ? [[name, offered[name]]] : [])),
  );
}

function unlessEmpty(properties: Values): Values | undefined {
  return Object.keys(properties).length > 0 ? properties : undefined;
}

/** Times and a number, which the sync route itself refuses in any other form. */
function claimOf(record: EntityInput | RelationshipInput): Partial<EntityInput & RelationshipInput> {
  const { observed_at, first_seen, last_seen, valid_from, valid_to, confidence } = record;
  return { observed_at, first_seen, last_seen, valid_from, valid_to, confidence };
}

function entity(record: EntityInput): EntityInput | Barred {
  const { id, type } = record;
  if (!Object.hasOwn(ENTITIES, type)) return "type";
  const listed = hostedType(id);
  const row = listed === type && ENTITIES[listed];
  if (!row) return "id";
  const properties = pick(row.properties, record.properties);
  return {
    id,
    type,
    name: row.name?.(record.name) ? record.name : row.named?.(properties),
    aliases: row.alias && [keyOf(id)],
    source_record_id: keyOf(id),
    properties: unlessEmpty(properties),
    ...claimOf(record),
  };
}

function barredLink({ type = "", from = "", to = "" }: WithdrawalInput): Barred | undefined {
  if (!Object.hasOwn(LINKS, type)) return "type";
  const rule: RelationshipRule = RELATIONSHIPS[type as RelationshipType];
  const ends = { from: hostedType(from), to: hostedType(to) };
  return (["from", "to"] as const).find((side) => !rule[side].some((allowed) => allowed === ends[side]));
}

function relationship(record: RelationshipInput): RelationshipInput | Barred {
  const { type, from, to } = record;
  const barred = barredLink(record);
  if (barred) return barred;
  const properties = unlessEmpty(pick(LINKS[type as RelationshipType], record.properties));
  return { type, from, to, properties, ...claimOf(record) };
}

function evidence(record: EvidenceInput & { properties?: Values }): EvidenceInput | Barred {
  const { entity_id, locator, summary, observed_at } = record;
  if (!hostedType(entity_id)) return "entity_id";
  if (!EVIDENCE.locator(locator)) return "locator";
  const described = describeEvidence(pick(EVIDENCE.properties, record.properties));
  return { entity_id, locator, summary: EVIDENCE.summary(summary) ? summary : described, observed_at };
}

function event(record: EventInput): EventInput | Barred {
  const { entity_id, type = "", time, observed_at } = record;
  const row = Object.hasOwn(EVENTS, type) && EVENTS[type];
  if (!row) return "type";
  if (!hostedType(entity_id)) return "entity_id";
  const properties = pick(row.properties, record.properties);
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

function merge({ from, into, observed_at }: MergeInput): MergeInput | Barred {
  if (!hostedType(from)) return "from";
  return into === null || hostedType(into) ? { from, into, observed_at } : "into";
}

function withdrawal(record: WithdrawalInput): WithdrawalInput | Barred {
  const { id, type, from, to, observed_at } = record;
  if (id !== undefined) return hostedType(id) ? { id, observed_at } : "id";
  return barredLink(record) ?? { type, from, to, observed_at };
}

/** The builder for each list of a sync body. */
export const HOSTED_BUILDERS = {
  entities: entity,
  relationships: relationship,
  evidence,
  events: event,
  merges: merge,
  withdrawals: withdrawal,
};
