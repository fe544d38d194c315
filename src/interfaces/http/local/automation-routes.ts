/** The routes about the core's own background work: its runs, and the runner's outbox. */
import { Type } from "@sinclair/typebox";
import type { App } from "../../../app/app.ts";
import { retryOutbox } from "../../../app/outbox.ts";
import { text } from "../../../base/schema/mod.ts";
import { CYCLE_STATES, OutboxPageSchema, PAGE, RunsPageSchema } from "../../../contracts/mod.ts";
import { defineRoute, type Route } from "../mod.ts";
import { outboxPage, RUN_KINDS, runsPage } from "./automation-queries.ts";

const MAX_FILTER_LENGTH = 64;

export function automationRoutes(app: App): Route[] {
  const { store } = app;
  return [
    defineRoute({
      method: "GET",
      role: "read",
      name: "runs",
      summary: "List runner cycles and standalone scans, newest first",
      path: "/api/v1/runs",
      query: Type.Object({
        kind: text(`Comma-separated: ${RUN_KINDS.join(", ")}`, MAX_FILTER_LENGTH),
        state: text(`Comma-separated: ${CYCLE_STATES.join(", ")}`, MAX_FILTER_LENGTH),
        ...PAGE,
      }),
      response: RunsPageSchema,
      handle: ({ query }) => runsPage(store, query),
    }),
    defineRoute({
      method: "GET",
      role: "read",
      name: "outbox",
      summary:
        "List the requests that are waiting to be sent to the edge or that it rejected, oldest first. Bodies are left out",
      path: "/api/v1/outbox",
      query: Type.Object(PAGE),
      response: OutboxPageSchema,
      handle: ({ query }) => store.read(() => outboxPage(store, query)),
    }),
    defineRoute({
      method: "POST",
      role: "operator",
      name: "retryOutbox",
      summary: "Queue the rejected requests again, and skip the wait before the runner's next attempt",
      path: "/api/v1/outbox/retry",
      response: Type.Object({ queued: Type.Integer() }),
      handle: async () => ({ queued: await retryOutbox(app) }),
    }),
  ];
}
