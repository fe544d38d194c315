import { Type } from "@sinclair/typebox";
import { normaliseRuleId, parseTimeParameter, requireWords, SEVERITIES, TACTICS } from "../../base/mod.ts";
import { type FindingsOverview, FindingsOverviewSchema } from "../../contracts/mod.ts";
import type { OntologyContext } from "../../ontology/mod.ts";
import { buildOverview, buildTimeAxis, defineRoute, type FindingGroup, type Route } from "../http/mod.ts";
import { buildFleetFilter, type FleetQuery, FleetQuerySchema } from "./finding-filter.ts";

async function fleetOverview(
  context: OntologyContext,
  { rule, tactic, ...query }: FleetQuery,
): Promise<FindingsOverview> {
  const { sql } = context;
  const now = context.now();
  const selected = { rules: rule?.split(",").map(normaliseRuleId), tactics: requireWords("tactic", tactic, TACTICS) };
  const frozenClock = { ...context, now: () => now };
  // The search is left out, because it is costly and the axis should not move with each letter typed.
  const withoutSearch = buildFleetFilter(frozenClock, { ...query, search: undefined });
  const [span] = await sql.query<Record<"first" | "last", number | null>>(
    `SELECT min(last_seen) AS first, max(last_seen) AS last FROM fleet_findings f
     WHERE ${withoutSearch.where} AND rank IN (${withoutSearch.ranks})`,
    withoutSearch.params,
  );
  const until = parseTimeParameter("until", query.until, now);
  const end = until === undefined ? Math.max(now, span?.last ?? now) : until - 1;
  const axis = buildTimeAxis(parseTimeParameter("since", query.since, now) ?? span?.first ?? end, end);
  const { where, ranks, params } = buildFleetFilter(frozenClock, query);
  const rows = await sql.query<Omit<FindingGroup, "severity"> & { rank: number }>(
    `SELECT rank, CAST((last_seen - ?${params.length + 1}) / ?${params.length + 2} AS INTEGER) AS bucket,
       printf('%s %s', properties ->> 'rules', properties ->> 'mitre') AS rulesAndTechniques, count(*) AS total
     FROM fleet_findings f WHERE ${where} AND rank IN (${ranks}) GROUP BY 1, 2, 3`,
    [...params, axis.start, axis.size],
  );
  const groups = rows.map(({ rank, ...group }) => ({ ...group, severity: SEVERITIES[rank] ?? "INFO" }));
  return { ...buildOverview(groups, axis, selected), last_scan: null };
}

export function fleetOverviewRoute(context: OntologyContext): Route {
  return defineRoute({
    method: "GET",
    role: "read",
    name: "findingsSummary",
    summary: "Count the findings of all machines by time, tactic and rule",
    path: "/api/v1/findings/summary",
    query: Type.Omit(FleetQuerySchema, ["limit", "cursor"]),
    response: FindingsOverviewSchema,
    handle(call) {
      call.subject = call.query.search ?? "";
      return fleetOverview(context, call.query);
    },
  });
}
