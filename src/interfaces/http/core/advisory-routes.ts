import { type TOptional, type TString, Type } from "@sinclair/typebox";
import type { App } from "../../../app/app.ts";
import { parseTimeParameter, requireWord, requireWords, SEVERITIES } from "../../../base/mod.ts";
import {
  type Advisory,
  AdvisoryDetailSchema,
  AdvisorySchema,
  PAGE_END,
  PageQuerySchema,
} from "../../../contracts/mod.ts";
import { type AdvisoryFilter, listAdvisories, readAdvisory } from "../../../supply-chain/mod.ts";
import { defineRoute, type Route } from "../mod.ts";
import { pageOf } from "./paging.ts";

const BASE = "/api/v1/advisories";

function text(description: string): TOptional<TString> {
  return Type.Optional(Type.String({ description, maxLength: 512 }));
}

function flagOf(name: string, typed: string | undefined): boolean | undefined {
  return typed === undefined ? undefined : requireWord(name, typed, ["true", "false"]) === "true";
}

const QuerySchema = Type.Object({
  ecosystem: text("That name a package of this ecosystem"),
  package: text("That name this package"),
  severity: text(`Exactly these, with commas between: ${SEVERITIES.join(", ")}`),
  malicious: text("true or false"),
  kev: text("true or false"),
  withdrawn: text("true or false"),
  matched: text("true or false: whether it has matched a version that we have or had"),
  since: text("Modified since an RFC 3339 time, a date, or an age such as 24h or 7d"),
  search: text("With this text in the ID, an alias or the summary"),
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
          malicious: flagOf("malicious", query.malicious),
          kev: flagOf("kev", query.kev),
          withdrawn: flagOf("withdrawn", query.withdrawn),
          matched: flagOf("matched", query.matched),
          since: parseTimeParameter("since", query.since),
          search: query.search,
        };
        return pageOf<Advisory>(
          {
            items: (after) =>
              listAdvisories(store, { ...filter, after: after && { modified: -after[1], key: after[2] } }),
            placeOf: ({ modified, id }) => [0, -Date.parse(modified), id.toUpperCase()],
          },
          query,
        );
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
