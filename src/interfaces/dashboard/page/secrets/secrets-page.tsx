import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { counted } from "../../../../base/text/counted.ts";
import type { ExposedSecret, SecretList, SecretState } from "../../../../contracts/mod.ts";
import { useAgentSessions } from "../data/agent-sessions.ts";
import { pageUrl } from "../data/page-urls.ts";
import { useIsEdge } from "../data/session.ts";
import { useQuery, withQuery } from "../data/url.ts";
import { useResource } from "../data/use-resource.ts";
import { EmptyState } from "../ui/empty-state.tsx";
import { formatNumber, humanize, sumCounts } from "../ui/format.ts";
import { Page } from "../ui/layout.tsx";
import { Link } from "../ui/link.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { Notice } from "../ui/notice.tsx";
import { Pager } from "../ui/table.tsx";
import { FleetSecretsPage } from "./fleet-secrets-page.tsx";
import { SecretStateTag, secretLabel } from "./secret-labels.tsx";
import { SecretProperties } from "./secret-properties.tsx";
import { STATES, StateButtons } from "./state-buttons.tsx";

const PAGE_SIZE = 25;
const MAX_DETAILS = 3;

/** The rows keep their places, and one that was marked here stays in the list, so that nothing moves under the pointer. */
function useSteadyRows(secrets: ExposedSecret[]): [ExposedSecret[], (id: string, state: SecretState) => void] {
  const rows = useRef(new Map<string, ExposedSecret>()).current;
  const marked = useRef(new Set<string>()).current;
  const loaded = useRef<ExposedSecret[]>([]);
  const [, render] = useState({});
  if (loaded.current !== secrets) {
    for (const id of rows.keys()) if (!marked.has(id) && !secrets.some((secret) => secret.id === id)) rows.delete(id);
    for (const secret of secrets) rows.set(secret.id, secret);
  }
  loaded.current = secrets;
  function setState(id: string, state: SecretState): void {
    const row = rows.get(id);
    if (row) rows.set(id, { ...row, state, reopened: false });
    marked.add(id);
    render({});
  }
  return [[...rows.values()], setState];
}

function NoSecrets({ list, state }: { list: SecretList; state: string }): JSX.Element {
  if (list.sessions_read === 0) {
    return (
      <EmptyState title="No session has been read yet" command="secops live">
        To search your agents' transcripts for secrets, run:
      </EmptyState>
    );
  }
  return (
    <EmptyState
      title={state === "open" ? "No key needs rotating" : `No ${state === "all" ? "exposed" : state} secrets`}
    >
      Based on {counted(list.sessions_read, "session")}. Placeholders and documented example keys are left out.
    </EmptyState>
  );
}

function SecretCards({ list, state }: { list: SecretList; state: string }): JSX.Element {
  const [secrets, setState] = useSteadyRows(list.secrets);
  const known = useAgentSessions(secrets.flatMap(({ sessions }) => sessions.slice(0, MAX_DETAILS)));
  if (secrets.length === 0) return <NoSecrets list={list} state={state} />;
  return (
    <div class="section">
      {secrets.map((secret) => (
        <section key={secret.id} class="card section secret" aria-label={`${secretLabel(secret)} ${secret.id}`}>
          <div class="secret-head">
            <h2>
              <Link to={pageUrl.secret(secret.id)}>{secretLabel(secret)}</Link>
            </h2>
            <StateButtons secret={secret} onMarked={(to) => setState(secret.id, to)} />
            <div class="row">
              <SecretStateTag secret={secret} />
              <code class="muted">{secret.id}</code>
            </div>
          </div>
          <SecretProperties secret={secret} known={known} max={MAX_DETAILS} />
        </section>
      ))}
    </div>
  );
}

function CoreSecretsPage(): JSX.Element {
  const [{ state = "open", cursor }, change] = useQuery();
  const path = withQuery("/secrets", { state: state === "all" ? undefined : state, limit: PAGE_SIZE, cursor });
  const list = useResource<SecretList>(path);
  const counts = list.data && { ...list.data.counts, all: sumCounts(list.data.counts) };
  return (
    <Page title="Secrets" subtitle="Credentials that reached a model or a transcript. Their values are never stored">
      <div class="row">
        <fieldset class="button-group" aria-label="Show">
          {[...STATES, "all" as const].map((each) => (
            <button
              key={each}
              type="button"
              aria-pressed={each === state}
              onClick={() => change({ state: each, cursor: undefined })}
            >
              {each === "open" ? "To rotate" : humanize(each)} {counts && formatNumber(counts[each])}
            </button>
          ))}
        </fieldset>
      </div>
      <Loaded resource={list}>
        {(data) => (
          <>
            {data.sessions_read > 0 && data.not_checked.length > 0 && (
              <Notice tone="medium">This list may be incomplete. {data.not_checked.join(" ")}</Notice>
            )}
            <SecretCards key={path} list={data} state={state} />
            <Pager next={data.next_cursor} truncated={data.truncated} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

export function SecretsPage(): JSX.Element {
  return useIsEdge() ? <FleetSecretsPage /> : <CoreSecretsPage />;
}
