/** What a source sends to the ontology. Whatever a record leaves out comes from its batch. */

import { type Static, Type } from "@sinclair/typebox";
import { orNull } from "../base/schema/mod.ts";
import { ONTOLOGY_LIMITS, SCHEMA_VERSION } from "./ontology-types.ts";

const { idLength, summaryLength, aliases, batch } = ONTOLOGY_LIMITS;
const Id = Type.String({ description: "`<kind>:<namespace>:<key>`, or a package URL" });
const Name = Type.String({ minLength: 1, maxLength: idLength });
const Time = Type.String({ description: "RFC 3339" });
const OpenTime = Type.Optional(Type.Union([Time, Type.Null()]));
const Properties = Type.Record(Type.String(), Type.Unknown(), {
  description: "At most 32 keys, 4 KiB, and 3 levels of nesting",
});

const SOURCED = {
  workspace: Type.Optional(Type.String()),
  source: Type.Optional(Type.String({ minLength: 1, maxLength: 128 })),
  observed_at: Type.Optional(Time),
};

const CLAIM = {
  ...SOURCED,
  schema_version: Type.Optional(Type.Literal(SCHEMA_VERSION)),
  source_record_id: Type.Optional(Type.Union([Name, Type.Null()])),
  first_seen: Type.Optional(Time),
  last_seen: Type.Optional(Time),
  valid_from: OpenTime,
  valid_to: OpenTime,
  confidence: Type.Optional(Type.Number({ minimum: 0, maximum: 1 })),
  properties: Type.Optional(Properties),
};

export const EntityInputSchema = Type.Object({
  id: Id,
  type: Type.String(),
  name: Type.Optional(Name),
  aliases: Type.Optional(Type.Array(Name, { maxItems: aliases })),
  ...CLAIM,
});
export type EntityInput = Static<typeof EntityInputSchema>;

export const RelationshipInputSchema = Type.Object({ type: Type.String(), from: Id, to: Id, ...CLAIM });
export type RelationshipInput = Static<typeof RelationshipInputSchema>;

export const EvidenceInputSchema = Type.Object({
  entity_id: Id,
  locator: Type.String({ minLength: 1, maxLength: 1024 }),
  content_hash: Type.Optional(Type.Union([Type.String({ maxLength: 160 }), Type.Null()])),
  summary: Type.String({ maxLength: summaryLength }),
  ...SOURCED,
});
export type EvidenceInput = Static<typeof EvidenceInputSchema>;

export const EventInputSchema = Type.Object({
  entity_id: Id,
  id: Type.Optional(Name),
  type: Type.Optional(Type.String({ minLength: 1, maxLength: 64, description: "Such as `finding.status`" })),
  time: Type.Optional(Time),
  summary: Type.Optional(Type.String({ maxLength: summaryLength })),
  properties: Type.Optional(Properties),
  ...SOURCED,
});
export type EventInput = Static<typeof EventInputSchema>;

export const MergeInputSchema = Type.Object({
  from: Id,
  into: orNull(Id, "The entity to merge into, or null to undo the merge"),
  reason: Type.Optional(Type.String({ maxLength: summaryLength })),
  ...SOURCED,
});
export type MergeInput = Static<typeof MergeInputSchema>;

/** A source withdraws its own claim, about an entity by `id` or about a relationship by `type`, `from` and `to`. */
export const WithdrawalInputSchema = Type.Object({
  id: Type.Optional(Id),
  type: Type.Optional(Type.String()),
  from: Type.Optional(Id),
  to: Type.Optional(Id),
  ...SOURCED,
});
export type WithdrawalInput = Static<typeof WithdrawalInputSchema>;

export const SyncBodySchema = Type.Object({
  schema_version: Type.Literal(SCHEMA_VERSION),
  workspace: Type.String(),
  source: Type.String({ minLength: 1, maxLength: 128 }),
  observed_at: Type.Optional(Time),
  entities: Type.Array(EntityInputSchema, { maxItems: batch.entities }),
  relationships: Type.Array(RelationshipInputSchema, { maxItems: batch.relationships }),
  evidence: Type.Optional(Type.Array(EvidenceInputSchema, { maxItems: batch.evidence })),
  events: Type.Optional(Type.Array(EventInputSchema, { maxItems: batch.events })),
  merges: Type.Optional(Type.Array(MergeInputSchema, { maxItems: batch.merges })),
  withdrawals: Type.Optional(Type.Array(WithdrawalInputSchema, { maxItems: batch.withdrawals })),
});
export type SyncBody = Static<typeof SyncBodySchema>;

export const ReceiptSchema = Type.Object({
  receipt_id: Type.String(),
  idempotency_key: Type.Union([Type.String(), Type.Null()]),
  payload_sha256: Type.String({ description: "The hash of the body with its keys sorted and no spacing" }),
  received_at: Time,
  counts: Type.Record(Type.String(), Type.Integer(), { description: "How many records each list in the request had" }),
});
export type Receipt = Static<typeof ReceiptSchema>;
