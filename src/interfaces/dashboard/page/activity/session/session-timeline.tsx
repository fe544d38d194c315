/** One page of a session's events, in transcript order: the main agent's, then those of each sub-agent inside it. */
import { Fragment, type JSX } from "preact";
import { counted } from "../../../../../base/text/counted.ts";
import { visible } from "../../../../../base/text/visible.ts";
import type { SessionView } from "../../../../../contracts/finding-api.ts";
import { isGuardDecision, stepHeadline, wasBlocked } from "../../../../../findings/guard-decision.ts";
import { pageUrl } from "../../data/page-urls.ts";
import type { Resource } from "../../data/use-resource.ts";
import { describeGap, stepLabel } from "../../findings/detail/timeline-steps.ts";
import { ExpandableText } from "../../ui/expandable-text.tsx";
import { Section } from "../../ui/layout.tsx";
import { Link } from "../../ui/link.tsx";
import { Loaded } from "../../ui/loaded.tsx";
import { Notice } from "../../ui/notice.tsx";
import { Pager } from "../../ui/table.tsx";
import { severityTone } from "../../ui/tags.tsx";
import { formatUtc } from "../../ui/time.tsx";
import { CallTags } from "../call-tags.tsx";
import { callsUrl } from "../query.ts";

type SessionEvent = SessionView["events"][number];

/** What changed since the event before: the agent that acts, the day, or a long pause. */
function describeBreak(event: SessionEvent, previous: SessionEvent | undefined): string {
  const day = event.time.slice(0, 10);
  const isSameAgent = event.thread === (previous?.thread ?? "");
  const parts = [
    !isSameAgent && `Sub-agent ${event.thread}`,
    day !== previous?.time.slice(0, 10) && day,
    isSameAgent && describeGap(event, previous),
  ];
  return visible(parts.filter(Boolean).join(" · "));
}

function Step({ event }: { event: SessionEvent }): JSX.Element {
  const { kind, time, summary, outcome, reason, matches } = event;
  const worstByFinding = matches.filter(
    ({ finding }, at) => matches.findIndex((each) => each.finding === finding) === at,
  );
  return (
    <li class={`timeline-step ${matches[0] ? `matched tone-${severityTone(matches[0].severity)}` : kind}`}>
      <time class="muted" dateTime={time} title={formatUtc(time)}>
        {formatUtc(time).slice(11, 19)}
      </time>
      <div>
        <div class="row muted">
          {worstByFinding.map(({ finding, headline }) => (
            <strong key={finding}>
              <Link to={pageUrl.finding(finding)}>{visible(stepHeadline(event, headline))}</Link>
            </strong>
          ))}
          {stepLabel(event)}
          {(kind === "call" || isGuardDecision(event)) && (
            <CallTags outcome={outcome} guard={wasBlocked(event) ? "blocked" : null} />
          )}
        </div>
        <ExpandableText text={summary} code={kind !== "prompt"} />
        {reason && <p class="muted small">{visible(reason)}</p>}
      </div>
    </li>
  );
}

export function SessionTimeline({ id, page }: { id: string; page: Resource<SessionView> }): JSX.Element {
  const aside = (
    <>
      Times in UTC · <Link to={callsUrl({ session: id })}>Search its calls</Link>
    </>
  );
  return (
    <Section title="Timeline" aside={aside}>
      <Loaded resource={page}>
        {({ events, next_cursor, truncated, pruned_calls }) => (
          <>
            {Boolean(pruned_calls) && (
              <Notice>Retention has removed {counted(pruned_calls ?? 0, "call")} of this session.</Notice>
            )}
            <ol class="timeline">
              {events.map((event, at) => {
                const gap = describeBreak(event, events[at - 1]);
                return (
                  <Fragment key={event.id}>
                    {gap && <li class="timeline-gap muted">{gap}</li>}
                    <Step event={event} />
                  </Fragment>
                );
              })}
            </ol>
            {truncated && (
              <Notice tone="medium">
                The session goes on beyond the last page that is served here. See{" "}
                <Link to={callsUrl({ session: id })}>its calls, newest first</Link>, or all of it with{" "}
                <code>secops sessions show {visible(id)}</code>
              </Notice>
            )}
            {!truncated && !next_cursor && <p class="muted">This is the end of what is stored of the session.</p>}
            <Pager next={next_cursor} />
          </>
        )}
      </Loaded>
    </Section>
  );
}
