import { Type } from "@sinclair/typebox";
import type { Store } from "../../db/mod.ts";
import { defineRoute, PageQuerySchema, type Route } from "../api/mod.ts";
import { CANDIDATE_STATES, type Candidate, CandidateSchema, orNull, SEVERITIES, wordsOf } from "../contracts/mod.ts";
import { listCandidates, readCandidate, resolveCandidateId } from "../research/mod.ts";
import { found } from "./inputs.ts";
import { pageOf } from "./paging.ts";

const BASE = "/api/v1/candidates";

const QuerySchema = Type.Object({
  state: Type.Optional(
    Type.String({ maxLength: 64, description: `With commas between: ${CANDIDATE_STATES.join(", ")}` }),
  ),
  severity: Type.Optional(Type.String({ maxLength: 64, description: `With commas between: ${SEVERITIES.join(", ")}` })),
  ...PageQuerySchema.properties,
});

export function candidateRoutes(store: Store): Route[] {
  return [
    defineRoute({
      method: "GET",
      role: "read",
      name: "candidates",
      summary: "Releases that deserve a look, the latest first",
      path: BASE,
      query: QuerySchema,
      answer: Type.Object({ items: Type.Array(CandidateSchema), next_cursor: orNull(Type.String()) }),
      handle({ query }) {
        const states = wordsOf("state", query.state, CANDIDATE_STATES);
        const severities = wordsOf("severity", query.severity, SEVERITIES);
        return pageOf<Candidate>(
          {
            items: () => listCandidates(store, { states, severities }),
            placeOf: ({ published_at, id }) => [0, -Date.parse(published_at), id],
          },
          query,
        );
      },
    }),
    defineRoute({
      method: "GET",
      role: "read",
      name: "candidate",
      summary: "One candidate, with its reasons",
      path: `${BASE}/{id}`,
      id: "A candidate's ID, or a unique start of it",
      answer: CandidateSchema,
      handle: ({ id }) => found(() => readCandidate(store, resolveCandidateId(store, id))),
    }),
  ];
}
