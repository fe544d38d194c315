import { Type } from "@sinclair/typebox";
import type { App } from "../../../app/app.ts";
import {
  parsePageRequest,
  parseTimeParameter,
  requireWord,
  requireWords,
  SEVERITIES,
  toPage,
} from "../../../base/mod.ts";
import { text } from "../../../base/schema/mod.ts";
import { AdvisoryDetailSchema, AdvisorySchema, PAGE_END, PageQuerySchema } from "../../../contracts/mod.ts";
import { type AdvisoryFilter, listAdvisories, readAdvisory } from "../../../supply-chain/mod.ts";
import { defineRoute, type Route } from "../mod.ts";

const BASE = "/api/v1/advisories";
const MAX_LENGTH = 512;

function parseBoolean(name: string, typed: string | undefined): boolean | undefined {
  return typed === undefined ? undefined : requireWord(name, typed, ["true", "false"]) === "true";
}

const QuerySchema = Type.Object({
  ecosystem: text("Only those about a package of this ecosystem", MAX_LENGTH),
  package: text("Only those about this package", MAX_LENGTH),
  severity: text(`Exactly these, separated by commas: ${SEVERITIES.join(", ")}`, MAX_LENGTH),
  malicious: text("true or false", MAX_LENGTH),
  kev: text("true or false", MAX_LENGTH),
  withdrawn: text("true or false", MAX_LENGTH),
  matched: text("true or false: whether it has matched a version that we have or had", MAX_LENGTH),
  since: text("Modified since an RFC 3339 time, a date, or an age such as 24h or 7d", MAX_LENGTH),
  search: text("With this text in the ID, an alias or the summary", MAX_LENGTH),
  ...PageQuerySchema.properties,
});

export function advisoryRoutes({ store }: App): Route[] {
  return [
    defineRoute({
      method: "GET",
      role: "read",
      name: "advisories",
      summary: "Imported advisories, the last modified first",
      path: BASE,
      query: QuerySchema,
      response: Type.Object({ items: Type.Array(AdvisorySchema), ...PAGE_END }),
      handle({ query }) {
        const filter: AdvisoryFilter = {
          ecosystem: query.ecosystem,
          package: query.package,
          severities: requireWords("severity", query.severity, SEVERITIES),
          malicious: parseBoolean("malicious", query.malicious),
          kev: parseBoolean("kev", query.kev),
          withdrawn: parseBoolean("withdrawn", query.withdrawn),
          matched: parseBoolean("matched", query.matched),
          since: parseTimeParameter("since", query.since),
          search: query.search,
        };
        const request = parsePageRequest<[modified: number, key: string]>(query, "number string");
        const after = request.after && { modified: request.after[0], key: request.after[1] };
        const rows = [...listAdvisories(store, { ...filter, after, limit: request.limit + 1 })];
        return toPage(rows, request, ({ modified, id }) => [Date.parse(modified), id.toUpperCase()]);
      },
    }),
    defineRoute({
      method: "GET",
      role: "read",
      name: "advisory",
      summary: "One advisory, with its alias group and the versions that it covers",
      path: `${BASE}/{id}`,
      id: "An advisory's ID, an alias such as a CVE, or a unique start of the ID",
      response: AdvisoryDetailSchema,
      handle: ({ id }) => readAdvisory(store, id),
    }),
  ];
}
