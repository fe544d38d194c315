import type { JSX } from "preact";
import { visible } from "../../../../base/text/visible.ts";
import type { SecretDetail, SecretSighting } from "../../../../contracts/mod.ts";
import { SOURCE_LABELS } from "../../../../findings/secrets/labels.ts";
import { useAgentSessions } from "../data/agent-sessions.ts";
import { formatNumber } from "../ui/format.ts";
import { Section } from "../ui/layout.tsx";
import { HistoryList } from "../ui/lists.tsx";
import { RecordPage } from "../ui/record-page.tsx";
import { SessionLink } from "../ui/session-link.tsx";
import { Table } from "../ui/table.tsx";
import { Time } from "../ui/time.tsx";
import { SecretStateTag, secretLabel } from "./secret-labels.tsx";
import { SecretProperties } from "./secret-properties.tsx";
import { StateButtons } from "./state-buttons.tsx";

const PARENT = { label: "Secrets", to: "/secrets" };

function SecretDetails({ secret }: { secret: SecretDetail }): JSX.Element {
  const { sessions, sightings, times_seen, history } = secret;
  const known = useAgentSessions(sessions);
  const renderSighting = ({ source, origin, session, sent_to }: SecretSighting): JSX.Element => (
    <>
      In {SOURCE_LABELS[source]}
      {origin && (
        <>
          : <code>{visible(origin)}</code>
        </>
      )}
      {sent_to.length > 0 && <strong>, addressed to {visible(sent_to.join(", "))}</strong>}
      <div class="muted small">{session && <SessionLink id={session} session={known.get(session)} />}</div>
    </>
  );
  return (
    <>
      <div class="card secret">
        <SecretProperties secret={secret} known={known} />
      </div>
      <Section
        title="Where it was seen"
        aside={times_seen > sightings.length && `The latest ${sightings.length} of ${formatNumber(times_seen)}`}
      >
        <div class="stacked-rows">
          <Table
            label="Where it was seen"
            rows={sightings}
            columns={[
              { name: "Time", cell: ({ time }) => <Time at={time} exact /> },
              { name: "Where", kind: "main", cell: renderSighting },
              {
                name: "Model",
                cell: ({ model, provider }) => (
                  <span class="muted">
                    {visible([model, provider === "none" ? "masked for it" : provider].filter(Boolean).join(" · "))}
                  </span>
                ),
              },
            ]}
            empty={<p class="muted">Retention has removed these records.</p>}
          />
        </div>
      </Section>
      {history.length > 0 && (
        <Section title="History">
          <HistoryList
            entries={history.map(({ time, actor, from, to }) => ({
              time,
              actor,
              description: `changed it from ${from} to ${to}`,
            }))}
          />
        </Section>
      )}
    </>
  );
}

export function SecretPage({ id }: { id: string }): JSX.Element {
  return (
    <RecordPage<SecretDetail>
      id={id}
      parent={PARENT}
      apiPath="/secrets"
      title={secretLabel}
      subtitle={(secret) => (
        <>
          <SecretStateTag secret={secret} /> <code>{secret.id}</code>
        </>
      )}
      actions={(secret) => <StateButtons secret={secret} />}
    >
      {(secret) => <SecretDetails secret={secret} />}
    </RecordPage>
  );
}
