import { checkIndicators, parseActivityQuery, rollUpActivity, searchActivity } from "../../../app/activity.ts";
import type { App } from "../../../app/app.ts";
import {
  ActivityPageSchema,
  ActivityQuerySchema,
  IndicatorsRequestSchema,
  IndicatorsResultSchema,
  ROLLUPS,
  RollupPageSchema,
  RollupQuerySchema,
} from "../../../contracts/mod.ts";
import { defineRoute, type Route } from "../mod.ts";

const BASE = "/api/v1/activity";

export function activityRoutes(app: App): Route[] {
  return [
    defineRoute({
      method: "GET",
      role: "read",
      name: "activity",
      summary: "Search all tool calls, newest first",
      path: `${BASE}/search`,
      query: ActivityQuerySchema,
      response: ActivityPageSchema,
      errors: [404],
      handle: ({ query }) => searchActivity(app, parseActivityQuery(query), query),
    }),
    ...ROLLUPS.map((rollup) =>
      defineRoute({
        method: "GET",
        role: "read",
        name: `activity${rollup[0]?.toUpperCase()}${rollup.slice(1)}`,
        summary: `List the ${rollup} of the calls that pass the filters, the most called first`,
        path: `${BASE}/${rollup}`,
        query: RollupQuerySchema,
        response: RollupPageSchema,
        errors: [404],
        handle({ query }) {
          const { limit, cursor, new: onlyNew } = query;
          return rollUpActivity(app, rollup, { ...parseActivityQuery(query), limit, cursor, onlyNew });
        },
      }),
    ),
    defineRoute({
      method: "POST",
      role: "read",
      name: "activityIndicators",
      summary:
        "Find the sessions that touched a list's domains, addresses, URLs, packages or paths. It changes nothing",
      path: `${BASE}/indicators`,
      body: IndicatorsRequestSchema,
      response: IndicatorsResultSchema,
      handle: ({ body }) => checkIndicators(app, body.list, parseActivityQuery(body)),
    }),
  ];
}
