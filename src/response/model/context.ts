/** What a model is told about an entity. It comes from the read model alone, so it is one workspace's. */
import { compareText, webSha256 } from "../../base/mod.ts";
import type { Entity, OntologyReader, Relationship } from "../../contracts/mod.ts";
import { type Message, messagesOf, recordLine } from "./prompt.ts";
import {
  type EntityRecord,
  type EventRecord,
  type EvidenceRecord,
  Recorder,
  type RelationshipRecord,
} from "./records.ts";
import type { Scrub } from "./scrub.ts";

/** The characters that each list may take, so that a flood in one cannot push out another. */
const ROOM = { entities: 9000, relationships: 5000, evidence: 7000, timeline: 4000, conflicts: 1500, gaps: 1500 };
const EVENTS = 50;

export interface ModelContext {
  entity_id: string;
  /** Of the messages. */
  hash: string;
  /** What did not fit, in words. */
  cut: string[];
  /** Exactly what is sent. */
  messages: Message[];
  /** What the messages hold, and so all that an answer may cite. */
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

/** The entities that the relationships lead to: the nearest first, and at each distance the types in turn. */
function byNearness(root: string, entities: Entity[], relationships: Relationship[]): Entity[] {
  const waiting = new Map(entities.toSorted((a, b) => compareText(a.id, b.id)).map((entity) => [entity.id, entity]));
  waiting.delete(root);
  const ordered: Entity[] = [];
  for (let front = new Set([root]); front.size > 0; ) {
    const near = new Set(relationships.flatMap(({ from, to }) => (front.has(from) || front.has(to) ? [from, to] : [])));
    const ring = [...waiting.values()].filter(({ id }) => near.has(id));
    const ranked = [...Map.groupBy(ring, ({ type }) => type).values()].flatMap((group) => [...group.entries()]);
    ordered.push(...ranked.sort(([a], [b]) => a - b).map(([, entity]) => entity));
    front = new Set(ring.map(({ id }) => id));
    for (const id of front) waiting.delete(id);
  }
  // Evidence and its sources come last: the evidence references tell the same at less cost.
  const isDetail = ({ type }: Entity): number => Number(type === "evidence" || type === "source");
  return ordered.sort((a, b) => isDetail(a) - isDetail(b));
}

export async function buildContext(reader: OntologyReader, id: string, scrub: Scrub): Promise<ModelContext> {
  const view = await reader.entity(id);
  const root = view.entity.id;
  const [lineage, timeline, risk] = await Promise.all([
    reader.lineage(root),
    reader.timeline(root, { limit: EVENTS }),
    reader.risk(root),
  ]);
  const recorder = new Recorder(scrub);
  const cut: string[] = [];

  function fit<Item, Made>(noun: string, room: number, items: Item[], make: (item: Item, n: number) => Made): Made[] {
    const kept: Made[] = [];
    let left = room;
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
  const subject = recorder.entity(view.entity, "subject");
  const entities = fit("related entities", ROOM.entities, byNearness(root, others, edges), (entity) =>
    recorder.entity(entity, "other"),
  );
  const places = new Map([subject, ...entities].map((entity, place) => [entity.id, place]));
  const placeOf = ({ from, to }: Relationship): number =>
    Math.max(places.get(scrub(from)) ?? Infinity, places.get(scrub(to)) ?? Infinity);
  const between = edges
    .filter((edge) => placeOf(edge) < Infinity)
    .sort((a, b) => placeOf(a) - placeOf(b) || compareText(a.id, b.id));
  const gaps = [...new Set([...view.missing_context, ...risk.missing_context])];

  const records = {
    subject: [subject],
    risk: [recorder.risk(risk)],
    entities,
    relationships: fit("relationships", ROOM.relationships, between, (edge, n) => recorder.relationship(edge, n)),
    evidence: fit("evidence references", ROOM.evidence, view.evidence, (item, n) => recorder.evidence(item, n)),
    timeline: fit("events", ROOM.timeline, timeline.items, (event, n) => recorder.event(event, n)),
    conflicts: fit("conflicts", ROOM.conflicts, view.contradictions, (conflict) => recorder.conflict(conflict)),
    missing_context: fit("notes of missing context", ROOM.gaps, gaps, (gap) => recorder.text(gap)),
  };
  if (timeline.next_cursor) cut.push(`events before the latest ${EVENTS}`);
  if (view.truncated || lineage.truncated) cut.push("what lies past the ontology's own bounds on a query");
  if (recorder.shortened > 0) cut.push("parts of long texts, alias lists and property lists");
  const messages = messagesOf(records, cut);
  return { entity_id: root, hash: `sha256:${await webSha256(JSON.stringify(messages))}`, cut, messages, records };
}
