import { visible } from "../../../base/mod.ts";
import type { Finding } from "../../../contracts/mod.ts";
import { badge, clip, hanging, paint, room, type Screen } from "../terminal/mod.ts";
import { sessionName, titleOf } from "./parts.ts";
import { minuteOf } from "./times.ts";

/** Below this width, the table's other columns leave too little room for the title. */
const TABLE_WIDTH = 120;

/**
 * One line for each finding, or a card each on a narrow screen. Column widths are fixed, so that the output can stream.
 */
export function* findingTable(findings: Iterable<Finding>, screen: Screen): Generator<string> {
  let first = true;
  for (const finding of findings) {
    if (screen.width < TABLE_WIDTH) {
      if (!first) yield "";
      yield* findingCard(finding, screen);
    } else {
      if (first)
        yield paint(screen, "dim", `${columns(["ID", "SEVERITY", "STATUS", "DISPOSITION", "LAST SEEN"])}TITLE`);
      const { id, severity, status, disposition, last_seen } = finding;
      const lead = columns([id, badge(screen, severity), status, disposition, minuteOf(last_seen)]);
      yield lead + clip(titleOf(finding), room(screen, lead));
    }
    first = false;
  }
}

/** A finding's title, with its ID, time and session on the line below. */
export function findingCard(finding: Finding, screen: Screen, { indent = "", triage = true } = {}): string[] {
  const state = triage ? [finding.status, finding.disposition] : [];
  const details = [finding.id, ...state, minuteOf(finding.last_seen), visible(sessionName(finding))].join("  ");
  const under = indent + " ".repeat("CRITICAL  ".length);
  return [
    ...hanging(screen, `${indent}${badge(screen, finding.severity)}  `, titleOf(finding)),
    under + paint(screen, "dim", clip(details, room(screen, under))),
  ];
}

function columns(cells: string[]): string {
  const widths = [20, 8, 11, 14, 16];
  return cells.map((cell, index) => `${cell.padEnd(widths[index] ?? 0)}  `).join("");
}
