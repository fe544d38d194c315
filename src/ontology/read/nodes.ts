/**
 * A node is an entity together with every entity that was merged into it. Merges are followed when reading, so any of
 * them can be undone.
 */
import { compareText, ProblemError } from "../../base/mod.ts";
import type { EntityType } from "../../contracts/mod.ts";
import type { OntologyContext } from "../context.ts";
import { parseId } from "../ids.ts";

export interface Node {
  n: number;
  id: string;
  type: EntityType;
  /** Its own row, then those merged into it. */
  members: number[];
}

export interface EntityRow {
  n: number;
  id: string;
  type: EntityType;
  live: number;
  /** It was merged, or something was merged into it. */
  grouped: number;
}

interface Member extends Omit<EntityRow, "grouped"> {
  merged_into: number | null;
}

const MAX_MEMBERS = 5000;

/** The columns of an `EntityRow`, from `entities` with the alias `e`. */
export const ENTITY_COLUMNS = `e.n, e.id, e.type, e.live,
  e.merged_into IS NOT NULL OR EXISTS (SELECT 1 FROM entities m WHERE m.merged_into = e.n) AS grouped`;

const GROUPS = `
  WITH RECURSIVE reached (n) AS (
    SELECT value FROM json_each(?2)
    UNION SELECT e.merged_into FROM reached CROSS JOIN entities e ON e.n = reached.n WHERE e.merged_into IS NOT NULL
    UNION SELECT e.n FROM reached CROSS JOIN entities e ON e.merged_into = reached.n
    LIMIT ${MAX_MEMBERS})
  SELECT e.n, e.id, e.type, e.live, e.merged_into FROM reached CROSS JOIN entities e ON e.n = reached.n WHERE e.workspace = ?1`;

/** The entity at the end of a member's chain of merges. Sources can merge in a circle, which ends at its lowest ID. */
function findMergeTarget(start: Member, members: ReadonlyMap<number, Member>): Member {
  const path = [start];
  for (let next = members.get(start.merged_into ?? -1); next; next = members.get(next.merged_into ?? -1)) {
    const again = path.indexOf(next);
    if (again >= 0) return path.slice(again).sort((a, b) => compareText(a.id, b.id))[0] as Member;
    path.push(next);
  }
  return path.at(-1) as Member;
}

/** The node of each row. A row with no live entity behind it has none. */
export async function resolveNodes(
  { sql, workspace }: OntologyContext,
  rows: readonly EntityRow[],
): Promise<Map<number, Node>> {
  const nodes = new Map<number, Node>();
  for (const { n, id, type, live, grouped } of rows) if (live && !grouped) nodes.set(n, { n, id, type, members: [n] });
  const grouped = rows.filter((row) => row.grouped).map((row) => row.n);
  if (grouped.length === 0) return nodes;

  const members = await sql.query<Member>(GROUPS, [workspace, JSON.stringify([...new Set(grouped)])]);
  const byNumber = new Map(members.map((member) => [member.n, member]));
  for (const [end, group] of Map.groupBy(members, (member) => findMergeTarget(member, byNumber))) {
    if (!group.some((member) => member.live)) continue;
    const others = group.filter((member) => member !== end).sort((a, b) => compareText(a.id, b.id));
    const node = { n: end.n, id: end.id, type: end.type, members: [end, ...others].map((member) => member.n) };
    for (const member of group) nodes.set(member.n, node);
  }
  return nodes;
}

/** SQL for whether the alias is the key of a machine's record. Nobody can shadow that with an alias of their own. */
const IS_OWN_KEY = `e.type IN ('automation_run', 'finding', 'research_case', 'remediation_action')
  AND substr(e.id, -length(a.alias) - 1) = ':' || a.alias AND length(e.id) - length(replace(e.id, ':', '')) = 2`;

const BY_NAME = `
  SELECT ${ENTITY_COLUMNS}, 0 AS rank FROM entities e WHERE e.workspace = ?1 AND e.id = ?2
  UNION ALL SELECT * FROM (
    SELECT ${ENTITY_COLUMNS}, iif(${IS_OWN_KEY}, 1, 2) AS rank FROM aliases a CROSS JOIN entities e ON e.n = a.entity
    WHERE a.alias IN (?2, ?3) AND e.workspace = ?1 ORDER BY rank LIMIT 100)
  ORDER BY rank, id`;

/**
 * Finds the row and the node for an ID, an unnormalised spelling, a package URL or an alias. An ID wins over an alias.
 */
export async function findRowAndNode(context: OntologyContext, text: string): Promise<{ row: EntityRow; node: Node }> {
  let id = text;
  let notFoundError = new ProblemError("not_found", "No entity has this ID or alias");
  try {
    id = parseId(text).id;
  } catch (error) {
    // It may still be an alias, which can be any text.
    if (!(error instanceof ProblemError)) throw error;
    const { code, message } = error;
    notFoundError = new ProblemError(code, `No entity has this alias. ${message}`, [{ path: "entity_id", message }]);
  }
  // Advisory IDs are not case-sensitive, and GitHub writes its own in mixed case.
  const spelled = /^(?:GHSA|CVE|MAL|PYSEC)-/i.test(text) ? text.toUpperCase() : text;
  const rows = await context.sql.query<EntityRow>(BY_NAME, [context.workspace, id, spelled]);
  const nodes = await resolveNodes(context, rows);
  const row = rows.find(({ n }) => nodes.has(n));
  if (!row) throw notFoundError;
  return { row, node: nodes.get(row.n) as Node };
}

export async function findNode(context: OntologyContext, text: string): Promise<Node> {
  return (await findRowAndNode(context, text)).node;
}
