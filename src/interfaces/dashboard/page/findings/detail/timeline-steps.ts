/** Works out which events a finding's timeline shows, and the gaps between them. */

import { counted } from "../../../../../base/text/counted.ts";
import { visible } from "../../../../../base/text/visible.ts";
import type { Story } from "../../../../../contracts/finding-api.ts";
import type { Finding } from "../../../../../contracts/mod.ts";

export type TimelineStep = Omit<Story["events"][number], "thread" | "effects"> & {
  followsGap?: boolean;
  subagent?: string;
};

const MIN_GAP_MINUTES = 10;

/**
 * The session's events, plus the finding's own copies of its prompt and evidence where those fall outside the loaded
 * events or the originals have been deleted.
 */
export function buildTimelineSteps(
  { id, asked, evidence, rule_details, severity }: Finding,
  { events }: Story,
): TimelineStep[] {
  // The loaded events are all of one agent: the one whose finding this is.
  const subagent = evidence.find(({ rules }) => rules.length > 0)?.subagent;
  const copies: TimelineStep[] = evidence.map(({ event_id, rules, headlines, ...event }) => ({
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
    const prompt: TimelineStep = {
      ...blank,
      id: event_id,
      kind: "prompt",
      time,
      tool: author,
      summary: text,
      outcome: "unknown",
      subagent: author === "agent" ? subagent : undefined,
    };
    copies.splice(copies.findLastIndex((copy) => copy.time < time) + 1, 0, prompt);
  }
  const [first, ...rest] = events;
  if (!first) return copies;
  const outside = copies.filter((copy) => !events.some((event) => event.id === copy.id));
  const before = outside.filter(({ time }) => time <= first.time);
  const loaded = [{ ...first, followsGap: before.length > 0 }, ...rest].map((step) => ({ ...step, subagent }));
  const steps: TimelineStep[] = [...before, ...loaded];
  for (const step of outside.filter(({ time }) => time > first.time)) {
    const next = steps.findIndex(({ time }) => time > step.time);
    if (next < 0) steps.push({ ...step, followsGap: true });
    else steps.splice(next, 0, step);
  }
  return steps;
}

/** Who acted, for a step that is by another agent than the one before it, in a timeline that has a sub-agent. */
export function describeAgent(steps: TimelineStep[], at: number): string {
  const subagent = steps[at]?.subagent;
  const isChange = at === 0 ? steps.some((step) => step.subagent !== undefined) : subagent !== steps[at - 1]?.subagent;
  if (!isChange) return "";
  return subagent === undefined ? "Main agent" : `Sub-agent ${subagent}`;
}

export function stepLabel({ kind, tool }: Pick<TimelineStep, "kind" | "tool">): string {
  if (kind === "prompt" && tool === "agent") return "Task from its parent";
  if (kind === "prompt") return tool === "user" ? "User prompt" : "Message sent to the agent";
  return visible(kind === "result" ? `Result of ${tool}` : tool);
}

type Timed = Pick<TimelineStep, "time"> & Partial<TimelineStep>;

export function describeGap({ time, skipped = 0, followsGap }: Timed, last: Timed | undefined): string {
  const minutes = last ? Math.round((Date.parse(time) - Date.parse(last.time)) / 60_000) : 0;
  const hours = Math.round(minutes / 60);
  const pause = hours >= 48 ? `${Math.round(hours / 24)} days` : hours >= 2 ? `${hours} hours` : `${minutes} minutes`;
  const parts = [
    skipped > 0 && `${counted(skipped, "event")} not shown`,
    minutes >= MIN_GAP_MINUTES && `${pause} later`,
  ];
  return parts.filter(Boolean).join(" · ") || (followsGap ? "Later" : "");
}
