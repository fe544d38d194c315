import type { JSX } from "preact";
import { counted } from "../../../../base/text/counted.ts";
import { visible } from "../../../../base/text/visible.ts";
import type { ExposedSecret } from "../../../../contracts/mod.ts";
import { nameProviders, SOURCE_LABELS } from "../../../../findings/secrets/labels.ts";
import { OUTCOME_LABELS } from "../activity/call-tags.tsx";
import type { AgentSession } from "../data/agent-sessions.ts";
import { pageUrl } from "../data/page-urls.ts";
import { Link } from "../ui/link.tsx";
import { PropertyList } from "../ui/property-list.tsx";
import { SessionLink } from "../ui/session-link.tsx";
import { sourceDisplayName } from "../ui/source-display-name.ts";
import { Tag } from "../ui/tags.tsx";
import { Time } from "../ui/time.tsx";

interface SecretPropertiesProps {
  secret: ExposedSecret;
  known: Map<string, AgentSession>;
  /** How many origins, sessions and destinations to list. The rest are on the secret's own page. */
  max?: number;
}

const RISK = ["succeeded", "unknown", "failed", "denied"];
const LIST = new Intl.ListFormat("en-GB");

function SessionWithAgent({ id, session }: { id: string; session: AgentSession | undefined }): JSX.Element {
  return (
    <>
      <SessionLink id={id} session={session} />{" "}
      {session && <span class="muted">{visible(sourceDisplayName(session.runtime))}</span>}
    </>
  );
}

export function SecretProperties({ secret, known, max = Infinity }: SecretPropertiesProps): JSX.Element {
  const { id, origins, sessions, session_count, sources, providers, runtimes, sent_to } = secret;
  const list = <Item,>(items: Item[], render: (item: Item) => JSX.Element, total = items.length): JSX.Element => {
    const shown = items.slice(0, max);
    const more = `and ${total - shown.length} more`;
    return (
      <>
        {shown.map((item, index) => (
          <div key={index}>{render(item)}</div>
        ))}
        {total > shown.length && (
          <div class="muted">{max === Infinity ? more : <Link to={pageUrl.secret(id)}>{more}</Link>}</div>
        )}
      </>
    );
  };
  const sentFirst = sent_to.toSorted((a, b) => RISK.indexOf(a.outcome) - RISK.indexOf(b.outcome));
  const named = nameProviders(providers);
  const seenBy = named.length > 0 ? LIST.format(named) : "No model: it was masked, and only the transcript has it";
  return (
    <PropertyList
      properties={{
        "Came from": origins.length > 0 && list(origins, (origin) => <code>{visible(origin)}</code>),
        "Exposed in": LIST.format(sources.map((source) => SOURCE_LABELS[source])),
        "Seen by": visible(seenBy),
        Agents: visible(LIST.format(runtimes.map(sourceDisplayName))),
        "Also sent to":
          sent_to.length === 0 ? (
            <span class="muted">No call was seen to send it anywhere else</span>
          ) : (
            list(sentFirst, ({ destination, outcome, file }) => (
              <>
                <strong>{visible(destination)}</strong>{" "}
                <Tag tone={outcome === "succeeded" ? "critical" : outcome === "denied" ? "good" : "medium"}>
                  {outcome === "succeeded" ? "Sent" : OUTCOME_LABELS[outcome]}
                </Tag>
                {file && <span class="muted"> in the file {visible(file)}</span>}
              </>
            ))
          ),
        "How to revoke": secret.revoke,
        Sessions:
          session_count > 0 &&
          list(sessions, (session) => <SessionWithAgent id={session} session={known.get(session)} />, session_count),
        Seen: (
          <>
            {counted(secret.times_seen, "time")}, first <Time at={secret.first_seen} />, last{" "}
            <Time at={secret.last_seen} />
          </>
        ),
      }}
    />
  );
}
