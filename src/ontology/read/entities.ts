import type { Entity } from "../../contracts/mod.ts";
import type { OntologyContext } from "../context.ts";
import { idKey } from "../ids.ts";
import { CLAIM_COLUMNS, type Claim, combineClaims, latestFirst, parseContent } from "./claims.ts";
import type { Node } from "./nodes.ts";

/** The maximum number of claims, and of aliases, that are shown for one entity. */
export const MAX_PER_ENTITY = 64;

export interface EntityClaim extends Claim {
  n: number;
  id: string;
  /** JSON, or null when there are none. */
  aliases: string | null;
  /** The properties on which a conflict was resolved to this claim, as JSON. */
  chosen: string | null;
}

const CLAIMS = `
  SELECT e.n, e.id, ${CLAIM_COLUMNS},
    nullif((SELECT json_group_array(alias) FROM (SELECT alias FROM aliases WHERE entity = e.n LIMIT ${MAX_PER_ENTITY + 1})), '[]') AS aliases,
    nullif((SELECT json_group_array(property) FROM conflicts WHERE entity = e.n AND resolved_to = c.source), '[]') AS chosen
  FROM json_each(?2) j CROSS JOIN entities e ON e.n = j.value CROSS JOIN entity_claims c ON c.entity = e.n
  WHERE e.workspace = ?1 AND NOT c.withdrawn`;

/** Each node's claims: its own come before those from merged entities, and within each the latest comes first. */
export async function readClaims(
  { sql, workspace }: OntologyContext,
  nodes: readonly Node[],
  limit = MAX_PER_ENTITY,
): Promise<EntityClaim[][]> {
  if (nodes.length === 0) return [];
  const rows = await sql.query<EntityClaim>(CLAIMS, [workspace, JSON.stringify(nodes.flatMap((node) => node.members))]);
  const byMember = Map.groupBy(rows, (row) => row.n);
  return nodes.map((node) => node.members.flatMap((n) => byMember.get(n)?.sort(latestFirst) ?? []).slice(0, limit));
}

export function toEntity(context: OntologyContext, node: Node, claims: readonly EntityClaim[]): Entity {
  const record = combineClaims(claims, context.workspace, context.now());
  const aliases = new Set<string>();
  for (const claim of claims.toReversed()) {
    for (const alias of [claim.id, ...JSON.parse(claim.aliases ?? "[]")]) if (alias !== node.id) aliases.add(alias);
    for (const property of claim.chosen ? JSON.parse(claim.chosen) : []) {
      record.properties = { ...record.properties, [property]: parseContent(claim).properties?.[property] };
    }
  }
  const name =
    claims
      .values()
      .map((claim) => parseContent(claim).name)
      .find(Boolean) ?? idKey(node.id);
  return {
    id: node.id,
    type: node.type,
    name,
    aliases: [...aliases].sort().slice(0, MAX_PER_ENTITY),
    ...(aliases.size > MAX_PER_ENTITY && { aliases_truncated: true }),
    ...record,
  };
}

/** The entities of these nodes, in order. One that was withdrawn since the node was found is left out. */
export async function readEntities(context: OntologyContext, nodes: readonly Node[]): Promise<Entity[]> {
  const claims = await readClaims(context, nodes);
  return nodes.flatMap((node, index) => (claims[index]?.length ? toEntity(context, node, claims[index]) : []));
}
