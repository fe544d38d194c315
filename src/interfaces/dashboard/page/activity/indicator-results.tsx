import type { JSX } from "preact";
import { counted } from "../../../../base/text/counted.ts";
import { visible } from "../../../../base/text/visible.ts";
import type { IndicatorHit, IndicatorsResult } from "../../../../contracts/mod.ts";
import { type AgentSession, useAgentSessions } from "../data/agent-sessions.ts";
import { formatNumber, humanize } from "../ui/format.ts";
import { Section } from "../ui/layout.tsx";
import { Link } from "../ui/link.tsx";
import { ExpandableList, ItemList } from "../ui/lists.tsx";
import { Notice } from "../ui/notice.tsx";
import { SessionLink } from "../ui/session-link.tsx";
import { sourceDisplayName } from "../ui/source-display-name.ts";
import { Tag } from "../ui/tags.tsx";
import { Time } from "../ui/time.tsx";
import { callsUrl } from "./query.ts";
import { NothingRead, ReachLine } from "./reach.tsx";

const FILTERS = { domain: "host", address: "host", url: "host", package: "text", path: "path" };

function Hit({ hit, known }: { hit: IndicatorHit; known: Map<string, AgentSession> }): JSX.Element {
  const { indicator, kind, matched, calls, sessions } = hit;
  return (
    <>
      <div class="row">
        <strong class="mono">{visible(indicator)}</strong>
        <Tag>{kind === "url" ? "URL" : humanize(kind)}</Tag>
        <span class="muted">
          {counted(calls, "call")} in {counted(sessions.length, "session")}
        </span>
      </div>
      <div class="row muted">
        Calls that touched
        {matched.map((name) => (
          <Link key={name} to={callsUrl({ [FILTERS[kind]]: kind === "package" ? name.replace(/^\w+:/, "") : name })}>
            {visible(name)}
          </Link>
        ))}
      </div>
      <ExpandableList
        items={sessions.map(({ session, runtime, calls, last_seen }) => (
          <li key={`${runtime} ${session}`}>
            {session ? <SessionLink id={session} session={known.get(session)} /> : "No session"}{" "}
            <span class="muted">
              · {visible(sourceDisplayName(runtime))} · {counted(calls, "call")} · <Time at={last_seen} />
            </span>
          </li>
        ))}
      />
    </>
  );
}

export function IndicatorResults({ result }: { result: IndicatorsResult }): JSX.Element {
  const { checked, items, skipped, reach } = result;
  const known = useAgentSessions(items.flatMap(({ sessions }) => sessions.map(({ session }) => session)));
  if (reach.calls === 0) return <NothingRead />;
  const isClear = checked > 0 && skipped.length === 0;
  return (
    <>
      <Notice tone={items.length > 0 ? "critical" : isClear ? "good" : "medium"}>
        <strong>
          Agents touched {items.length > 0 ? formatNumber(items.length) : "none"} of {counted(checked, "indicator")}.
        </strong>
        {skipped.length > 0 && ` ${counted(skipped.length, "line was", "lines were")} not understood.`}
      </Notice>
      <ReachLine reach={reach} />
      {items.length > 0 && <ItemList items={items}>{(hit) => <Hit hit={hit} known={known} />}</ItemList>}
      {skipped.length > 0 && (
        <Section title="Not looked for">
          <ExpandableList
            items={skipped.map(({ line, text, reason }) => (
              <li key={line}>
                Line {line}: <code>{visible(text)}</code> <span class="muted">· {visible(reason)}</span>
              </li>
            ))}
          />
        </Section>
      )}
    </>
  );
}
