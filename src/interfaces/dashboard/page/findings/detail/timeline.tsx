/** A finding's timeline within its session: the prompt, the calls that matched, and the calls around them. */

import { Fragment, type JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { counted } from "../../../../../base/text/counted.ts";
import { visible } from "../../../../../base/text/visible.ts";
import type { Story } from "../../../../../contracts/finding-api.ts";
import type { Finding } from "../../../../../contracts/mod.ts";
import { isGuardDecision, stepHeadline } from "../../../../../findings/guard-decision.ts";
import { OUTCOME_LABELS } from "../../activity/call-tags.tsx";
import { pageUrl } from "../../data/page-urls.ts";
import { withQuery } from "../../data/url.ts";
import { useResource } from "../../data/use-resource.ts";
import { ExpandableText } from "../../ui/expandable-text.tsx";
import { humanize } from "../../ui/format.ts";
import { Section } from "../../ui/layout.tsx";
import { Link } from "../../ui/link.tsx";
import { Loaded } from "../../ui/loaded.tsx";
import { severityTone, Tag } from "../../ui/tags.tsx";
import { formatUtc } from "../../ui/time.tsx";
import { buildTimelineSteps, describeAgent, describeGap, stepLabel, type TimelineStep } from "./timeline-steps.ts";

const MORE_CONTEXT_EVENTS = 100;

function TimelineEvent({ step, finding }: { step: TimelineStep; finding: Finding }): JSX.Element {
  const { kind, time, outcome, reason, matches } = step;
  const ownMatches = matches.filter((match) => match.finding === finding.id);
  const isCited = finding.evidence.some(({ event_id }) => event_id === step.id);
  const className = ownMatches[0] ? `matched tone-${severityTone(ownMatches[0].severity)}` : isCited ? "cited" : kind;
  const showsOutcome = kind === "call" && (isCited || outcome === "failed" || outcome === "denied");
  return (
    <li class={`timeline-step ${className}`}>
      <time class="muted" dateTime={time} title={formatUtc(time)}>
        {formatUtc(time).slice(11, 19)}
      </time>
      <div>
        <div class="row muted">
          {ownMatches[0] && <strong>{visible(stepHeadline(step, ownMatches[0].headline, finding.title))}</strong>}
          {stepLabel(step)}
          {showsOutcome && <Tag tone={outcome === "denied" ? "good" : "neutral"}>{OUTCOME_LABELS[outcome]}</Tag>}
          {(showsOutcome || isGuardDecision(step)) && reason && <span>{visible(reason)}</span>}
          {isCited && !ownMatches[0] && <Tag tone="accent">Led to this finding</Tag>}
        </div>
        <ExpandableText text={step.summary} code={kind !== "prompt"} />
        {ownMatches[0] && (
          <details class="muted timeline-rules">
            <summary>
              {ownMatches[0].rule}
              {ownMatches.length > 1 && ` and ${counted(ownMatches.length - 1, "more rule")}`}
            </summary>
            {ownMatches.slice(1).map(({ rule, headline }) => (
              <p key={rule}>
                {rule}: {visible(stepHeadline(step, headline, finding.title))}
              </p>
            ))}
            <p>Source: {visible(step.locator)}</p>
          </details>
        )}
        {matches
          .filter((match) => !ownMatches.includes(match))
          .map((match) => (
            <p key={match.finding + match.rule} class="muted">
              {humanize(match.severity)}, in another finding:{" "}
              <Link to={pageUrl.finding(match.finding)}>{visible(match.headline)}</Link>
            </p>
          ))}
      </div>
    </li>
  );
}

export function FindingTimeline({ finding }: { finding: Finding }): JSX.Element {
  const [hasMoreContext, setMoreContext] = useState(false);
  const path = withQuery(`/findings/${finding.id}/story`, {
    context: hasMoreContext ? MORE_CONTEXT_EVENTS : undefined,
  });
  const story = useResource<Story>(path);
  const last = useRef(story.data);
  last.current = story.data ?? last.current;
  const { evidence, evidence_total, session } = finding;
  const aside = (
    <>
      {formatUtc(finding.first_seen).slice(0, 10)}, times in UTC
      {Boolean(last.current?.events.length) && (
        <button type="button" onClick={() => setMoreContext(!hasMoreContext)}>
          {hasMoreContext ? "Less context" : "More context"}
        </button>
      )}
    </>
  );
  return (
    <Section title="What happened" aside={aside}>
      {!session && <p class="muted">This finding did not come from an agent session. Its evidence is listed below.</p>}
      <Loaded resource={{ ...story, data: last.current }}>
        {(loaded) => (
          <>
            <ol class="timeline">
              {buildTimelineSteps(finding, loaded).map((step, at, steps) => {
                const gap = describeGap(step, steps[at - 1]);
                const agent = describeAgent(steps, at);
                return (
                  <Fragment key={`${step.id} ${step.locator}`}>
                    {gap && <li class="timeline-gap muted">{gap}</li>}
                    {agent && (
                      <li class="timeline-gap">
                        <strong>{visible(agent)}</strong>
                      </li>
                    )}
                    <TimelineEvent step={step} finding={finding} />
                  </Fragment>
                );
              })}
            </ol>
            {(loaded.cut || evidence_total > evidence.length) && (
              <p class="muted">
                Only part of this timeline is shown. The finding has {counted(evidence_total, "piece")} of evidence in
                total.
              </p>
            )}
          </>
        )}
      </Loaded>
    </Section>
  );
}
