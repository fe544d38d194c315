/** What a model is sent about an entity. It is read only from the ontology, so it holds the data of one workspace. */
import { compareText, webSha256 } from "../../base/mod.ts";
import type { Scrub } from "../../base/settings/mod.ts";
import type { Entity, OntologyReader, Relationship } from "../../contracts/mod.ts";
import { buildMessages, type Message, recordLine } from "./prompt.ts";
import {
  type EntityRecord,
  type EventRecord,
  type EvidenceRecord,
  RecordBuilder,
  type RelationshipRecord,
} from "./records.ts";

/** The characters that each list may take, so that a flood in one cannot push out another. */
const SECTION_BUDGETS = {
  entities: 9000,
  relationships: 5000,
  evidence: 7000,
  timeline: 4000,
  conflicts: 1500,
  gaps: 1500,
};
const MAX_EVENTS = 50;

export interface ModelContext {
  entity_id: string;
  /** The hash of `messages`. */
  hash: string;
  /** Descriptions of what did not fit. */
  cut: string[];
  /** Exactly what is sent. */
  messages: Message[];
  /** The records in the messages. An answer may cite only these. */
  records: {
    subject: EntityRecord[];
    risk: object[];
    entities: EntityRecord[];
    relationships: RelationshipRecord[];
    evidence: EvidenceRecord[];
    timeline: EventRecord[];
    conflicts: object[];
    missing_context: string[];
  };
}

/**
 * The entities that the relationships reach, the nearest first. At each distance the types alternate, so that no type
 * crowds out another.
 */
function sortByDistance(root: string, entities: Entity[], relationships: Relationship[]): Entity[] {
  const waiting = new Map(entities.toSorted((a, b) => compareText(a.id, b.id)).map((entity) => [entity.id, entity]));
  waiting.delete(root);
  const ordered: Entity[] = [];
  for (let frontier = new Set([root]); frontier.size > 0; ) {
    const near = new Set(
      relationships.flatMap(({ from, to }) => (frontier.has(from) || frontier.has(to) ? [from, to] : [])),
    );
    const neighbours = [...waiting.values()].filter(({ id }) => near.has(id));
    const ranked = [...Map.groupBy(neighbours, ({ type }) => type).values()].flatMap((group) => [...group.entries()]);
    ordered.push(...ranked.sort(([a], [b]) => a - b).map(([, entity]) => entity));
    frontier = new Set(neighbours.map(({ id }) => id));
    for (const id of frontier) waiting.delete(id);
  }
  // Evidence and source entities come last, since the evidence references give the same facts in less space.
  const isDetail = ({ type }: Entity): number => Number(type === "evidence" || type === "source");
  return ordered.sort((a, b) => isDetail(a) - isDetail(b));
}

export async function buildContext(reader: OntologyReader, id: string, scrub: Scrub): Promise<ModelContext> {
  const view = await reader.entity(id);
  const root = view.entity.id;
  const [lineage, timeline, risk] = await Promise.all([
    reader.lineage(root),
    reader.timeline(root, { limit: MAX_EVENTS }),
    reader.risk(root),
  ]);
  const builder = new RecordBuilder(scrub);
  const cut: string[] = [];

  function fit<Item, Built>(
    noun: string,
    budget: number,
    items: Item[],
    make: (item: Item, n: number) => Built,
  ): Built[] {
    const kept: Built[] = [];
    let left = budget;
    for (const item of items) {
      const record = make(item, kept.length + 1);
      const size = recordLine(record).length + 1;
      if (size > left) continue;
      left -= size;
      kept.push(record);
    }
    if (kept.length < items.length) cut.push(`${items.length - kept.length} of ${items.length} ${noun}`);
    return kept;
  }

  const allEdges = [...view.related.map(({ relationship }) => relationship), ...lineage.relationships];
  const edges = [...new Map(allEdges.map((edge) => [edge.id, edge])).values()];
  const others = [...view.related.map(({ entity }) => entity), ...lineage.upstream, ...lineage.downstream];
  const subject = builder.entity(view.entity, "subject");
  const entities = fit("related entities", SECTION_BUDGETS.entities, sortByDistance(root, others, edges), (entity) =>
    builder.entity(entity, "other"),
  );
  const positions = new Map([subject, ...entities].map((entity, position) => [entity.id, position]));
  const lastPosition = ({ from, to }: Relationship): number =>
    Math.max(positions.get(scrub(from)) ?? Infinity, positions.get(scrub(to)) ?? Infinity);
  const between = edges
    .filter((edge) => lastPosition(edge) < Infinity)
    .sort((a, b) => lastPosition(a) - lastPosition(b) || compareText(a.id, b.id));
  const gaps = [...new Set([...view.missing_context, ...risk.missing_context])];

  const records = {
    subject: [subject],
    risk: [builder.risk(risk)],
    entities,
    relationships: fit("relationships", SECTION_BUDGETS.relationships, between, (edge, n) =>
      builder.relationship(edge, n),
    ),
    evidence: fit("evidence references", SECTION_BUDGETS.evidence, view.evidence, (item, n) =>
      builder.evidence(item, n),
    ),
    timeline: fit("events", SECTION_BUDGETS.timeline, timeline.items, (event, n) => builder.event(event, n)),
    conflicts: fit("conflicts", SECTION_BUDGETS.conflicts, view.contradictions, (conflict) =>
      builder.conflict(conflict),
    ),
    missing_context: fit("notes of missing context", SECTION_BUDGETS.gaps, gaps, (gap) => builder.text(gap)),
  };
  if (timeline.next_cursor) cut.push(`events before the latest ${MAX_EVENTS}`);
  if (view.truncated || lineage.truncated) cut.push("related records beyond the limit of one ontology query");
  if (builder.shortened > 0) cut.push("parts of long texts, alias lists and property lists");
  const messages = buildMessages(records, cut);
  return { entity_id: root, hash: `sha256:${await webSha256(JSON.stringify(messages))}`, cut, messages, records };
}
