import { counted, visible } from "../../../base/mod.ts";
import type { Quality, Risk, RiskFactor, TimelinePage } from "../../../contracts/mod.ts";
import { type Projected, SOURCE_TABLES } from "../../../projection/mod.ts";
import { clip, pad, paint, remainingWidth, type Screen, wrapIndented } from "../terminal/mod.ts";
import { columnWidth, dim, humanise } from "./entity-parts.ts";
import { labelledLines, section, type ViewOptions } from "./parts.ts";
import { formatClock, formatDay, formatMinute } from "./times.ts";

const BAR_CELLS = 10;

/** An unknown factor has no bar, so that it cannot be mistaken for a low value. */
function bar(screen: Screen, { value }: RiskFactor): string {
  if (value === null) return dim(screen, "unknown".padEnd(BAR_CELLS + " 0.00".length));
  const filled = Math.min(Math.max(Math.round(value * BAR_CELLS), 0), BAR_CELLS);
  return `${"█".repeat(filled)}${dim(screen, "░".repeat(BAR_CELLS - filled))} ${value.toFixed(2)}`;
}

export function riskNote(risk: Risk, screen: Screen): string[] {
  const { level, proposal } = risk;
  const factors = Object.entries(risk.factors);
  const width = columnWidth(factors.map(([name]) => name));
  const reasons = factors.flatMap(([name, factor]) => {
    const reason = factor.reason.replace(`${risk.entity_id} `, "It ");
    return wrapIndented(screen, `  ${pad(humanise(name), width)}  ${bar(screen, factor)}  `, visible(reason));
  });
  // Unknown factors are already explained above, so they are not repeated.
  const missing = risk.missing_context.filter(
    (text) => !factors.some(([name, { reason }]) => text === `${name}: ${reason}`),
  );
  return [
    `${paint(screen, level === "UNKNOWN" ? "dim" : level, visible(level))}  ${risk.score} of 100  ${visible(risk.entity_id)}`,
    dim(screen, `as of ${formatMinute(risk.as_of)} UTC`),
    ...section(screen, "Factors", reasons),
    ...section(screen, "Path", risk.path.length > 1 ? wrapIndented(screen, "  ", visible(risk.path.join(" → "))) : []),
    ...section(
      screen,
      "Missing context",
      missing.flatMap((text) => wrapIndented(screen, "  ", visible(text))),
    ),
    ...section(screen, `Proposal: ${humanise(proposal.kind)} (needs approval)`, [
      ...wrapIndented(screen, "  ", visible(proposal.summary)),
      ...wrapIndented(screen, `  ${dim(screen, "To undo:")} `, visible(proposal.rollback)),
    ]),
  ];
}

/** Events grouped by day, in the order of the page. */
export function eventLines({ items }: TimelinePage, { screen, verbose }: ViewOptions): string[] {
  const width = columnWidth(items.map(({ type }) => type));
  return [...Map.groupBy(items, ({ time }) => formatDay(time))].flatMap(([day, events]) => [
    paint(screen, "bold", visible(day)),
    ...events.flatMap(({ time, type, summary }) => {
      const lead = `  ${dim(screen, formatClock(time))}  ${pad(visible(type), width)}  `;
      return verbose
        ? wrapIndented(screen, lead, visible(summary))
        : [lead + clip(visible(summary), remainingWidth(screen, lead))];
    }),
  ]);
}

export function qualityLines(quality: Quality, screen: Screen): string[] {
  const { workspace, entities, counts_by_entity_type: counts, ...measures } = quality;
  const width = columnWidth([...Object.keys(measures), ...Object.keys(counts)]);
  const row = ([name, value]: [string, number]): string => {
    // Rounded down, so that 100% means all.
    const figure = name.endsWith("_coverage") ? `${Math.floor(value * 1000) / 10}%` : counted(value, "", "").trim();
    return `  ${pad(humanise(name), width)}  ${figure.padStart(9)}`;
  };
  const present = Object.entries(counts).filter(([, count]) => count > 0);
  return [
    `${counted(entities, "entity", "entities")} in the workspace ${visible(workspace)}`,
    ...section(screen, "Quality", Object.entries(measures).map(row)),
    ...section(screen, "By type", present.sort(([, a], [, b]) => b - a).map(row)),
  ];
}

export function backfillLines({ counts, checkpoints, left_out }: Projected, screen: Screen): string[] {
  const total = SOURCE_TABLES.reduce((sum, table) => sum + counts[table], 0);
  if (total === 0) return ["The ontology was up to date."];
  const progress = SOURCE_TABLES.map((table) => [
    table,
    `${pad(counted(counts[table], "row"), 14)}up to revision ${checkpoints[table]}`,
  ]);
  return [
    `Projected ${counted(total, "row")}.`,
    ...labelledLines(screen, Object.fromEntries(progress)),
    ...(left_out > 0
      ? [`Left out ${counted(left_out, "record")} with an ID or a value that the ontology does not accept.`]
      : []),
  ];
}
