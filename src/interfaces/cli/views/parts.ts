import { type Severity, visible } from "../../../base/mod.ts";
import { type Evidence, type Finding, INVENTORY, POLICY_RUNTIME } from "../../../contracts/mod.ts";
import { isGuardDecision, type Session, sessionTitle, stepHeadline, wasBlocked } from "../../../findings/mod.ts";
import { clip, pad, paint, type Screen, severityBadge, wrapIndented } from "../terminal/mod.ts";
import { formatClock, formatDay } from "./times.ts";

const SUMMARY_WIDTH = 500;
const TOOL_WIDTH = 7;
/** Of a session's ID: enough to tell apart UUIDs that begin with their time. */
export const SHORT_ID_WIDTH = 13;

/** What a view needs besides its subject. */
export interface ViewOptions {
  screen: Screen;
  /** Leave nothing out. */
  verbose: boolean;
  /** A secops command line that works as typed. */
  command(...words: string[]): string;
  /** Looks up the session that a record names, so that more than its ID can be shown. */
  sessionOf?: ((named: NamesSession) => Session | undefined) | undefined;
}

type NamesSession = Pick<Finding, "runtime" | "session">;

/** One entry in a timeline: an event, and the rules that matched on it. */
export interface TimelineStep
  extends Pick<Evidence, "kind" | "time" | "tool" | "summary" | "outcome" | "reason" | "locator" | "subagent"> {
  matches: { severity: Severity; headline: string }[];
}

export function section(screen: Screen, title: string, lines: string[]): string[] {
  return lines.length === 0 ? [] : ["", paint(screen, "bold", title), ...lines];
}

/** Names and values in two columns. A field with no value is left out. */
export function fields(screen: Screen, values: Record<string, string>): string[] {
  return Object.entries(values).flatMap(([name, value]) => {
    const lead = pad(paint(screen, "dim", name), 10);
    if (value === "") return [];
    // A path or an ID is there to be copied, so it stays in one piece.
    return value.includes(" ") ? wrapIndented(screen, lead, visible(value)) : [lead + visible(value)];
  });
}

/** Commands to type next. They are never wrapped, so that they can be copied. */
export function suggestions({ screen, command }: ViewOptions, commands: string[][]): string[] {
  return section(
    screen,
    "Next",
    commands.map((words) => `  ${paint(screen, "command", visible(command(...words)))}`),
  );
}

/** The title, with a note if every attempt at what it describes was denied or failed, unless it says so itself. */
export function findingTitle({ title, attempt, blocked, allowed }: Finding): string {
  if (allowed && !blocked) return visible(`${title} (a call was allowed by the user)`);
  return visible(attempt && !blocked ? `${title} (attempt ${attempt})` : title);
}

/** The title of the session that a record names. Empty if it has none, or is another store's. */
export function titleOfSession(named: NamesSession, { sessionOf }: ViewOptions): string {
  const session = sessionOf?.(named);
  return session ? sessionTitle(session) : "";
}

export function sessionName(finding: Finding, session?: Session): string {
  if (finding.runtime === INVENTORY || finding.runtime === POLICY_RUNTIME) return finding.runtime;
  const title = session && sessionTitle(session);
  return finding.session_key ?? (title || finding.session) ?? `${finding.runtime}'s own records`;
}

/** Events in order. The date is given wherever it changes, starting from `day`, and so is the agent that acted. */
export function* timelineLines(
  steps: Iterable<TimelineStep>,
  { screen, verbose }: ViewOptions,
  { day = "", namesAgents = false, title = "" } = {},
): Generator<string> {
  const indent = " ".repeat(2 + "00:00:00".length + 2 + TOOL_WIDTH + 1);
  let lastDay = day;
  let lastAgent = "";
  for (const step of steps) {
    const agent = step.subagent === undefined ? "Main agent" : `Sub-agent ${visible(step.subagent)}`;
    if (namesAgents && agent !== lastAgent) yield* wrapIndented(screen, "  ", agent, "bold");
    lastAgent = agent;
    if (formatDay(step.time) !== lastDay) yield `  ${paint(screen, "dim", formatDay(step.time))}`;
    lastDay = formatDay(step.time);
    const tool = visible(step.kind === "result" ? "result" : step.tool);
    const summary = clip(visible(step.summary), verbose ? Infinity : SUMMARY_WIDTH);
    const time = `  ${paint(screen, "dim", formatClock(step.time))}  `;
    if (Bun.stringWidth(tool) <= TOOL_WIDTH) yield* wrapIndented(screen, `${time}${pad(tool, TOOL_WIDTH)} `, summary);
    else yield* [time + tool, ...wrapIndented(screen, indent, summary)];
    if (step.kind === "call" && step.outcome !== "succeeded")
      yield* wrapIndented(
        screen,
        indent,
        wasBlocked(step) && !verbose ? "denied: blocked by the guard" : outcomeText(step),
        "warning",
      );
    if (isGuardDecision(step)) yield* wrapIndented(screen, indent, visible(step.reason ?? ""), "warning");
    for (const { severity, headline } of step.matches) {
      yield* wrapIndented(
        screen,
        `${indent}${severityBadge(screen, severity)}  `,
        visible(stepHeadline(step, headline, title)),
      );
    }
    if (verbose) yield indent + paint(screen, "dim", visible(step.locator));
  }
}

function outcomeText({ outcome, reason }: TimelineStep): string {
  if (outcome === "unknown") return "no result recorded";
  return reason ? `${outcome}: ${visible(reason)}` : outcome;
}

/** Names and values in two columns, indented under a heading. */
export function labelledLines(screen: Screen, values: Record<string, string>): string[] {
  const width = Math.max(10, ...Object.keys(values).map((name) => name.length + 2));
  return Object.entries(values).map(([name, value]) => `  ${pad(paint(screen, "dim", name), width)}${visible(value)}`);
}
