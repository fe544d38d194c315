import { type Store, writeWhenFree } from "../../db/mod.ts";
import {
  defineRoute,
  type FindingSummary,
  type FindingsPage,
  FindingsPageSchema,
  type FindingsQuery,
  FindingsQuerySchema,
  NoteSchema,
  type Route,
  type Triage,
  TriageSchema,
} from "../api/mod.ts";
import {
  atLeast,
  DISPOSITIONS,
  type Finding,
  FindingSchema,
  objectOf,
  ruleId,
  SEVERITIES,
  STATUSES,
  wordOf,
  wordsOf,
} from "../contracts/mod.ts";
import {
  addNote,
  countFindings,
  type FindingFilter,
  listFindings,
  readFinding,
  resolveFindingId,
  setDisposition,
  setStatus,
} from "../findings/mod.ts";
import { checked, found, sinceOf } from "./inputs.ts";
import { pageOf } from "./paging.ts";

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
        const { status, disposition } = triageOf(body);
        return change(id, (ids) => {
          if (status) setStatus(store, ids, { to: status, actor });
          if (disposition) setDisposition(store, ids, { to: disposition, actor });
        });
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

function triageOf(body: unknown): Triage {
  const sent = { ...objectOf(body) };
  if ("status" in sent) sent.status = wordOf("/status", sent.status, STATUSES);
  if ("disposition" in sent) sent.disposition = wordOf("/disposition", sent.disposition, DISPOSITIONS);
  return checked(TriageSchema, sent);
}

function findingsPage(store: Store, query: FindingsQuery): FindingsPage {
  const floor = wordOf("min_severity", query.min_severity ?? "INFO", SEVERITIES);
  const levels = (wordsOf("severity", query.severity, SEVERITIES) ?? SEVERITIES).filter((is) => atLeast(is, floor));
  const filter: FindingFilter = {
    severities: levels,
    statuses: wordsOf("status", query.status, STATUSES),
    dispositions: wordsOf("disposition", query.disposition, DISPOSITIONS),
    rules: query.rule?.split(",").map(ruleId),
    session: query.session,
    since: sinceOf(query.since),
    search: query.search,
  };
  const { items, next_cursor } = pageOf<Finding>(
    {
      items: (place) =>
        listFindings(store, {
          ...filter,
          after: place && { severity: SEVERITIES[place[0]] ?? "INFO", lastSeen: -place[1], id: place[2] },
        }),
      placeOf: ({ severity, last_seen, id }) => [SEVERITIES.indexOf(severity), -Date.parse(last_seen), id],
    },
    query,
  );
  return { items: items.map(summaryOf), next_cursor, severity_breakdown: countFindings(store, filter) };
}

function summaryOf({ asked, evidence, rule_details, notes, history, ...summary }: Finding): FindingSummary {
  return summary;
}
