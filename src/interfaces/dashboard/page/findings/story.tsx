/** A finding told within its session: what was asked, the calls around it, and the ones that matched. */
import { Fragment, type JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { visible } from "../../../../base/text/visible.ts";
import type { Story } from "../../../../contracts/finding-api.ts";
import type { Finding } from "../../../../contracts/mod.ts";
import { isGuardDecision } from "../../../../findings/guard-decision.ts";
import { pageOf, withQuery } from "../data/location.ts";
import { useResource } from "../data/resource.ts";
import { Section } from "../ui/layout.tsx";
import { Link } from "../ui/link.tsx";
import { count, exactTime, severityTone, Tag, words } from "../ui/marks.tsx";
import { Loaded } from "../ui/states.tsx";
import { Folded } from "./text.tsx";

type Step = Omit<Story["events"][number], "thread" | "effects"> & { isApart?: boolean };

const WIDE_CONTEXT = 100;
const PAUSE_MINUTES = 10;
const OUTCOMES = { succeeded: "Succeeded", failed: "Failed", denied: "Blocked", unknown: "Outcome unknown" };

/** The timeline, with the prompt and the copies of evidence that lie outside it or have outlived it. */
function stepsOf({ id, asked, evidence, rule_details, severity }: Finding, { events }: Story): Step[] {
  const copies: Step[] = evidence.map(({ event_id, rules, headlines, ...event }) => ({
    ...event,
    id: event_id,
    skipped: 0,
    matches: rules.map((rule, at) => ({
      finding: id,
      rule,
      severity: rule_details.find((detail) => detail.id === rule)?.severity ?? severity,
      headline: headlines[at] ?? rule,
    })),
  }));
  if (asked && !copies.some((copy) => copy.id === asked.event_id)) {
    const { event_id, time, author, text } = asked;
    const blank = { reason: null, locator: "", skipped: 0, matches: [] };
    const prompt: Step = {
      ...blank,
      id: event_id,
      kind: "prompt",
      time,
      tool: author,
      summary: text,
      outcome: "unknown",
    };
    copies.splice(copies.findLastIndex((copy) => copy.time < time) + 1, 0, prompt);
  }
  const [first, ...rest] = events;
  if (!first) return copies;
  const outside = copies.filter((copy) => !events.some((event) => event.id === copy.id));
  const before = outside.filter(({ time }) => time <= first.time);
  const after = outside.filter(({ time }) => time > first.time).map((step) => ({ ...step, isApart: true }));
  return [...before, { ...first, isApart: before.length > 0 }, ...rest, ...after];
}

function gapBefore({ time, skipped, isApart }: Step, last: Step | undefined): string {
  const minutes = last ? Math.round((Date.parse(time) - Date.parse(last.time)) / 60_000) : 0;
  const hours = Math.round(minutes / 60);
  const pause = hours >= 48 ? `${Math.round(hours / 24)} days` : hours >= 2 ? `${hours} hours` : `${minutes} minutes`;
  const parts = [skipped > 0 && `${count(skipped, "event")} not shown`, minutes >= PAUSE_MINUTES && `${pause} later`];
  return parts.filter(Boolean).join(" · ") || (isApart ? "Later" : "");
}

function actorOf({ kind, tool }: Step): string {
  if (kind === "prompt") return tool === "user" ? "The user asked" : "The agent was sent";
  return visible(kind === "result" ? `Result of ${tool}` : tool);
}

function Event({ step, finding }: { step: Step; finding: Finding }): JSX.Element {
  const { kind, time, outcome, reason, matches } = step;
  const own = matches.filter((match) => match.finding === finding.id);
  const isCited = finding.evidence.some(({ event_id }) => event_id === step.id);
  const look = own[0] ? `matched tone-${severityTone(own[0].severity)}` : isCited ? "cited" : kind;
  const showsOutcome = kind === "call" && (isCited || outcome === "failed" || outcome === "denied");
  return (
    <li class={`story-step ${look}`}>
      <time class="muted" dateTime={time} title={exactTime(time)}>
        {exactTime(time).slice(11, 19)}
      </time>
      <div>
        <div class="row muted">
          {own[0] && <strong>{visible(own[0].headline)}</strong>}
          {actorOf(step)}
          {showsOutcome && <Tag tone={outcome === "denied" ? "good" : "quiet"}>{OUTCOMES[outcome]}</Tag>}
          {(showsOutcome || isGuardDecision(step)) && reason && <span>{visible(reason)}</span>}
          {isCited && !own[0] && <Tag tone="accent">Led to this finding</Tag>}
        </div>
        <Folded text={step.summary} code={kind !== "prompt"} />
        {own[0] && (
          <details class="muted story-rules">
            <summary>
              {own[0].rule}
              {own.length > 1 && ` and ${count(own.length - 1, "more rule")}`}
            </summary>
            {own.slice(1).map(({ rule, headline }) => (
              <p key={rule}>
                {rule}: {visible(headline)}
              </p>
            ))}
            <p>Read from {visible(step.locator)}</p>
          </details>
        )}
        {matches
          .filter((match) => !own.includes(match))
          .map((match) => (
            <p key={match.finding + match.rule} class="muted">
              {words(match.severity)}, in another finding:{" "}
              <Link to={pageOf.finding(match.finding)}>{visible(match.headline)}</Link>
            </p>
          ))}
      </div>
    </li>
  );
}

export function FindingStory({ finding }: { finding: Finding }): JSX.Element {
  const [isWide, setWide] = useState(false);
  const path = withQuery(`/findings/${finding.id}/story`, { context: isWide ? WIDE_CONTEXT : undefined });
  const story = useResource<Story>(path);
  const last = useRef(story.data);
  last.current = story.data ?? last.current;
  const { evidence, evidence_total, session } = finding;
  const aside = (
    <>
      {exactTime(finding.first_seen).slice(0, 10)}, times in UTC
      {Boolean(last.current?.events.length) && (
        <button type="button" onClick={() => setWide(!isWide)}>
          {isWide ? "Less context" : "More context"}
        </button>
      )}
    </>
  );
  return (
    <Section title="What happened" aside={aside}>
      {!session && <p class="muted">No agent session had a part in this finding. This is the evidence for it.</p>}
      <Loaded from={{ ...story, data: last.current }}>
        {(told) => (
          <>
            <ol class="story">
              {stepsOf(finding, told).map((step, at, steps) => {
                const gap = gapBefore(step, steps[at - 1]);
                return (
                  <Fragment key={`${step.id} ${step.locator}`}>
                    {gap && <li class="story-gap muted">{gap}</li>}
                    <Event step={step} finding={finding} />
                  </Fragment>
                );
              })}
            </ol>
            {(told.cut || evidence_total > evidence.length) && (
              <p class="muted">This is part of a long episode, with {count(evidence_total, "piece")} of evidence.</p>
            )}
          </>
        )}
      </Loaded>
    </Section>
  );
}
