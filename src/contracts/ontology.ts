/** The ontology's responses. */
import { type Static, Type } from "@sinclair/typebox";
import { SEVERITIES } from "../base/mod.ts";
import { oneOf, orNull } from "../base/schema/mod.ts";
import { ENTITY_TYPES, RELATIONSHIP_TYPES, SCHEMA_VERSION } from "./ontology-types.ts";
import { PAGE_END } from "./page.ts";

const Text = Type.String();
const Time = Type.String({ description: "RFC 3339, in UTC" });
const Count = Type.Integer({ minimum: 0 });
const Properties = Type.Record(Type.String(), Type.Unknown());
const Truncated = Type.Optional(Type.Literal(true, { description: "Present when the list was cut off at its limit" }));

const CLAIM = {
  source: Text,
  source_record_id: orNull(Text),
  first_seen: Time,
  last_seen: Time,
  observed_at: Time,
  valid_from: orNull(Time),
  valid_to: orNull(Time),
  confidence: Type.Number(),
  properties: Properties,
};

const RECORD = {
  ...CLAIM,
  freshness: Type.Object({ state: oneOf(["fresh", "stale", "expired"]), age_seconds: Count }),
  workspace: Text,
  schema_version: Type.Literal(SCHEMA_VERSION),
};

export const EntitySchema = Type.Object({
  id: Text,
  type: oneOf(ENTITY_TYPES),
  name: Text,
  aliases: Type.Array(Text),
  aliases_truncated: Truncated,
  ...RECORD,
});
export type Entity = Static<typeof EntitySchema>;

export const RelationshipSchema = Type.Object({
  id: Text,
  type: oneOf(RELATIONSHIP_TYPES),
  from: Text,
  to: Text,
  ...RECORD,
});
export type Relationship = Static<typeof RelationshipSchema>;

/** One source's claim. `entity_id` differs from the entity's own for a claim that came with a merge. */
const ProvenanceSchema = Type.Object({ entity_id: Text, name: orNull(Text), ...CLAIM });
export type Provenance = Static<typeof ProvenanceSchema>;

const EvidenceReferenceSchema = Type.Object({
  entity_id: Text,
  source: Text,
  locator: Text,
  content_hash: Type.Optional(Text),
  summary: Text,
  observed_at: Time,
});
export type EvidenceReference = Static<typeof EvidenceReferenceSchema>;

export const ConflictSchema = Type.Object({
  entity_id: Text,
  property: Text,
  state: oneOf(["open", "resolved"]),
  claims: Type.Array(Type.Object({ source: Text, value: Type.Unknown() })),
  /** The source whose value was chosen. */
  resolved_to: orNull(Text),
  resolved_by: orNull(Text),
});
export type Conflict = Static<typeof ConflictSchema>;

export const ConflictsPageSchema = Type.Object({ items: Type.Array(ConflictSchema), ...PAGE_END });
export type ConflictsPage = Static<typeof ConflictsPageSchema>;

const ChangeSchema = Type.Object({
  time: Time,
  entity_id: Text,
  action: Text,
  source: Text,
  actor: Text,
  before: Type.Unknown(),
  after: Type.Unknown(),
});
export type Change = Static<typeof ChangeSchema>;

export const EntityViewSchema = Type.Object({
  entity: EntitySchema,
  provenance: Type.Array(ProvenanceSchema),
  related: Type.Array(
    Type.Object({ direction: oneOf(["out", "in"]), relationship: RelationshipSchema, entity: EntitySchema }),
  ),
  evidence: Type.Array(EvidenceReferenceSchema),
  contradictions: Type.Array(ConflictSchema),
  missing_context: Type.Array(Text),
  history: Type.Array(ChangeSchema),
  /** Whether `related`, `evidence` or `history` was cut off at its limit. */
  truncated: Type.Boolean(),
  provenance_truncated: Truncated,
  contradictions_truncated: Truncated,
  missing_context_truncated: Truncated,
});
export type EntityView = Static<typeof EntityViewSchema>;

export const SearchPageSchema = Type.Object({ items: Type.Array(EntitySchema), ...PAGE_END });
export type SearchPage = Static<typeof SearchPageSchema>;

