import type { SessionsPage } from "../../../../contracts/finding-api.ts";
import { useIsEdge } from "./session.ts";
import { withQuery } from "./url.ts";
import { useResource } from "./use-resource.ts";

export type AgentSession = SessionsPage["items"][number];

/** The most that one request returns. */
const MAX_SESSIONS = 100;
const REFRESH = { refreshMs: 60_000 };

/** The sessions with these IDs, in one request. Empty until they have loaded, and on the edge, which has none. */
export function useAgentSessions(ids: (string | null)[]): Map<string, AgentSession> {
  const id = [...new Set(ids.filter(Boolean))].slice(0, MAX_SESSIONS).join(",");
  const path = useIsEdge() || !id ? undefined : withQuery("/sessions", { id, limit: MAX_SESSIONS });
  return new Map(useResource<SessionsPage>(path, REFRESH).data?.items.map((session) => [session.id, session]));
}
