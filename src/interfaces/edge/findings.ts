/** Lists the fleet's findings from `fleet_findings`, a table that triggers keep in step with the ontology. */

import { type Static, Type } from "@sinclair/typebox";
import { parsePageRequest, SEVERITIES, toPage } from "../../base/mod.ts";
import { FindingsPageSchema } from "../../contracts/mod.ts";
import type { OntologyContext } from "../../ontology/mod.ts";
import { defineRoute, type Route } from "../http/mod.ts";
import { buildFleetFilter, type FleetFilter, type FleetQuery, FleetQuerySchema } from "./finding-filter.ts";
import { type FindingRow, FleetFindingSchema, findingColumns, toFleetFinding } from "./finding-summary.ts";

const FleetPageSchema = Type.Object({ ...FindingsPageSchema.properties, items: Type.Array(FleetFindingSchema) });
export type FleetPage = Static<typeof FleetPageSchema>;

type FindingKey = [rank: number, lastSeen: number, id: string];

async function countBySeverity({ sql }: OntologyContext, filter: FleetFilter): Promise<Record<string, number>> {
  const [total, table] = filter.canUseCounts ? ["sum(total)", "fleet_counts"] : ["count(*)", "fleet_findings"];
  const rows = await sql.query<{ rank: number; total: number }>(
    `SELECT rank, ${total} AS total FROM ${table} f WHERE ${filter.where} AND rank IN (${filter.ranks}) GROUP BY rank`,
    filter.params,
  );
  return Object.fromEntries(
    SEVERITIES.map((level, rank) => [level, rows.find((row) => row.rank === rank)?.total ?? 0]),
  );
}

/** The findings of one severity after a sort key. They are one range of an index. */
function readRowsAfter(
  { sql, now }: OntologyContext,
  filter: FleetFilter,
  after: [...FindingKey, limit: number],
): Promise<FindingRow[]> {
  const params = [...filter.params, now(), ...after];
  const [time = "", rank, lastSeen, id, limit] = params.map((_, index) => `?${index + 1}`).slice(filter.params.length);
  return sql.query(
    `SELECT ${findingColumns(time)} FROM fleet_findings f
     WHERE ${filter.where} AND f.rank = ${rank} AND f.last_seen <= ${lastSeen} AND (f.last_seen < ${lastSeen} OR f.id > ${id})
     ORDER BY f.last_seen DESC, f.id LIMIT ${limit}`,
    params,
  );
}

async function fleetPage(context: OntologyContext, query: FleetQuery): Promise<FleetPage> {
  const filter = buildFleetFilter(context, query);
  const request = parsePageRequest<FindingKey>(query, "number number string");
  const { limit, after } = request;
  const severity_breakdown = await countBySeverity(context, filter);
  const rows: FindingRow[] = [];
  for (const [rank, level] of SEVERITIES.entries()) {
    if (!severity_breakdown[level] || rank < (after?.[0] ?? 0) || rows.length > limit) continue;
    const key: FindingKey = rank === after?.[0] ? after : [rank, Number.MAX_SAFE_INTEGER, ""];
    rows.push(...(await readRowsAfter(context, filter, [...key, limit + 1 - rows.length])));
  }
  const page = toPage(rows, request, ({ rank, last_seen, id }) => [rank, last_seen, id]);
  return { ...page, items: page.items.map(toFleetFinding), severity_breakdown };
}

export function fleetFindingsRoute(context: OntologyContext): Route {
  return defineRoute({
    method: "GET",
    role: "read",
    name: "findings",
    summary: "List the findings of all machines, most severe first, then newest first",
    path: "/api/v1/findings",
    query: FleetQuerySchema,
    response: FleetPageSchema,
    handle(call) {
      call.subject = call.query.search ?? "";
      return fleetPage(context, call.query);
    },
  });
}
