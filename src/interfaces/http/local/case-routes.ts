import { type Static, type TSchema, Type } from "@sinclair/typebox";
import type { App } from "../../../app/app.ts";
import {
  addCaseNote,
  addEvidence,
  addHypothesis,
  addIndicators,
  addTask,
  addToCase,
  type CaseUpdate,
  openCase,
  promoteCandidate,
  removeFromCase,
  updateCase,
  weighEvidence,
} from "../../../app/cases.ts";
import { badParameter, parsePageRequest, requireWords, toPage } from "../../../base/mod.ts";
import { CASE_STATUSES, CaseSchema, CaseSummarySchema, NoteSchema, PAGE_END } from "../../../contracts/mod.ts";
import { resolveFindingId } from "../../../findings/mod.ts";
import { caseReport, listCases, readCase, resolveCaseId } from "../../../response/cases/mod.ts";
import { defineRoute, type Route } from "../mod.ts";
import * as bodies from "./case-bodies.ts";

const BASE = "/api/v1/cases";
const ID = "A case's ID, or a unique prefix of it";

interface UpdateRoute<Body extends TSchema> extends Pick<Route, "name" | "summary" | "path"> {
  method?: "PATCH";
  body: Body;
  update(app: App, id: string, request: Static<Body> & { actor: string }): Promise<CaseUpdate>;
}

export function caseRoutes(app: App): Route[] {
  /** A route that changes one case, and responds with the case. */
  function updateRoute<Body extends TSchema>({ update, ...route }: UpdateRoute<Body>): Route {
    return defineRoute({
      method: "POST",
      role: "operator",
      id: ID,
      response: CaseSchema,
      errors: [409],
      ...route,
      handle: async ({ id, body, caller: { actor } }) => (await update(app, id, Object.assign({ actor }, body))).case,
    });
  }

  return [
    ...readRoutes(app),
    defineRoute({
      method: "POST",
      role: "operator",
      name: "openCase",
      summary: "Open a case, either with a title or for a suspicious release",
      path: BASE,
      body: bodies.NewCase,
      response: CaseSchema,
      errors: [404],
      handle({ body: { candidate, title, ...rest }, caller: { actor } }) {
        if (candidate !== undefined) return promoteCandidate(app, candidate, { ...rest, title, actor });
        if (title === undefined) throw badParameter("/title", "Expected a title, or a candidate to promote");
        return openCase(app, { ...rest, title, actor });
      },
    }),
    updateRoute({
      method: "PATCH",
      name: "changeCase",
      summary: "Set a case's status, owner or team",
      path: `${BASE}/{id}`,
      body: bodies.CasePatch,
      update: updateCase,
    }),
    updateRoute({
      name: "addToCase",
      summary: "Add findings and alerts to a case. A finding's alerts are added with it",
      path: `${BASE}/{id}/findings`,
      body: bodies.NewMembers,
      update: (app, id, { findings = [], alerts = [], actor }) =>
        addToCase(app, id, { members: [...findings, ...alerts], actor }),
    }),
    updateRoute({
      name: "removeFromCase",
      summary: "Remove findings, alerts or indicators from a case",
      path: `${BASE}/{id}/removals`,
      body: bodies.RemovedMembers,
      update: (app, id, { actor, ...lists }) =>
        removeFromCase(app, id, { members: Object.values(lists).flat(), actor }),
    }),
    updateRoute({
      name: "addEvidence",
      summary: "Add a reference to evidence to a case",
      path: `${BASE}/{id}/evidence`,
      body: bodies.NewEvidence,
      update: addEvidence,
    }),
    updateRoute({
      name: "addHypothesis",
      summary: "Add a hypothesis to a case",
      path: `${BASE}/{id}/hypotheses`,
      body: bodies.NewHypothesis,
      update: addHypothesis,
    }),
    updateRoute({
      name: "weighEvidence",
      summary: "Record that evidence supports or refutes a hypothesis",
      path: `${BASE}/{id}/assessments`,
      body: bodies.Assessment,
      update: weighEvidence,
    }),
    updateRoute({
      name: "addIndicator",
      summary: "Add an indicator of compromise to a case",
      path: `${BASE}/{id}/indicators`,
      body: bodies.NewIndicator,
      update: (app, id, { value, kind, actor }) => addIndicators(app, id, { values: [value], kind, actor }),
    }),
    updateRoute({
      name: "addTask",
      summary: "Add a task to a case",
      path: `${BASE}/{id}/tasks`,
      body: bodies.NewTask,
      update: addTask,
    }),
    updateRoute({
      name: "addCaseNote",
      summary: "Add a note to a case",
      path: `${BASE}/{id}/notes`,
      body: NoteSchema,
      update: addCaseNote,
    }),
  ];
}

function readRoutes({ store }: App): Route[] {
  const read = { method: "GET", role: "read" } as const;
  return [
    defineRoute({
      ...read,
      name: "cases",
      summary: "List cases, most recently opened first",
      path: BASE,
      query: bodies.CasesQuery,
      response: Type.Object({ items: Type.Array(CaseSummarySchema), ...PAGE_END }),
      handle({ query }) {
        const { owner, search, finding: typed } = query;
        const statuses = requireWords("status", query.status, CASE_STATUSES);
        const finding = typed === undefined ? undefined : resolveFindingId(store, typed);
        const request = parsePageRequest<[createdAt: number, id: string]>(query, "number string");
        const { after, limit } = request;
        const found = listCases(store, { statuses, owner, search, finding, after, limit: limit + 1 });
        return toPage(found, request, ({ created_at, id }) => [Date.parse(created_at), id]);
      },
    }),
    defineRoute({
      ...read,
      name: "case",
      summary: "Get one case, with everything in it and its history",
      path: `${BASE}/{id}`,
      id: ID,
      response: CaseSchema,
      handle: ({ id }) => readCase(store, resolveCaseId(store, id)),
    }),
    defineRoute({
      ...read,
      name: "caseReport",
      summary: "Get a case's report in Markdown",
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
