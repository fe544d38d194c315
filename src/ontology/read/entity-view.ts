/** One entity in full: its sources' claims, its evidence, its conflicts, and the context that is missing. */

import { formatTime, ProblemError } from "../../base/mod.ts";
import {
  type Change,
  type Entity,
  type EntityType,
  type EntityView,
  type EvidenceReference,
  ONTOLOGY_LIMITS,
  type RelationshipType,
} from "../../contracts/mod.ts";
import { readOpenConflicts } from "../conflicts.ts";
import type { OntologyContext } from "../context.ts";
import { parseContent, toProvenance } from "./claims.ts";
import { MAX_PER_ENTITY, readClaims, readEntities, toEntity } from "./entities.ts";
import { findNode, type Node } from "./nodes.ts";
import { toRelationships, walk } from "./walk.ts";
import { FOLLOW_ALL } from "./walk-filters.ts";

const MAX_ITEMS = ONTOLOGY_LIMITS.page.max;
const MAX_MISSING_ENDS = 10;
const MEMBERS = "json_each(?2) j CROSS JOIN entities e ON e.n = j.value AND e.workspace = ?1";
const EVIDENCE = `
  SELECT e.id AS entity_id, r.source, r.locator, r.content_hash, r.summary, r.observed_at
  FROM ${MEMBERS} CROSS JOIN evidence_references r ON r.entity = e.n LIMIT ${MAX_ITEMS + 1}`;
const HISTORY = `
  SELECT e.id AS entity_id, c.time, c.action, c.source, c.actor, c.before, c.after FROM ${MEMBERS}
  CROSS JOIN changes c ON c.n IN (SELECT n FROM changes WHERE entity = e.n ORDER BY n DESC LIMIT ${MAX_ITEMS + 1})
  ORDER BY c.n DESC LIMIT ${MAX_ITEMS + 1}`;
const MISSING_ENDS = `
  SELECT DISTINCT k.value ->> 0 AS type, t.id FROM ${MEMBERS} CROSS JOIN json_each((
    SELECT json_group_array(json_array(type, far)) FROM (
      SELECT * FROM (SELECT type, to_n AS far FROM relationships WHERE from_n = e.n AND NOT withdrawn LIMIT ${MAX_ITEMS})
      UNION ALL SELECT * FROM (SELECT type, from_n FROM relationships WHERE to_n = e.n AND NOT withdrawn LIMIT ${MAX_ITEMS})))) k
  CROSS JOIN entities t ON t.n = k.value ->> 1 WHERE NOT t.live AND t.merged_into IS NULL ORDER BY t.id LIMIT ${MAX_MISSING_ENDS + 1}`;

/** The relationships that an analyst would expect for each type of entity, and what to say if they are missing. */
const EXPECTED_RELATIONSHIPS: Partial<Record<EntityType, [RelationshipType[], string][]>> = {
  finding: [
    [
      ["FINDING_ON_ASSET", "FINDING_ON_VERSION", "FINDING_ON_PACKAGE", "FINDING_ON_ARTIFACT", "FINDING_IN_REPOSITORY"],
      "It is linked to no asset, package version or repository",
    ],
  ],
  alert: [[["ALERT_DERIVED_FROM_FINDING"], "The finding behind it is not known"]],
  asset: [[["OWNED_BY"], "Its owner is not known"]],
  package: [[["PACKAGE_HAS_VERSION"], "No version of it is known"]],
  package_version: [[["PACKAGE_HAS_VERSION"], "It is not linked to its package"]],
  advisory: [[["VERSION_AFFECTED_BY_ADVISORY"], "No affected version is known"]],
  artifact: [[["ARTIFACT_DEPLOYED_TO_ASSET", "DEPLOYMENT_OF_ARTIFACT"], "Where it is deployed is not known"]],
  automation_run: [[["RUNS_ON_ASSET"], "The machine that it ran on is not known"]],
};

type Dated<T, K extends keyof T> = Omit<T, K> & Record<K, number>;

