import { visible } from "../../../base/mod.ts";
import type { Session, TimelineEvent } from "../../../findings/mod.ts";
import { clip, pad, paint, room, type Screen } from "../terminal/mod.ts";
import { fields, type Step, story, type ViewOptions } from "./parts.ts";
import { minuteOf, spanText } from "./times.ts";

const UUID_WIDTH = 36;
/** Enough to tell apart UUIDs that begin with their time. */
const SHORT_ID_WIDTH = 13;

/** Sessions one to a line. A terminal gets the start of each ID, which is enough to type. */
export function* sessionTable(sessions: Iterable<Session>, screen: Screen): Generator<string> {
  const idWidth = screen.width === Infinity ? UUID_WIDTH : SHORT_ID_WIDTH;
  const columns = (cells: string[]): string =>
    cells.map((cell, index) => `${pad(cell, [idWidth, 11, 16, 6, 11][index] ?? 0)}  `).join("");
  let first = true;
  for (const session of sessions) {
    if (first) yield paint(screen, "dim", `${columns(["SESSION", "RUNTIME", "LAST ACTIVE", " CALLS", "FINDINGS"])}KEY`);
    first = false;
    const id = visible(screen.width === Infinity ? session.id : session.id.slice(0, idWidth));
    const found = session.severity ? `${session.findings} ${paint(screen, session.severity, session.severity)}` : "-";
    const calls = String(session.tool_calls).padStart(6);
    const lead = columns([id, visible(session.runtime), minuteOf(session.last_seen), calls, found]);
    yield (lead + clip(visible(session.key ?? ""), room(screen, lead))).trimEnd();
  }
}

export function sessionHeading(session: Session, screen: Screen): string[] {
  return fields(screen, {
    Session: session.key ? `${session.key} (${session.id})` : session.id,
    Runtime: session.runtime,
    Parent: session.parent ?? "",
    Active: spanText(session.first_seen, session.last_seen),
    Calls: String(session.tool_calls),
    Findings: session.severity ? `${session.findings}, the worst ${session.severity}` : "none",
  });
}

/** Events in order, thread by thread, each match with its finding's ID. */
export function* timeline(events: Iterable<TimelineEvent>, options: ViewOptions): Generator<string> {
  const remaining = Iterator.from(events).filter((event) => options.verbose || isWorthShowing(event));
  let next = remaining.next();

  function* steps(thread: string): Generator<Step> {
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
    yield* ["", paint(options.screen, "bold", thread === "" ? "Timeline" : `Timeline of ${visible(thread)}`)];
    yield* story(steps(thread), options, "");
  }
}

/** A result that matched no rule says nothing that the line of its call does not. */
function isWorthShowing(event: TimelineEvent): boolean {
  return event.kind !== "result" || event.matches.length > 0;
}
