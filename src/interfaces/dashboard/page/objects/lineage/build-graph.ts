/** Decides which part of a lineage is drawn. Large groups are collapsed, and expanded nodes add their neighbours. */
import type { Entity, EntityType, Lineage, Neighbors, Relationship } from "../../../../../contracts/mod.ts";
import { RELATIONSHIPS, type RelationshipRule } from "../../../../../contracts/ontology-types.ts";
import { describeRelationship } from "../../../../../ontology/phrases.ts";
import { bySeverity } from "../entity-severity.tsx";

/** How many neighbours of one type are drawn next to the root or an expanded node, and next to any other node. */
const GROUP_LIMITS = { focused: 3, other: 2 };
const REVEALED_PER_CLICK = 8;

interface CollapsedGroup {
  id: string;
  type: EntityType;
  hidden: number;
}

/** An edge always points downstream. */
export interface GraphEdge {
  from: string;
  to: string;
  /** What `to` is to `from`. */
  phrase: string;
  /** The relationship has ended or is uncertain. */
  isDashed: boolean;
}

export interface Graph {
  entities: Entity[];
  groups: CollapsedGroup[];
  edges: GraphEdge[];
}

/** What the user has expanded, in order. A group is listed once for each click on it. */
export interface ExpandedState {
  expansions: Neighbors[];
  groups: string[];
}

interface NeighborGroup {
  id: string;
  parentId: string;
  links: { entity: Entity; relationship: Relationship }[];
}

function toEdge(relationship: Relationship): GraphEdge {
  const rule: RelationshipRule | undefined = RELATIONSHIPS[relationship.type];
  const ends = [relationship.from, relationship.to] as const;
  const [from, to] = rule?.downstream === "from" ? [ends[1], ends[0]] : ends;
  const isDashed = relationship.confidence < 1 || relationship.freshness.state === "expired";
  return { from, to, phrase: describeRelationship(relationship, from), isDashed };
}

/**
 * Removes the neighbours of `parentId` from `unplaced`, and groups them by type and direction. The most severe come
 * first, then those with the most relationships.
 */
function takeNeighborGroups(
  parentId: string,
  unplaced: Map<string, Entity>,
  relationships: Relationship[],
): NeighborGroup[] {
  const links = relationships.flatMap((relationship) => {
    const { from, to } = relationship;
    const entity = from === parentId || to === parentId ? unplaced.get(from === parentId ? to : from) : undefined;
    if (!entity) return [];
    unplaced.delete(entity.id);
    const degree = relationships.filter((other) => other.from === entity.id || other.to === entity.id).length;
    return { entity, relationship, degree };
  });
  links.sort((a, b) => bySeverity(a.entity, b.entity) || b.degree - a.degree || a.entity.id.localeCompare(b.entity.id));
  const neighborGroups = Map.groupBy(links, ({ entity, relationship }) => {
    return `${toEdge(relationship).from === parentId ? "below" : "above"} ${entity.type} ${parentId}`;
  });
  return [...neighborGroups].map(([id, links]) => ({ id, parentId, links }));
}

export function buildGraph(root: Entity, lineage: Lineage, expanded: ExpandedState): Graph {
  const shown = new Map([[root.id, root]]);
  const neighborGroups = new Map<string, NeighborGroup>();
  const notYetShown = (entities: Entity[]): Map<string, Entity> =>
    new Map(entities.filter(({ id }) => !shown.has(id)).map((entity) => [entity.id, entity]));
  function show(group: NeighborGroup, defaultLimit: number): void {
    const limit = defaultLimit + REVEALED_PER_CLICK * expanded.groups.filter((id) => id === group.id).length;
    // Never collapse a single node, since the button would take as much room as the node.
    const drawn = group.links.length > limit + 1 ? group.links.slice(0, limit) : group.links;
    for (const { entity } of drawn) shown.set(entity.id, entity);
    neighborGroups.set(group.id, group);
  }

  const unplaced = notYetShown([...lineage.upstream, ...lineage.downstream]);
  // A map's iterator also visits entries that are added during the loop, so this is breadth first.
  for (const id of shown.keys()) {
    for (const group of takeNeighborGroups(id, unplaced, lineage.relationships))
      show(group, id === root.id ? GROUP_LIMITS.focused : GROUP_LIMITS.other);
  }
  const relationships = [...lineage.relationships];
  for (const expansion of expanded.expansions) {
    if (!shown.has(expansion.root)) continue;
    relationships.push(...expansion.relationships);
    for (const group of takeNeighborGroups(expansion.root, notYetShown(expansion.nodes), expansion.relationships))
      show(group, GROUP_LIMITS.focused);
  }

  const edges = relationships.map(toEdge).filter(({ from, to }) => from !== to && shown.has(from) && shown.has(to));
  const groups: CollapsedGroup[] = [];
  for (const { id, parentId, links } of neighborGroups.values()) {
    const hidden = links.filter(({ entity }) => !shown.has(entity.id));
    if (!hidden[0]) continue;
    const edge = toEdge(hidden[0].relationship);
    groups.push({ id, type: hidden[0].entity.type, hidden: hidden.length });
    edges.push({ ...edge, ...(edge.from === parentId ? { to: id } : { from: id }), isDashed: false });
  }
  const distinct = new Map(edges.map((edge) => [`${edge.from} ${edge.to}`, edge]));
  return { entities: [...shown.values()], groups, edges: [...distinct.values()] };
}
