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
  state: text(`Comma-separated: ${CANDIDATE_STATES.join(", ")}`, 64),
  severity: text(`Comma-separated: ${SEVERITIES.join(", ")}`, 64),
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
      summary: "List suspicious releases (candidates), newest first",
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
      summary: "Get one suspicious release, and why it was flagged",
      path: `${BASE}/{id}`,
      id: "A candidate's ID, or a unique prefix of it",
      response: CandidateSchema,
      handle: ({ id }) => readCandidate(store, resolveCandidateId(store, id)),
    }),
    defineRoute({
      method: "PATCH",
      role: "operator",
      name: "changeCandidate",
      summary: "Set the state of a suspicious release. Promoting it opens a case",
      path: `${BASE}/{id}`,
      id: "A candidate's ID, or a unique prefix of it",
      body: ChangeSchema,
      response: CandidateSchema,
      async handle({ id, body, caller: { actor } }) {
        return (await changeCandidateState(app, id, { to: body.state, actor })).candidate;
      },
    }),
  ];
}
