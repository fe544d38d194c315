import { Type } from "@sinclair/typebox";
import type { App } from "../../../app/app.ts";
import { changeCandidateState } from "../../../app/releases.ts";
import { parsePageRequest, requireWords, SEVERITIES, toPage } from "../../../base/mod.ts";
import { oneOf, text } from "../../../base/schema/mod.ts";
import { CANDIDATE_STATES, CandidateSchema, PAGE_END, PageQuerySchema } from "../../../contracts/mod.ts";
import { listCandidates, readCandidate, resolveCandidateId } from "../../../supply-chain/mod.ts";
import { defineRoute, type Route } from "../mod.ts";

const BASE = "/api/v1/candidates";

const QuerySchema = Type.Object({
  state: text(`Separated by commas: ${CANDIDATE_STATES.join(", ")}`, 64),
  severity: text(`Separated by commas: ${SEVERITIES.join(", ")}`, 64),
  ...PageQuerySchema.properties,
});

const ChangeSchema = Type.Object({ state: oneOf(CANDIDATE_STATES) }, { additionalProperties: false });

export function candidateRoutes(app: App): Route[] {
  const { store } = app;
  return [
    defineRoute({
      method: "GET",
      role: "read",
      name: "candidates",
      summary: "Suspicious releases, the latest first",
      path: BASE,
      query: QuerySchema,
      response: Type.Object({ items: Type.Array(CandidateSchema), ...PAGE_END }),
      handle({ query }) {
        const states = requireWords("state", query.state, CANDIDATE_STATES);
        const severities = requireWords("severity", query.severity, SEVERITIES);
        const request = parsePageRequest<[publishedAt: number, id: string]>(query, "number string");
        const after = request.after && { publishedAt: request.after[0], id: request.after[1] };
        const rows = listCandidates(store, { states, severities, after, limit: request.limit + 1 });
        return toPage(rows, request, ({ published_at, id }) => [Date.parse(published_at), id]);
      },
    }),
    defineRoute({
      method: "GET",
      role: "read",
      name: "candidate",
      summary: "One candidate, with its reasons",
      path: `${BASE}/{id}`,
      id: "A candidate's ID, or a unique start of it",
      response: CandidateSchema,
      handle: ({ id }) => readCandidate(store, resolveCandidateId(store, id)),
    }),
    defineRoute({
      method: "PATCH",
      role: "operator",
      name: "changeCandidate",
      summary: "Set a candidate's state. Promoting it opens its case",
      path: `${BASE}/{id}`,
      id: "A candidate's ID, or a unique start of it",
      body: ChangeSchema,
      response: CandidateSchema,
      async handle({ id, body, caller: { actor } }) {
        return (await changeCandidateState(app, id, { to: body.state, actor })).candidate;
      },
    }),
  ];
}
