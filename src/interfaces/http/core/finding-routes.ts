import { Type } from "@sinclair/typebox";
import { type Store, writeWhenFree } from "../../../../db/mod.ts";
import { objectOf, wordOf } from "../../../base/mod.ts";
import {
  BulkTriagedSchema,
  BulkTriageSchema,
  DISPOSITIONS,
  type Finding,
  FindingSchema,
  FindingsOverviewSchema,
  FindingsPageSchema,
  FindingsQuerySchema,
  NoteSchema,
  STATUSES,
  StoryQuerySchema,
  StorySchema,
  type Triage,
  TriageSchema,
} from "../../../contracts/mod.ts";
import { addNote, readFinding, readStory, resolveFindingId, setDisposition, setStatus } from "../../../findings/mod.ts";
import { defineRoute, type Route } from "../mod.ts";
import { findingsOverview, findingsPage } from "./finding-queries.ts";
import { checked, found } from "./inputs.ts";

const BASE = "/api/v1/findings";
const ONE = { id: "A finding's ID, or a unique start of it", answer: FindingSchema };

/** `afterWrite` runs once a change is committed, and must not throw. */
export function findingRoutes(store: Store, afterWrite: () => Promise<void>): Route[] {
  const idOf = (typed: string): string => found(() => resolveFindingId(store, typed.replace(/^finding:svc:/, "")));

  async function change(typed: string, work: (ids: string[]) => void): Promise<Finding> {
    const id = idOf(typed);
    await writeWhenFree(store, () => work([id]));
    await afterWrite();
    return readFinding(store, id);
  }

  /** Returns how many findings it changed. */
  function triage(ids: string[], { status, disposition }: Triage, actor: string): number {
    const results = [
      ...(status ? setStatus(store, ids, { to: status, actor }) : []),
      ...(disposition ? setDisposition(store, ids, { to: disposition, actor }) : []),
    ];
    return new Set(results.filter(({ from, to }) => from !== to).map(({ id }) => id)).size;
  }

  return [
    defineRoute({
      method: "GET",
      role: "read",
      name: "findings",
      summary: "Findings, the most severe first, and among equals the latest",
      path: BASE,
      query: FindingsQuerySchema,
      answer: FindingsPageSchema,
      handle(call) {
        call.subject = call.query.search ?? "";
        return store.read(() => findingsPage(store, call.query));
      },
    }),
    defineRoute({
      method: "GET",
      role: "read",
      name: "findingsSummary",
      summary: "Findings counted by time, tactic and rule, and when the last scan was",
      path: `${BASE}/summary`,
      query: Type.Omit(FindingsQuerySchema, ["limit", "cursor"]),
      answer: FindingsOverviewSchema,
      handle(call) {
        call.subject = call.query.search ?? "";
        return store.read(() => findingsOverview(store, call.query));
      },
    }),
    defineRoute({
      method: "POST",
      role: "operator",
      name: "triageMany",
      summary: "Set the status, the disposition, or both, of all these findings or of none",
      path: `${BASE}/triage`,
      body: BulkTriageSchema,
      answer: BulkTriagedSchema,
      refusals: [404],
      async handle({ body, caller }) {
        const { ids: typed, ...wanted } = checked(BulkTriageSchema, withWords(body));
        const ids = [...new Set(typed.map(idOf))];
        const changed = await writeWhenFree(store, () => triage(ids, wanted, caller.actor));
        await afterWrite();
        return { ids, changed };
      },
    }),
    defineRoute({
      id: ONE.id,
      method: "GET",
      role: "read",
      name: "story",
      summary: "A finding's evidence within its session's timeline",
      path: `${BASE}/{id}/story`,
      query: StoryQuerySchema,
      answer: StorySchema,
      handle: ({ id, query }) =>
        store.read(() => readStory(store, idOf(id), query.context ?? StoryQuerySchema.properties.context.default)),
    }),
    defineRoute({
      ...ONE,
      method: "GET",
      role: "read",
      name: "finding",
      summary: "One finding, with its evidence, notes and history",
      path: `${BASE}/{id}`,
      handle: ({ id }) => readFinding(store, idOf(id)),
    }),
    defineRoute({
      ...ONE,
      method: "PATCH",
      role: "operator",
      name: "triage",
      summary: "Set a finding's status, its disposition, or both",
      path: `${BASE}/{id}`,
      body: TriageSchema,
      handle({ id, body, caller: { actor } }) {
        const wanted = checked(TriageSchema, withWords(body));
        return change(id, (ids) => triage(ids, wanted, actor));
      },
    }),
    defineRoute({
      ...ONE,
      method: "POST",
      role: "operator",
      name: "addNote",
      summary: "Add a note to a finding",
      path: `${BASE}/{id}/notes`,
      body: NoteSchema,
      handle({ id, body, caller }) {
        const { text } = checked(NoteSchema, body);
        return change(id, (ids) => addNote(store, ids, { author: caller.actor, text }));
      },
    }),
  ];
}

/** The body, with its status and disposition spelled as they are stored. */
function withWords(body: unknown): object {
  const sent = { ...objectOf(body) };
  if ("status" in sent) sent.status = wordOf("/status", sent.status, STATUSES);
  if ("disposition" in sent) sent.disposition = wordOf("/disposition", sent.disposition, DISPOSITIONS);
  return sent;
}
