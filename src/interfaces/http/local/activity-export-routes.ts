import { Type } from "@sinclair/typebox";
import { parseActivityQuery, rollUpActivity, streamActivity } from "../../../app/activity.ts";
import type { App } from "../../../app/app.ts";
import { requireWord, visibleJson } from "../../../base/mod.ts";
import {
  ACTIVITY_LISTINGS,
  ActivityCallSchema,
  ActivityExportQuerySchema,
  CALL_COLUMNS,
  EXPORT_FORMATS,
  ROLLUP_COLUMNS,
  RollupItemSchema,
} from "../../../contracts/mod.ts";
import { csvLines } from "../../../findings/mod.ts";
import { defineRoute, protocolResponse, type Route } from "../mod.ts";

const TYPES = { csv: "text/csv", jsonl: "application/jsonl" };
const LINES_PER_CHUNK = 500;

/** Lines are made only as the client reads them, so a long export takes little memory. */
function streamLines(lines: Iterable<string>): ReadableStream<Uint8Array> {
  const chunks = Iterator.from(lines).chunks(LINES_PER_CHUNK);
  return new ReadableStream({
    async pull(controller) {
      // Lets the server answer other requests between two chunks.
      await Bun.sleep(0);
      const { done, value: chunk } = chunks.next();
      if (done) controller.close();
      else controller.enqueue(Buffer.from(`${chunk.join("\n")}\n`));
    },
  });
}

export function activityExportRoutes(app: App): Route[] {
  return [
    defineRoute({
      method: "GET",
      role: "read",
      name: "exportActivity",
      summary: "Download all the calls that pass the filters, or a whole roll-up, as CSV or JSON Lines",
      path: "/api/v1/activity/export",
      query: ActivityExportQuerySchema,
      response: Type.Union([ActivityCallSchema, RollupItemSchema], { description: "One line of JSON Lines" }),
      documents: Object.values(TYPES),
      errors: [404],
      async handle({ query }) {
        const listing = requireWord("listing", query.listing ?? "calls", ACTIVITY_LISTINGS);
        const format = requireWord("format", query.format ?? "csv", EXPORT_FORMATS);
        const filter = parseActivityQuery(query);
        const whole = { ...filter, onlyNew: query.new, limit: Number.MAX_SAFE_INTEGER - 1 };
        const items: Iterable<Record<string, unknown>> =
          listing === "calls" ? streamActivity(app, filter).items : rollUpActivity(app, listing, whole).items;
        const columns = listing === "calls" ? CALL_COLUMNS : ROLLUP_COLUMNS[listing];
        const lines =
          format === "csv" ? csvLines(columns, items) : Iterator.from(items).map((item) => visibleJson(item, 0));
        return protocolResponse(streamLines(lines), {
          type: `${TYPES[format]}; charset=utf-8`,
          headers: { "content-disposition": `attachment; filename="secops-${listing}.${format}"` },
        });
      },
    }),
  ];
}
