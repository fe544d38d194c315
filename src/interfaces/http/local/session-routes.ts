import type { App } from "../../../app/app.ts";
import { parsePageRequest, parseTimeParameter, toPage } from "../../../base/mod.ts";
import { PageQuerySchema, SessionsPageSchema, SessionsQuerySchema, SessionViewSchema } from "../../../contracts/mod.ts";
import {
  findSession,
  listSessions,
  type SessionSortKey,
  sessionEventsPage,
  type TimelineSortKey,
} from "../../../findings/mod.ts";
import { defineRoute, type Route } from "../mod.ts";

const BASE = "/api/v1/sessions";

export function sessionRoutes({ store }: App): Route[] {
  return [
    defineRoute({
      method: "GET",
      role: "read",
      name: "sessions",
      summary: "List agent sessions, most recently active first",
      path: BASE,
      query: SessionsQuerySchema,
      response: SessionsPageSchema,
      handle({ query }) {
        const filter = {
          runtime: query.runtime,
          since: parseTimeParameter("since", query.since),
          ids: query.id?.split(","),
          parent: query.parent === undefined ? undefined : findSession(store, query.parent),
        };
        const request = parsePageRequest<SessionSortKey>(query, "number string string");
        const rows = [...listSessions(store, { ...filter, after: request.after, limit: request.limit + 1 })];
        return toPage(rows, request, ({ last_seen, id, runtime }) => [Date.parse(last_seen), id, runtime]);
      },
    }),
    defineRoute({
      method: "GET",
      role: "read",
      name: "session",
      summary: "Get one session, with a page of its timeline",
      path: `${BASE}/{id}`,
      id: "A session's key, its ID, or a unique prefix of its ID",
      query: PageQuerySchema,
      response: SessionViewSchema,
      handle: ({ id, query }) =>
        store.read(() => {
          const session = findSession(store, id);
          const request = parsePageRequest<TimelineSortKey>(query, "number number number");
          const { items, ...pageEnd } = sessionEventsPage(store, session, request);
          return { ...session, events: items, ...pageEnd };
        }),
    }),
  ];
}
