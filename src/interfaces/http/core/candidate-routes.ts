import { Type } from "@sinclair/typebox";
import { writeWhenFree } from "../../../../db/mod.ts";
import type { App } from "../../../app/app.ts";
import { requireWord, requireWords, SEVERITIES } from "../../../base/mod.ts";
import {
  CANDIDATE_STATES,
  type Candidate,
  CandidateSchema,
  PAGE_END,
  PageQuerySchema,
} from "../../../contracts/mod.ts";
import { promoteCandidate } from "../../../response/cases/mod.ts";
import { listCandidates, readCandidate, resolveCandidateId, setCandidateState } from "../../../supply-chain/mod.ts";
import { defineRoute, type Route } from "../mod.ts";
import { pageOf } from "./paging.ts";

const BASE = "/api/v1/candidates";

const QuerySchema = Type.Object({
  state: Type.Optional(
    Type.String({ maxLength: 64, description: `With commas between: ${CANDIDATE_STATES.join(", ")}` }),
  ),
  severity: Type.Optional(Type.String({ maxLength: 64, description: `With commas between: ${SEVERITIES.join(", ")}` })),
  ...PageQuerySchema.properties,
});

const ChangeSchema = Type.Object(
  { state: Type.String({ description: `One of: ${CANDIDATE_STATES.join(", ")}` }) },
  { additionalProperties: false },
);

export function candidateRoutes({ store, afterChange }: App): Route[] {
  return [
    defineRoute({
      method: "GET",
      role: "read",
      name: "candidates",
      summary: "Releases that deserve a look, the latest first",
      path: BASE,
      query: QuerySchema,
      response: Type.Object({ items: Type.Array(CandidateSchema), ...PAGE_END }),
      handle({ query }) {
        const states = requireWords("state", query.state, CANDIDATE_STATES);
        const severities = requireWords("severity", query.severity, SEVERITIES);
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
      async handle({ id: typed, body, caller: { actor } }) {
        const to = requireWord("/state", body.state, CANDIDATE_STATES);
        const id = resolveCandidateId(store, typed);
        await writeWhenFree(store, () =>
          to === "promoted" ? promoteCandidate(store, id, { actor }) : setCandidateState(store, id, { to, actor }),
        );
        await afterChange();
        return readCandidate(store, id);
      },
    }),
  ];
}
