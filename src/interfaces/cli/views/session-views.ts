/** What the `sessions` commands print. */
import type { Timeline } from "../../../app/sessions.ts";
import { visible } from "../../../base/mod.ts";
import {
  countPrunedCalls,
  countSessions,
  listSessions,
  type Session,
  type SessionFilter,
  sessionTitle,
  type TimelineEvent,
} from "../../../findings/mod.ts";
import type { Context } from "../context.ts";
import { jsonList, type Result } from "../result.ts";
import { clip, pad, paint, remainingWidth, type Screen } from "../terminal/mod.ts";
import { checkLimit } from "./limited-list.ts";
import { fields, SHORT_ID_WIDTH, type TimelineStep, timelineLines, type ViewOptions } from "./parts.ts";
import { formatMinute, formatTimeRange } from "./times.ts";

const UUID_WIDTH = 36;
const ONE_LINE_WIDTH = 160;

export function sessionListResult({ store, screen }: Context, filter: SessionFilter): Result {
  const sessions = listSessions(store, filter);
  const countMatching = (): number => countSessions(store, filter);
  const { truncated, hint } = checkLimit(filter.limit, countMatching, "session");
  return {
    value: jsonList("sessions", sessions, { truncated }),
    view: () => sessionTable(sessions, screen),
    hint: hint ?? (() => countMatching() === 0 && "No sessions to show."),
  };
}

export function timelineResult({ store, view }: Context, timeline: Timeline): Result {
  const { session, runtime, inventoryFinding, events } = timeline;
  function* lines(): Generator<string> {
    if (inventoryFinding) {
      yield `This finding comes from the inventory, not from an agent's session. See: ${view.command("findings", "show", inventoryFinding)}`;
      return;
    }
    yield* session ? sessionHeading(session, view.screen) : ["The runtime's own records, outside any session"];
    yield* threadLines(events, view, session ? "sub-agent " : "");
    const pruned = session ? countPrunedCalls(store, session) : 0;
    if (pruned > 0) yield* ["", `Calls that were pruned, and are not shown: ${pruned}`];
  }
  return { value: jsonList("events", events, session ?? { id: null, runtime }), view: lines };
}

/**
 * One line for each session, or up to three on a screen with no room for its title and its model. A terminal shows only the start
 * of each ID, which is enough to look it up.
 */
function* sessionTable(sessions: Iterable<Session>, screen: Screen): Generator<string> {
  const idWidth = screen.width === Infinity ? UUID_WIDTH : SHORT_ID_WIDTH;
  const isWide = screen.width >= ONE_LINE_WIDTH;
  const columns = (cells: string[]): string =>
    cells.map((cell, index) => `${pad(cell, [idWidth, 11, 16, 6, 11, 26, 18][index] ?? 0)}  `).join("");
  const headings = ["SESSION", "RUNTIME", "LAST ACTIVE", " CALLS", "FINDINGS", ...(isWide ? ["MODEL", "MODE"] : [])];
  let first = true;
  for (const session of sessions) {
    if (first) yield paint(screen, "dim", `${columns(headings)}${isWide ? "ABOUT" : ""}`.trimEnd());
    first = false;
    const id = visible(screen.width === Infinity ? session.id : session.id.slice(0, idWidth));
    const found = session.severity ? `${session.findings} ${paint(screen, session.severity, session.severity)}` : "-";
    const calls = String(session.tool_calls).padStart(6);
    const cells = [id, visible(session.runtime), formatMinute(session.last_seen), calls, found];
    const [title, setup] = [visible(sessionTitle(session)), [session.model, session.permission_mode]];
    if (isWide) {
      const lead = columns([...cells, ...setup.map((value) => visible(value ?? "-"))]);
      yield (lead + clip(title, remainingWidth(screen, lead))).trimEnd();
      continue;
    }
    yield columns(cells).trimEnd();
    const details = visible(setup.filter(Boolean).join(", "));
    if (title) yield clip(`  ${title}`, screen.width);
    if (details) yield paint(screen, "dim", clip(`  ${details}`, screen.width));
  }
}

function sessionHeading(session: Session, screen: Screen): string[] {
  return fields(screen, {
    Session: session.key ? `${session.key} (${session.id})` : session.id,
    Runtime: [session.runtime, session.runtime_version].filter(Boolean).join(" "),
    Project: session.project ?? "",
    Model: session.model ?? "",
    Mode: session.permission_mode ?? "",
    Prompt: session.first_prompt ?? "",
    Parent: session.parent ?? "",
    Active: formatTimeRange(session.first_seen, session.last_seen),
    Calls: String(session.tool_calls),
    Findings: session.severity ? `${session.findings}, the worst ${session.severity}` : "none",
  });
}

/** Events in order, thread by thread, each match with its finding's ID. */
function* threadLines(events: Iterable<TimelineEvent>, options: ViewOptions, threadKind: string): Generator<string> {
  const remaining = Iterator.from(events).filter((event) => options.verbose || isWorthShowing(event));
  let next = remaining.next();

  function* steps(thread: string): Generator<TimelineStep> {
    let finding: string | undefined;
    for (; !next.done && next.value.thread === thread; next = remaining.next()) {
      const matches = next.value.matches.map((match) => {
        const headline = match.finding === finding ? match.headline : `${match.headline} (${match.finding})`;
        finding = match.finding;
        return { severity: match.severity, headline };
      });
      yield { ...next.value, matches };
    }
  }

  while (!next.done) {
    const { thread } = next.value;
    yield* [
      "",
      paint(options.screen, "bold", thread === "" ? "Timeline" : `Timeline of ${threadKind}${visible(thread)}`),
    ];
    yield* timelineLines(steps(thread), options);
  }
}

/** A result that matched no rule adds nothing to the line of its call. */
function isWorthShowing(event: TimelineEvent): boolean {
  return event.kind !== "result" || event.matches.length > 0 || event.effects.some(({ kind }) => kind === "content");
}