const TimelineItemSchema = Type.Object({
  id: Text,
  entity_id: Text,
  type: Text,
  time: Time,
  summary: Text,
  source: Text,
  properties: Properties,
});
export type TimelineItem = Static<typeof TimelineItemSchema>;

export const TimelinePageSchema = Type.Object({ items: Type.Array(TimelineItemSchema), ...PAGE_END });
export type TimelinePage = Static<typeof TimelinePageSchema>;

export const NeighborsSchema = Type.Object({
  root: Text,
  nodes: Type.Array(EntitySchema),
  relationships: Type.Array(RelationshipSchema),
  truncated: Type.Boolean(),
});
export type Neighbors = Static<typeof NeighborsSchema>;

export const LineageSchema = Type.Object({
  root: Text,
  upstream: Type.Array(EntitySchema),
  downstream: Type.Array(EntitySchema),
  relationships: Type.Array(RelationshipSchema),
  truncated: Type.Boolean(),
});
export type Lineage = Static<typeof LineageSchema>;

const Factor = Type.Object({ value: orNull(Type.Number({ minimum: 0, maximum: 1 })), reason: Text });
export type RiskFactor = Static<typeof Factor>;

export const RiskSchema = Type.Object({
  entity_id: Text,
  as_of: Time,
  score: Type.Integer({ minimum: 0, maximum: 100 }),
  level: oneOf([...SEVERITIES, "UNKNOWN"]),
  factors: Type.Object({
    severity: Factor,
    exploitability: Factor,
    asset_criticality: Factor,
    reachability: Factor,
    evidence: Factor,
    freshness: Factor,
  }),
  path: Type.Array(Text, { description: "The IDs on the one path that the factors come from, ending at an asset" }),
  missing_context: Type.Array(Text),
  proposal: Type.Object({
    kind: Text,
    target: Text,
    summary: Text,
    rollback: Text,
    reversible: Type.Literal(true),
    requires_approval: Type.Literal(true),
  }),
});
export type Risk = Static<typeof RiskSchema>;

export const QualitySchema = Type.Object({
  workspace: Text,
  entities: Count,
  canonical_id_coverage: Type.Number({ description: "The fraction of the IDs in use for which an entity exists" }),
  linked_findings: Type.Integer({ description: "Findings with at least one relationship" }),
  provenance_coverage: Type.Number({
    description: "The fraction of entities that can be traced to a record in their source",
  }),
  evidence_references: Count,
  orphan_entities: Type.Integer({ description: "Entities with no relationship" }),
  orphan_relationships: Type.Integer({
    description: "Relationships that refer to an entity that has not been synced yet",
  }),
  stale_entities: Count,
  open_conflicts: Count,
  change_history: Type.Integer({ description: "The number of changes in the history" }),
  counts_by_entity_type: Type.Record(Type.String(), Count),
});
export type Quality = Static<typeof QualitySchema>;

/** Query parameters as the ontology takes them: numbers as numbers, and times in RFC 3339. It validates them itself. */
export interface SearchQuery {
  q?: string;
  type?: string;
  limit?: number;
  cursor?: string;
}

export interface NeighborsQuery {
  depth?: number;
  /** `both`, `out` or `in`. */
  direction?: string;
  /** Relationship types to follow or entity types to visit, separated by commas. */
  type?: string;
  /** The maximum number of nodes. */
  limit?: number;
}

export interface TimelineQuery {
  since?: string;
  until?: string;
  limit?: number;
  cursor?: string;
}

/**
 * The ontology's read interface. The local ontology and the HTTP client both implement it, and throw `ProblemError`s.
 */
export interface OntologyReader {
  search(query: SearchQuery): Promise<SearchPage>;
  entity(id: string): Promise<EntityView>;
  neighbors(id: string, query?: NeighborsQuery): Promise<Neighbors>;
  timeline(id: string, query?: TimelineQuery): Promise<TimelinePage>;
  lineage(id: string, query?: { depth?: number }): Promise<Lineage>;
  risk(id: string, query?: { as_of?: string }): Promise<Risk>;
  quality(): Promise<Quality>;
}
