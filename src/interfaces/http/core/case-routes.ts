import { type Static, type TSchema, Type } from "@sinclair/typebox";
import { type Store, writeWhenFree } from "../../../../db/mod.ts";
import type { App } from "../../../app/app.ts";
import { badParameter, requireWord, requireWords } from "../../../base/mod.ts";
import {
  CASE_STATUSES,
  type Case,
  CaseSchema,
  type CaseSummary,
  CaseSummarySchema,
  INDICATOR_KINDS,
  NoteSchema,
  PAGE_END,
  STANCES,
} from "../../../contracts/mod.ts";
import { resolveFindingId } from "../../../findings/mod.ts";
import {
  addCaseNote,
  addEvidence,
  addHypothesis,
  addIndicators,
  addTask,
  addToCase,
  assignCase,
  caseReport,
  listCases,
  openCase,
  promoteCandidate,
  readCase,
  removeFromCase,
  resolveCaseId,
  setCaseStatus,
  weighEvidence,
} from "../../../response/cases/mod.ts";
import { defineRoute, type Route } from "../mod.ts";
import * as bodies from "./case-bodies.ts";
import { pageOf } from "./paging.ts";

const BASE = "/api/v1/cases";
const ID = "A case's ID, or a unique start of it";

export function caseRoutes({ store, afterChange }: App): Route[] {
  /** A route that makes one change, whole or not at all, and answers with the case. */
  function changing<Body extends TSchema>(
    [method, path, name, summary]: [Route["method"], string, string, string],
    body: Body,
    change: (id: string, sent: Static<Body> & { actor: string }) => Case,
  ): Route {
    return defineRoute({
      ...{ method, role: "operator", name, summary, path: BASE + path, body, response: CaseSchema },
      ...(path === "" ? { errors: [404] } : { id: ID, errors: [409] }),
      async handle(call) {
        const sent = Object.assign({ actor: call.caller.actor }, call.body);
        const changed = await writeWhenFree(store, () => change(call.id, sent));
        await afterChange();
        return changed;
      },
    });
  }

  return [
    ...readingRoutes(store),
    changing(["POST", "", "openCase", "Open a case, or promote a candidate to one"], bodies.Opening, (_, sent) => {
      if (sent.candidate !== undefined) return promoteCandidate(store, sent.candidate, sent);
      if (sent.title === undefined) throw badParameter("/title", "Expected a title, or a candidate to promote");
      return openCase(store, { ...sent, title: sent.title });
    }),
    changing(["PATCH", "/{id}", "changeCase", "Set a case's status, owner or team"], bodies.CasePatch, (id, sent) => {
      const to = sent.status === undefined ? undefined : requireWord("/status", sent.status, CASE_STATUSES);
      if (to === undefined) return assignCase(store, id, sent);
      if ("owner" in sent || "team" in sent) assignCase(store, id, sent);
      return setCaseStatus(store, id, { to, actor: sent.actor });
    }),
    changing(
      ["POST", "/{id}/findings", "addToCase", "Group findings, with their alerts, or alerts alone"],
      bodies.Grouping,
      (id, { findings = [], alerts = [], actor }) => addToCase(store, id, { members: [...findings, ...alerts], actor }),
    ),
    changing(
      ["POST", "/{id}/removals", "removeFromCase", "Take findings, alerts or indicators out of a case"],
      bodies.Removal,
      (id, { actor, ...lists }) => removeFromCase(store, id, { members: Object.values(lists).flat(), actor }),
    ),
    changing(["POST", "/{id}/evidence", "addEvidence", "Add an evidence reference"], bodies.NewEvidence, (id, sent) =>
      addEvidence(store, id, sent),
    ),
    changing(["POST", "/{id}/hypotheses", "addHypothesis", "Add a hypothesis"], bodies.NewHypothesis, (id, sent) =>
      addHypothesis(store, id, sent),
    ),
    changing(
      ["POST", "/{id}/assessments", "weighEvidence", "Record that evidence supports or refutes a hypothesis"],
      bodies.Assessment,
      (id, sent) => weighEvidence(store, id, { ...sent, stance: requireWord("/stance", sent.stance, STANCES) }),
    ),
    changing(["POST", "/{id}/indicators", "addIndicator", "Add an indicator"], bodies.NewIndicator, (id, sent) => {
      const kind = sent.kind === undefined ? undefined : requireWord("/kind", sent.kind, INDICATOR_KINDS);
      return addIndicators(store, id, { values: [sent.value], kind, actor: sent.actor });
    }),
    changing(["POST", "/{id}/tasks", "addTask", "Add a task"], bodies.NewTask, (id, sent) => addTask(store, id, sent)),
    changing(["POST", "/{id}/notes", "addCaseNote", "Add a note to a case"], NoteSchema, (id, sent) =>
      addCaseNote(store, id, sent),
    ),
  ];
}

function readingRoutes(store: Store): Route[] {
  const read = { method: "GET", role: "read" } as const;
  return [
    defineRoute({
      ...read,
      name: "cases",
      summary: "Cases, the latest opened first",
      path: BASE,
      query: bodies.CasesQuery,
      response: Type.Object({ items: Type.Array(CaseSummarySchema), ...PAGE_END }),
      handle({ query }) {
        const { owner, search, finding: typed } = query;
        const statuses = requireWords("status", query.status, CASE_STATUSES);
        const finding = typed === undefined ? undefined : resolveFindingId(store, typed);
        return pageOf<CaseSummary>(
          {
            items: (place) => listCases(store, { statuses, owner, search, finding, until: place && -place[1] }),
            placeOf: ({ created_at, id }) => [0, -Date.parse(created_at), id],
          },
          query,
        );
      },
    }),
    defineRoute({
      ...read,
      name: "case",
      summary: "One case, with all its parts and its history",
      path: `${BASE}/{id}`,
      id: ID,
      response: CaseSchema,
      handle: ({ id }) => readCase(store, resolveCaseId(store, id)),
    }),
    defineRoute({
      ...read,
      name: "caseReport",
      summary: "A case's report, in Markdown",
      path: `${BASE}/{id}/report`,
      id: ID,
      response: Type.Object({ id: Type.String(), markdown: Type.String() }),
      handle(call) {
        const id = resolveCaseId(store, call.id);
        return { id, markdown: caseReport(store, id) };
      },
    }),
  ];
}
