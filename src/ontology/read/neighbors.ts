import { badParameter, checkCount, ProblemError } from "../../base/mod.ts";
import { type Neighbors, type NeighborsQuery, ONTOLOGY_LIMITS, RELATIONSHIP_TYPES } from "../../contracts/mod.ts";
import type { OntologyContext } from "../context.ts";
import { parseEntityType } from "../parameters.ts";
import { readEntities } from "./entities.ts";
import { findNode } from "./nodes.ts";
import { toRelationships, type WalkOptions, walk } from "./walk.ts";
import { followWhere } from "./walk-filters.ts";

const { hops, nodes: maxNodes } = ONTOLOGY_LIMITS.traversal;
const FAR_ENDS = new Map(Object.entries({ both: "either", out: "to", outgoing: "to", in: "from", incoming: "from" }));

function toWalkOptions(query: NeighborsQuery): WalkOptions {
  const end = FAR_ENDS.get(query.direction?.toLowerCase() ?? "both");
  if (!end) throw badParameter("direction", "Expected both, out or in");
  const named =
    query.type
      ?.split(",")
      .map((name) => name.trim())
      .filter(Boolean) ?? [];
  const relationships = RELATIONSHIP_TYPES.filter((type) => named.some((name) => name.toUpperCase() === type));
  const rest = named.filter((name) => !relationships.some((type) => type === name.toUpperCase()));
  if (rest.some((name) => /^[A-Z]+(?:_[A-Z]+){2,}$/.test(name))) {
    throw new ProblemError("unknown_relationship_type", "type: This is not a relationship type", [
      { path: "type", message: "This is not a relationship type" },
    ]);
  }
  const types = rest.length > 0 ? rest.map(parseEntityType) : undefined;
  return {
    follow: followWhere(
      (type, rule, far) =>
        (end === "either" || end === far) &&
        (relationships.length === 0 || relationships.includes(type)) &&
        (!types || types.some((wanted) => rule[far].includes(wanted))),
    ),
    types,
    keepLatest: relationships.length === 1 && relationships[0] === "RUN_CALLED_SERVER",
    depth: checkCount("depth", query.depth, { default: 1, max: hops }),
    maxNodes: checkCount("limit", query.limit, { default: maxNodes, max: maxNodes }),
  };
}

export async function neighbors(context: OntologyContext, id: string, query: NeighborsQuery = {}): Promise<Neighbors> {
  const options = toWalkOptions(query);
  const root = await findNode(context, id);
  const { nodes, edges, truncated } = await walk(context, [root], options);
  return {
    root: root.id,
    nodes: await readEntities(context, nodes),
    relationships: toRelationships(context, edges),
    truncated,
  };
}
