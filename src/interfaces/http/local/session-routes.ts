import { parseActivityQuery } from "../../../app/activity.ts";
import type { App } from "../../../app/app.ts";
import { parsePageRequest, toPage } from "../../../base/mod.ts";
import {
  PageQuerySchema,
  SessionSecretsSchema,
  SessionsPageSchema,
  SessionsQuerySchema,
  SessionViewSchema,
} from "../../../contracts/mod.ts";
import {
  countPrunedCalls,
  findSession,
  listSessionSecrets,
  listSessions,
  type SessionSortKey,
  sessionEventsPage,
  type TimelineSortKey,
  toSessionFilter,
} from "../../../findings/mod.ts";
import { defineRoute, type Route } from "../mod.ts";

const BASE = "/api/v1/sessions";
const SESSION_ID = "A session's key, its ID, or a unique prefix of its ID";

export function sessionRoutes({ store, config }: App): Route[] {
  return [
    defineRoute({
      method: "GET",
      role: "read",
      name: "sessions",
      summary:
        "List agent sessions, most recently active first. A filter on calls keeps the sessions that made such a call",
      path: BASE,
      query: SessionsQuerySchema,
      response: SessionsPageSchema,
      handle({ query }) {
        const filter = {
          ...toSessionFilter(store, config.home, parseActivityQuery(query)),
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
      id: SESSION_ID,
      query: PageQuerySchema,
      response: SessionViewSchema,
      handle: ({ id, query }) =>
        store.read(() => {
          const session = findSession(store, id);
          const request = parsePageRequest<TimelineSortKey>(query, "number number number");
          const { items, ...pageEnd } = sessionEventsPage(store, session, request);
          return { ...session, events: items, pruned_calls: countPrunedCalls(store, session) || undefined, ...pageEnd };
        }),
    }),
    defineRoute({
      method: "GET",
      role: "read",
      name: "sessionSecrets",
      summary: "List the secrets that were exposed in one session",
      path: `${BASE}/{id}/secrets`,
      id: SESSION_ID,
      query: PageQuerySchema,
      response: SessionSecretsSchema,
      handle: ({ id, query }) =>
        store.read(() => listSessionSecrets(store, findSession(store, id), parsePageRequest(query, "string"))),
    }),
  ];
}
