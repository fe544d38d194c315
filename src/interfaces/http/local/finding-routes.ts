import { Type } from "@sinclair/typebox";
import type { App } from "../../../app/app.ts";
import { type TriageRequest, triageFindings } from "../../../app/findings.ts";
import {
  BulkTriagedSchema,
  BulkTriageSchema,
  type Finding,
  FindingSchema,
  FindingsOverviewSchema,
  FindingsPageSchema,
  FindingsQuerySchema,
  NoteSchema,
  StoryQuerySchema,
  StorySchema,
  TriageSchema,
} from "../../../contracts/mod.ts";
import { readFinding, readStory, resolveFindingId } from "../../../findings/mod.ts";
import { defineRoute, type Route } from "../mod.ts";
import { findingsOverview, findingsPage } from "./finding-queries.ts";

const BASE = "/api/v1/findings";
const ONE = { id: "A finding's ID, or a unique prefix of it", response: FindingSchema };

export function findingRoutes(app: App): Route[] {
  const { store } = app;

  async function triageOne(typed: string, request: TriageRequest): Promise<Finding> {
    const id = resolveFindingId(store, typed);
    await triageFindings(app, [id], request);
    return readFinding(store, id);
  }

  return [
    defineRoute({
      method: "GET",
      role: "read",
      name: "findings",
      summary: "List findings, most severe first, then newest first",
      path: BASE,
      query: FindingsQuerySchema,
      response: FindingsPageSchema,
      handle(call) {
        call.subject = call.query.search ?? "";
        return store.read(() => findingsPage(store, call.query));
      },
    }),
    defineRoute({
      method: "GET",
      role: "read",
      name: "findingsSummary",
      summary: "Count findings by time, tactic and rule, and get the time of the last scan",
      path: `${BASE}/summary`,
      query: Type.Omit(FindingsQuerySchema, ["limit", "cursor"]),
      response: FindingsOverviewSchema,
      handle(call) {
        call.subject = call.query.search ?? "";
        return store.read(() => findingsOverview(store, call.query));
      },
    }),
    defineRoute({
      method: "POST",
      role: "operator",
      name: "triageMany",
      summary: "Set the status or disposition of several findings, or both. If any ID is unknown, nothing is changed",
      path: `${BASE}/triage`,
      body: BulkTriageSchema,
      response: BulkTriagedSchema,
      errors: [404],
      async handle({ body, caller: { actor } }) {
        const { ids, changed } = await triageFindings(app, body.ids, { ...body, actor });
        return { ids, changed };
      },
    }),
    defineRoute({
      id: ONE.id,
      method: "GET",
      role: "read",
      name: "story",
      summary: "Get a finding's evidence with the session events before and after it",
      path: `${BASE}/{id}/story`,
      query: StoryQuerySchema,
      response: StorySchema,
      handle: ({ id, query }) =>
        store.read(() =>
          readStory(store, resolveFindingId(store, id), query.context ?? StoryQuerySchema.properties.context.default),
        ),
    }),
    defineRoute({
      ...ONE,
      method: "GET",
      role: "read",
      name: "finding",
      summary: "Get one finding, with its evidence, notes and history",
      path: `${BASE}/{id}`,
      handle: ({ id }) => readFinding(store, resolveFindingId(store, id)),
    }),
    defineRoute({
      ...ONE,
      method: "PATCH",
      role: "operator",
      name: "triage",
      summary: "Set a finding's status, its disposition, or both",
      path: `${BASE}/{id}`,
      body: TriageSchema,
      handle: ({ id, body, caller: { actor } }) => triageOne(id, { ...body, actor }),
    }),
    defineRoute({
      ...ONE,
      method: "POST",
      role: "operator",
      name: "addNote",
      summary: "Add a note to a finding",
      path: `${BASE}/{id}/notes`,
      body: NoteSchema,
      handle: ({ id, body, caller: { actor } }) => triageOne(id, { note: body.text, actor }),
    }),
  ];
}
