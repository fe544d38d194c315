import { visible } from "../../../base/mod.ts";
import type { Finding } from "../../../contracts/mod.ts";
import { clip, paint, remainingWidth, type Screen, severityBadge, wrapIndented } from "../terminal/mod.ts";
import { findingTitle, sessionName, type ViewOptions } from "./parts.ts";
import { formatMinute } from "./times.ts";

/** Below this width, the table's other columns leave too little room for the title. */
const TABLE_WIDTH = 120;

/**
 * One line for each finding, or a card each on a narrow screen. Column widths are fixed, so that the output can stream.
 */
export function* findingTable(
  findings: Iterable<Finding>,
  screen: Screen,
  sessionOf?: ViewOptions["sessionOf"],
): Generator<string> {
  let first = true;
  for (const finding of findings) {
    if (screen.width < TABLE_WIDTH) {
      if (!first) yield "";
      yield* findingCard(finding, screen, { sessionOf });
    } else {
      if (first)
        yield paint(screen, "dim", `${columns(["ID", "SEVERITY", "STATUS", "DISPOSITION", "LAST SEEN"])}TITLE`);
      const { id, severity, status, disposition, last_seen } = finding;
      const lead = columns([id, severityBadge(screen, severity), status, disposition, formatMinute(last_seen)]);
      yield lead + clip(findingTitle(finding), remainingWidth(screen, lead));
    }
    first = false;
  }
}

interface CardOptions extends Pick<ViewOptions, "sessionOf"> {
  indent?: string;
  triage?: boolean;
}

/** A finding's title, with its ID, time and session on the line below. */
export function findingCard(finding: Finding, screen: Screen, options: CardOptions = {}): string[] {
  const { indent = "", triage = true, sessionOf } = options;
  const session = visible(sessionName(finding, sessionOf?.(finding)));
  const state = triage ? [finding.status, finding.disposition] : [];
  const details = [finding.id, ...state, formatMinute(finding.last_seen), session].join("  ");
  const under = indent + " ".repeat("CRITICAL  ".length);
  return [
    ...wrapIndented(screen, `${indent}${severityBadge(screen, finding.severity)}  `, findingTitle(finding)),
    under + paint(screen, "dim", clip(details, remainingWidth(screen, under))),
  ];
}

function columns(cells: string[]): string {
  const widths = [20, 8, 11, 14, 16];
  return cells.map((cell, index) => `${cell.padEnd(widths[index] ?? 0)}  `).join("");
}
