/** Which part of a lineage is drawn: large fans are folded, and a node that was expanded brings its neighbours. */
import type { Entity, EntityType, Lineage, Neighbors, Relationship } from "../../../../contracts/mod.ts";
import { RELATIONSHIPS, type RelationshipRule } from "../../../../contracts/ontology-types.ts";
import { phraseOf } from "../../../../ontology/phrases.ts";
import { bySeverity } from "./entity.ts";

/** How many of one type are drawn beside the root or an expanded node, and beside any other. */
const FAN = { near: 3, far: 2 };
const UNFOLDED_AT_ONCE = 8;

export interface Fold {
  id: string;
  type: EntityType;
  hidden: number;
}

/** It points downstream. */
export interface Arrow {
  from: string;
  to: string;
  /** What `to` is to `from`. */
  phrase: string;
  /** It has ended, or is less than certain. */
  isWeak: boolean;
}

export interface Graph {
  entities: Entity[];
  folds: Fold[];
  arrows: Arrow[];
}

/** What the reader has opened, in order. A fold is listed once for each time. */
export interface Opened {
  expansions: Neighbors[];
  folds: string[];
}

interface Fan {
  id: string;
  near: string;
  links: { entity: Entity; relationship: Relationship }[];
}

function arrowOf(relationship: Relationship): Arrow {
  const rule: RelationshipRule | undefined = RELATIONSHIPS[relationship.type];
  const ends = [relationship.from, relationship.to] as const;
  const [from, to] = rule?.downstream === "from" ? [ends[1], ends[0]] : ends;
  const isWeak = relationship.confidence < 1 || relationship.freshness.state === "expired";
  return { from, to, phrase: phraseOf(relationship, from), isWeak };
}

/** Takes the neighbours of `near` out of `waiting`, by type and side. The severe lead, then those that lead on. */
function takeFans(near: string, waiting: Map<string, Entity>, relationships: Relationship[]): Fan[] {
  const links = relationships.flatMap((relationship) => {
    const { from, to } = relationship;
    const entity = from === near || to === near ? waiting.get(from === near ? to : from) : undefined;
    if (!entity) return [];
    waiting.delete(entity.id);
    const degree = relationships.filter((other) => other.from === entity.id || other.to === entity.id).length;
    return { entity, relationship, degree };
  });
  links.sort((a, b) => bySeverity(a.entity, b.entity) || b.degree - a.degree || a.entity.id.localeCompare(b.entity.id));
  const fans = Map.groupBy(links, ({ entity, relationship }) => {
    return `${arrowOf(relationship).from === near ? "below" : "above"} ${entity.type} ${near}`;
  });
  return [...fans].map(([id, links]) => ({ id, near, links }));
}

export function graphOf(root: Entity, lineage: Lineage, opened: Opened): Graph {
  const shown = new Map([[root.id, root]]);
  const fans = new Map<string, Fan>();
  const unseen = (entities: Entity[]): Map<string, Entity> =>
    new Map(entities.filter(({ id }) => !shown.has(id)).map((entity) => [entity.id, entity]));
  function show(fan: Fan, usual: number): void {
    const most = usual + UNFOLDED_AT_ONCE * opened.folds.filter((id) => id === fan.id).length;
    // A fold of one would take the room of what it hides.
    const drawn = fan.links.length > most + 1 ? fan.links.slice(0, most) : fan.links;
    for (const { entity } of drawn) shown.set(entity.id, entity);
    fans.set(fan.id, fan);
  }

  const waiting = unseen([...lineage.upstream, ...lineage.downstream]);
  // A map's iterator also visits what is added on the way, so this goes breadth first.
  for (const id of shown.keys()) {
    for (const fan of takeFans(id, waiting, lineage.relationships)) show(fan, id === root.id ? FAN.near : FAN.far);
  }
  const relationships = [...lineage.relationships];
  for (const expansion of opened.expansions) {
    if (!shown.has(expansion.root)) continue;
    relationships.push(...expansion.relationships);
    for (const fan of takeFans(expansion.root, unseen(expansion.nodes), expansion.relationships)) show(fan, FAN.near);
  }

  const arrows = relationships.map(arrowOf).filter(({ from, to }) => from !== to && shown.has(from) && shown.has(to));
  const folds: Fold[] = [];
  for (const { id, near, links } of fans.values()) {
    const hidden = links.filter(({ entity }) => !shown.has(entity.id));
    if (!hidden[0]) continue;
    const arrow = arrowOf(hidden[0].relationship);
    folds.push({ id, type: hidden[0].entity.type, hidden: hidden.length });
    arrows.push({ ...arrow, ...(arrow.from === near ? { to: id } : { from: id }), isWeak: false });
  }
  const distinct = new Map(arrows.map((arrow) => [`${arrow.from} ${arrow.to}`, arrow]));
  return { entities: [...shown.values()], folds, arrows: [...distinct.values()] };
}
