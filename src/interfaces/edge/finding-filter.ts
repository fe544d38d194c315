/** A query for the fleet's findings, as conditions on `fleet_findings f`. */
import { type Static, Type } from "@sinclair/typebox";
import {
  normaliseRuleId,
  parseSeverityFilter,
  parseTimeParameter,
  requireWords,
  SEVERITIES,
  type SqlValue,
  TACTICS,
  techniquesOf,
} from "../../base/mod.ts";
import { DISPOSITIONS, FindingsQuerySchema, STATUSES } from "../../contracts/mod.ts";
import type { OntologyContext } from "../../ontology/mod.ts";

export const FleetQuerySchema = Type.Object({
  ...FindingsQuerySchema.properties,
  session: Type.Optional(
    Type.String({ description: "Only findings in this session, given by a prefix of its ID", maxLength: 512 }),
  ),
  search: Type.Optional(
    Type.String({
      description: "Search the ID, title, rules, package, advisories and runner for this text",
      maxLength: 512,
    }),
  ),
  id: Type.Optional(Type.String({ description: "Only the finding with this full ID", maxLength: 512 })),
  runner: Type.Optional(Type.String({ description: "Only this machine's findings", maxLength: 64 })),
});
export type FleetQuery = Static<typeof FleetQuerySchema>;

export interface FleetFilter {
  /** The severities that pass, as indexes of `SEVERITIES`. They are not part of `where`. */
  ranks: number[];
  where: string;
  params: SqlValue[];
  /** The filter uses only columns that `fleet_counts` has too. */
  canUseCounts: boolean;
}

/** The IDs of the sessions that produced the finding, without their kind and runtime. */
export const SESSIONS = `
  SELECT substr(s.id, 16 + instr(substr(s.id, 16), ':')) AS session
  FROM relationships r CROSS JOIN entities s ON s.n = r.from_n
  WHERE r.to_n = f.entity AND r.type = 'RUN_PRODUCED_RESULT' AND NOT r.withdrawn AND s.type = 'automation_run'`;

const IN_LIST = "IN (SELECT value FROM json_each(?))";
const SEARCH_TEXT = `lower(printf('%s %s %s %s %s %s', f.id, f.title, f.runner,
  f.properties ->> 'rules', f.properties ->> 'package', f.properties ->> 'advisories'))`;

export function buildFleetFilter({ workspace, now }: OntologyContext, query: FleetQuery): FleetFilter {
  const levels = parseSeverityFilter(query);
  const tactics = requireWords("tactic", query.tactic, TACTICS);
  const conditions: string[] = [];
  const params: SqlValue[] = [];
  function add(condition: string, value: SqlValue | string[] | undefined): void {
    if (value === undefined) return;
    params.push(Array.isArray(value) ? JSON.stringify(value) : value);
    conditions.push(condition.replace("?", `?${params.length}`));
  }

  add("f.workspace = ?", workspace);
  add(`f.status ${IN_LIST}`, requireWords("status", query.status, STATUSES));
  add(`f.disposition ${IN_LIST}`, requireWords("disposition", query.disposition, DISPOSITIONS));
  const countableParams = params.length;
  add(
    "f.entity = (SELECT n FROM entities WHERE id = ? AND workspace = ?1)",
    query.id?.replace(/^OCF-/, "finding:svc:OCF-"),
  );
  add("f.runner = ?", query.runner);
  add("f.last_seen >= ?", parseTimeParameter("since", query.since, now()));
  add("f.last_seen < ?", parseTimeParameter("until", query.until, now()));
  add(
    `EXISTS (SELECT 1 FROM json_each(f.properties, '$.mitre') WHERE substr(atom, 1, 5) ${IN_LIST})`,
    tactics && techniquesOf(tactics),
  );
  add(
    `EXISTS (SELECT 1 FROM json_each(f.properties, '$.rules') WHERE atom ${IN_LIST})`,
    query.rule?.split(",").map(normaliseRuleId),
  );
  add(`EXISTS (SELECT 1 FROM (${SESSIONS}) WHERE instr(lower(session), lower(?)) = 1)`, query.session);
  add(`instr(${SEARCH_TEXT}, lower(?))`, query.search);
  return {
    ranks: SEVERITIES.flatMap((level, rank) => (levels.includes(level) ? [rank] : [])),
    where: conditions.join(" AND "),
    params,
    canUseCounts: params.length === countableParams,
  };
}
