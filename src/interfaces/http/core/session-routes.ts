import type { App } from "../../../app/app.ts";
import { parseTimeParameter } from "../../../base/mod.ts";
import { PageQuerySchema, SessionsPageSchema, SessionsQuerySchema, SessionViewSchema } from "../../../contracts/mod.ts";
import { findSession, listSessions, type Session, sessionEvents, type TimelineEvent } from "../../../findings/mod.ts";
import { defineRoute, type Route } from "../mod.ts";
import { pageOf } from "./paging.ts";

const BASE = "/api/v1/sessions";

export function sessionRoutes({ store }: App): Route[] {
  return [
    defineRoute({
      method: "GET",
      role: "read",
      name: "sessions",
      summary: "Agent sessions, the last active first",
      path: BASE,
      query: SessionsQuerySchema,
      response: SessionsPageSchema,
      handle({ query }) {
        const filter = { runtime: query.runtime?.toLowerCase(), since: parseTimeParameter("since", query.since) };
        return pageOf<Session>(
          { items: () => listSessions(store, filter), placeOf: ({ last_seen, id }) => [0, -Date.parse(last_seen), id] },
          query,
        );
      },
    }),
    defineRoute({
      method: "GET",
      role: "read",
      name: "session",
      summary: "One session, with a page of its timeline",
      path: `${BASE}/{id}`,
      id: "A session's key, its ID, or a unique start of that",
      query: PageQuerySchema,
      response: SessionViewSchema,
      handle: ({ id, query }) =>
        store.read(() => {
          const session = findSession(store, id);
          const { items, next_cursor } = pageOf<TimelineEvent>(
            { items: () => sessionEvents(store, session), placeOf: (_, index) => [0, index, ""] },
            query,
          );
          return { ...session, events: items, next_cursor };
        }),
    }),
  ];
}