function missingContext(entity: Entity, view: Pick<EntityView, "related" | "evidence" | "truncated">): string[] {
  const joined = new Set(view.related.map(({ relationship }) => relationship.type));
  const missing = view.truncated
    ? []
    : (EXPECTED_RELATIONSHIPS[entity.type] ?? [])
        .filter(([types]) => !types.some((type) => joined.has(type)))
        .map(([, message]) => message);
  if (entity.type === "asset") {
    for (const property of ["criticality", "exposure"])
      if (!(property in entity.properties)) missing.push(`Its ${property} is not set`);
  }
  if (view.evidence.length === 0) missing.push("It has no evidence reference of its own");
  if (entity.freshness.state === "stale")
    missing.push(`No source has seen it for over ${ONTOLOGY_LIMITS.freshDays} days`);
  return missing;
}

/** Parses the `before` or `after` of a change, and formats the times in it. */
function parseChangeValue(json: unknown): unknown {
  return typeof json !== "string"
    ? null
    : JSON.parse(json, (key, value) =>
        /^valid_(?:from|to)$/.test(key) && Number.isInteger(value) && Math.abs(value) < 8e15
          ? formatTime(value)
          : value,
      );
}

async function readRelated(
  context: OntologyContext,
  node: Node,
  entity: Entity,
): Promise<Pick<EntityView, "related" | "truncated">> {
  const { nodes, edges, truncated } = await walk(context, [node], {
    follow: FOLLOW_ALL,
    depth: 1,
    maxNodes: MAX_ITEMS + 1,
    maxRelationships: MAX_ITEMS,
  });
  const entities = new Map(
    [entity, ...(await readEntities(context, nodes.slice(1)))].map((other) => [other.id, other]),
  );
  const related = toRelationships(context, edges).flatMap((relationship): EntityView["related"] => {
    const direction = relationship.from === node.id ? "out" : "in";
    const other = entities.get(direction === "out" ? relationship.to : relationship.from);
    return other ? [{ direction, relationship, entity: other }] : [];
  });
  return { related, truncated };
}

export async function entityView(context: OntologyContext, id: string): Promise<EntityView> {
  const { sql, workspace } = context;
  const node = await findNode(context, id);
  const params = [workspace, JSON.stringify(node.members)];
  const [allClaims = []] = await readClaims(context, [node], MAX_PER_ENTITY + 1);
  const claims = allClaims.slice(0, MAX_PER_ENTITY);
  if (claims.length === 0) throw new ProblemError("not_found", "The entity was withdrawn just now");
  const entity = toEntity(context, node, claims);
  const [{ related, truncated: relatedTruncated }, references, changes, missingEnds, conflicts] = await Promise.all([
    readRelated(context, node, entity),
    sql.query<Dated<EvidenceReference, "observed_at">>(EVIDENCE, params),
    sql.query<Dated<Change, "time">>(HISTORY, params),
    sql.query<{ type: string; id: string }>(MISSING_ENDS, params),
    readOpenConflicts(context, node),
  ]);
  const evidence = references
    .slice(0, MAX_ITEMS)
    .sort((a, b) => a.observed_at - b.observed_at)
    .map(({ content_hash, ...reference }) => ({
      ...reference,
      ...(content_hash && { content_hash }),
      observed_at: formatTime(reference.observed_at),
    }));
  return {
    entity,
    provenance: claims.map((claim) => ({
      entity_id: claim.id,
      name: parseContent(claim).name ?? null,
      ...toProvenance(claim),
    })),
    related,
    evidence,
    contradictions: conflicts.items,
    missing_context: [
      ...missingContext(entity, { related, evidence, truncated: relatedTruncated }),
      ...missingEnds.slice(0, MAX_MISSING_ENDS).map(({ type, id }) => `${type} names ${id}, which is not known`),
    ],
    history: changes.slice(0, MAX_ITEMS).map((change) => ({
      ...change,
      time: formatTime(change.time),
      before: parseChangeValue(change.before),
      after: parseChangeValue(change.after),
    })),
    truncated: relatedTruncated || references.length > MAX_ITEMS || changes.length > MAX_ITEMS,
    ...(allClaims.length > MAX_PER_ENTITY && { provenance_truncated: true }),
    ...(conflicts.truncated && { contradictions_truncated: true }),
    ...(missingEnds.length > MAX_MISSING_ENDS && { missing_context_truncated: true }),
  };
}
