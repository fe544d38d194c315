import { visible } from "../../../base/mod.ts";
import type { Finding } from "../../../contracts/mod.ts";
import { badge, clip, hanging, paint, room, type Screen } from "../terminal/mod.ts";
import { sessionName, titleOf } from "./parts.ts";
import { minuteOf } from "./times.ts";

/** A table with all its columns leaves a useful title from this width on. */
const TABLE_WIDTH = 120;

/** Findings one to a line, or as cards on a screen too narrow for that. The columns are fixed, so that it streams. */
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

/** A finding's title, and under it what tells it from the others. */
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
