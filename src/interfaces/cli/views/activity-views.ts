/** The tables of the `activity` commands. */
import { basename } from "node:path";
import { counted, shorten, visible } from "../../../base/mod.ts";
import type { ActivityCall, IndicatorHit, Reach, Rollup, RollupItem } from "../../../contracts/mod.ts";
import { paint, type Screen } from "../terminal/mod.ts";
import { SHORT_ID_WIDTH, titleOfSession, type ViewOptions } from "./parts.ts";
import { tableLines } from "./table.ts";
import { formatMinute } from "./times.ts";

/** Tables are laid out this many rows at a time, so that a long one streams. */
const PAGE_ROWS = 1000;
const NAME_WIDTH = 24;

function sessionCell(session: string | null, { width }: Screen): string {
  return width === Infinity ? (session ?? "-") : (session ?? "-").slice(0, SHORT_ID_WIDTH);
}

function pagedTable(screen: Screen, heading: string[], rows: Iterable<string[]>): Iterable<string> {
  return Iterator.from(rows)
    .chunks(PAGE_ROWS)
    .flatMap((cells, page) => tableLines(screen, heading, cells).slice(page === 0 ? 0 : 1));
}

/** What went otherwise than usual comes before the call, where a narrow screen does not cut it off. */
function callCell({ guard, outcome, finding, summary }: ActivityCall): string {
  const ending = guard === "blocked" || outcome === "succeeded" || outcome === "unknown" ? undefined : outcome;
  const marks = [guard && `guard: ${guard.replace("_", " ")}`, ending, finding].filter(Boolean);
  return `${marks.length > 0 ? `[${marks.join(", ")}] ` : ""}${summary.replace(/\s+/g, " ")}`;
}

export function callTable(calls: Iterable<ActivityCall>, screen: Screen): Iterable<string> {
  const name = (text: string): string => (screen.width === Infinity ? text : shorten(text, NAME_WIDTH));
  const rows = Iterator.from(calls).map((call) => [
    formatMinute(call.time),
    call.runtime,
    sessionCell(call.session, screen),
    name(basename(call.project ?? "-") || "/"),
    name(call.tool),
    callCell(call),
  ]);
  return pagedTable(screen, ["TIME (UTC)", "RUNTIME", "SESSION", "PROJECT", "TOOL", "CALL"], rows);
}

export function rollupTable(items: RollupItem[], rollup: Rollup, screen: Screen): Iterable<string> {
  const rows = items
    .values()
    .map((item) => [
      String(item.calls).padStart("CALLS".length),
      String(item.sessions).padStart("SESSIONS".length),
      formatMinute(item.first_seen),
      formatMinute(item.last_seen),
      item.new ? "new" : "",
      item.ecosystem ? `${item.name} (${item.ecosystem})` : item.name,
    ]);
  return pagedTable(
    screen,
    ["CALLS", "SESSIONS", "FIRST (UTC)", "LAST", "NEW", rollup.slice(0, -1).toUpperCase()],
    rows,
  );
}

export function* indicatorLines(hits: IndicatorHit[], view: ViewOptions): Generator<string> {
  const { screen } = view;
  for (const [index, { indicator, kind, line, matched, calls, sessions }] of hits.entries()) {
    if (index > 0) yield "";
    const totals = `${counted(calls, "call")} in ${counted(sessions.length, "session")}`;
    yield `${paint(screen, "warning", visible(indicator))} (${kind}, line ${line}): ${totals}`;
    yield `  Matched: ${visible(matched.join(", "))}`;
    const rows = sessions.map((each) => [
      sessionCell(each.session, screen),
      each.runtime,
      String(each.calls).padStart("CALLS".length),
      formatMinute(each.first_seen),
      formatMinute(each.last_seen),
      titleOfSession(each, view) || (each.project ?? "-"),
    ]);
    const heading = ["SESSION", "RUNTIME", "CALLS", "FIRST (UTC)", "LAST", "ABOUT"];
    for (const row of pagedTable({ ...screen, width: screen.width - 2 }, heading, rows)) yield `  ${row}`;
  }
}

export function describeReach({ from, to, calls, retention_days, pruned_calls }: Reach): string {
  const stored =
    from === null || to === null
      ? "The store holds no calls."
      : `Looked at ${counted(calls, "call")}, from ${formatMinute(from)} to ${formatMinute(to)} UTC.`;
  const kept = retention_days === null ? "forever" : `for ${counted(retention_days, "day")} after they are read`;
  const pruned = pruned_calls > 0 ? `, and retention has removed ${counted(pruned_calls, "call")}` : "";
  return `${stored} Calls are kept ${kept}${pruned}.`;
}
