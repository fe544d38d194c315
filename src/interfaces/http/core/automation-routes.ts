import { Type } from "@sinclair/typebox";
import { readMeta, type Store, writeWhenFree } from "../../../../db/mod.ts";
import type { App } from "../../../app/app.ts";
import { requireWords } from "../../../base/mod.ts";
import { cleanText } from "../../../base/redact/mod.ts";
import { CYCLE_STATES, OutboxPageSchema, PageQuerySchema, type Run, RunsPageSchema } from "../../../contracts/mod.ts";
import {
  listCycles,
  listOutbox,
  type OutboxEntry,
  outboxDepth,
  readBackoff,
  retrySetAside,
} from "../../../fleet/runner/mod.ts";
import { listScans } from "../../../scan/mod.ts";
import { defineRoute, type Route } from "../mod.ts";
import { pageOf } from "./paging.ts";

const KINDS = ["cycle", "scan"] as const;
const REASON_LENGTH = 1000;

const among = (words: readonly string[]) =>
  Type.Optional(Type.String({ maxLength: 64, description: `With commas between: ${words.join(", ")}` }));

/** The latest first. Both histories are short, so they are merged in memory. */
function listRuns(store: Store): Run[] {
  const cycles = listCycles(store).map(
    ({ sequence, state, started_at, finished_at, collectors, edge }): Run => ({
      kind: "cycle",
      number: sequence,
      state,
      started_at,
      finished_at,
      collectors,
      delivery_problem: edge?.problem ? cleanText(edge.problem, REASON_LENGTH) : null,
    }),
  );
  return [...cycles, ...listScans(store)].sort(
    (a, b) => Date.parse(b.started_at) - Date.parse(a.started_at) || b.number - a.number,
  );
}

export function automationRoutes({ store }: App): Route[] {
  return [
    defineRoute({
      method: "GET",
      role: "read",
      name: "runs",
      summary: "The runner's cycles and the plain scans, the latest first",
      path: "/api/v1/runs",
      query: Type.Object({ kind: among(KINDS), state: among(CYCLE_STATES), ...PageQuerySchema.properties }),
      response: RunsPageSchema,
      handle({ query }) {
        const kinds = requireWords("kind", query.kind, KINDS) ?? KINDS;
        const states = requireWords("state", query.state, CYCLE_STATES) ?? CYCLE_STATES;
        return pageOf<Run>(
          {
            items: () => listRuns(store).filter(({ kind, state }) => kinds.includes(kind) && states.includes(state)),
            placeOf: ({ started_at, number, kind }) => [-Date.parse(started_at), -number, kind],
          },
          query,
        );
      },
    }),
    defineRoute({
      method: "GET",
      role: "read",
      name: "outbox",
      summary: "What waits for the edge and what it refused, the oldest first, without the bodies",
      path: "/api/v1/outbox",
      query: PageQuerySchema,
      response: OutboxPageSchema,
      handle: ({ query }) =>
        store.read(() => {
          const page = pageOf<OutboxEntry>({ items: () => listOutbox(store), placeOf: ({ id }) => [0, id, ""] }, query);
          const backoff = readBackoff(store);
          return {
            ...outboxDepth(store),
            has_edge: Boolean(readMeta(store, "edge_destination")),
            backoff: backoff ? { ...backoff, reason: cleanText(backoff.reason, REASON_LENGTH) } : null,
            items: page.items.map((item) => ({
              ...item,
              reason: item.reason && cleanText(item.reason, REASON_LENGTH),
            })),
            next_cursor: page.next_cursor,
          };
        }),
    }),
    defineRoute({
      method: "POST",
      role: "operator",
      name: "retryOutbox",
      summary: "Queue what was set aside again, and end the backoff. The runner does the sending",
      path: "/api/v1/outbox/retry",
      response: Type.Object({ queued: Type.Integer() }),
      handle: async () => ({ queued: await writeWhenFree(store, () => retrySetAside(store)) }),
    }),
  ];
}
