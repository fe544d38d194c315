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
  ecosystem: text("Only advisories about a package of this ecosystem", MAX_LENGTH),
  package: text("Only advisories about this package", MAX_LENGTH),
  severity: text(`Only these severities, comma-separated: ${SEVERITIES.join(", ")}`, MAX_LENGTH),
  malicious: text("true or false", MAX_LENGTH),
  kev: text("true or false", MAX_LENGTH),
  withdrawn: text("true or false", MAX_LENGTH),
  matched: text(
    "true or false: whether the advisory or an alias has matched a package version that is or was installed",
    MAX_LENGTH,
  ),
  since: text("Modified since an RFC 3339 time, a date, or an age such as 24h or 7d", MAX_LENGTH),
  search: text("Search the ID, aliases and summary for this text", MAX_LENGTH),
  ...PageQuerySchema.properties,
});

export function advisoryRoutes({ store }: App): Route[] {
  return [
    defineRoute({
      method: "GET",
      role: "read",
      name: "advisories",
      summary: "List imported advisories, most recently modified first",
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
      summary: "Get one advisory, with its aliases and the versions that it affects",
      path: `${BASE}/{id}`,
      id: "An advisory's ID, an alias such as a CVE, or a unique prefix of the ID",
      response: AdvisoryDetailSchema,
      handle: ({ id }) => readAdvisory(store, id),
    }),
  ];
}
