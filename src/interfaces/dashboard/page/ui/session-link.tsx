import type { JSX } from "preact";
import { visible } from "../../../../base/text/visible.ts";
import { sessionTitle } from "../../../../findings/session-title.ts";
import type { AgentSession } from "../data/agent-sessions.ts";
import { pageUrl } from "../data/page-urls.ts";
import { Link } from "./link.tsx";

/** A session's title, or its ID if there is nothing better to know it by. */
export function sessionLabel(id: string, session: AgentSession | undefined): string {
  return visible((session && sessionTitle(session)) || id);
}

export function SessionLink({ id, session }: { id: string; session: AgentSession | undefined }): JSX.Element {
  const label = sessionLabel(id, session);
  return (
    <Link to={pageUrl.session(id)} title={label}>
      {label}
    </Link>
  );
}
