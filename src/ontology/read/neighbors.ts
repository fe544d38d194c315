import { badParameter, checkCount, ProblemError } from "../../base/mod.ts";
import { type Neighbors, type NeighborsQuery, ONTOLOGY_LIMITS, RELATIONSHIP_TYPES } from "../../contracts/mod.ts";
import type { Context } from "../context.ts";
import { entitiesOf } from "./entities.ts";
import { findNode } from "./nodes.ts";
import { entityTypeOf } from "./parameters.ts";
import { following } from "./routes.ts";
import { type Route, relationshipsOf, walk } from "./walk.ts";

const { hops, nodes: most } = ONTOLOGY_LIMITS.traversal;
const FAR_ENDS = new Map(Object.entries({ both: "either", out: "to", outgoing: "to", in: "from", incoming: "from" }));

function routeOf(query: NeighborsQuery): Route {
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
  const types = rest.length > 0 ? rest.map(entityTypeOf) : undefined;
  return {
    follow: following(
      (type, rule, far) =>
        (end === "either" || end === far) &&
        (relationships.length === 0 || relationships.includes(type)) &&
        (!types || types.some((wanted) => rule[far].includes(wanted))),
    ),
    types,
    depth: checkCount("depth", query.depth, { default: 1, max: hops }),
    maxNodes: checkCount("limit", query.limit, { default: most, max: most }),
  };
}

export async function neighbors(context: Context, id: string, query: NeighborsQuery = {}): Promise<Neighbors> {
  const route = routeOf(query);
  const root = await findNode(context, id);
  const { nodes, edges, truncated } = await walk(context, [root], route);
  return {
    root: root.id,
    nodes: await entitiesOf(context, nodes),
    relationships: relationshipsOf(context, edges),
    truncated,
  };
}
