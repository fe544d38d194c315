/** What several sections share. */
import { type Severity, shorten } from "../../../base/mod.ts";
import type { Finding } from "../../../contracts/mod.ts";
import { type Block, note, type Span, type Table, type Tone } from "../document.ts";
import { formatNumber, toLabel } from "../words.ts";

const MAX_CELL_LENGTH = 160;

export const SEVERITY_TONES: Record<Severity, Tone> = {
  CRITICAL: "critical",
  HIGH: "high",
  MEDIUM: "medium",
  LOW: "low",
  INFO: "muted",
};

export function severityLabel(severity: Severity): Span {
  return { label: toLabel(severity), tone: SEVERITY_TONES[severity] };
}

/** A title says what a call does, so one that never succeeded must say that too. */
export function findingTitle({ title, attempt, blocked }: Pick<Finding, "title" | "attempt" | "blocked">): string {
  return attempt && !blocked ? `${title} (attempt ${attempt})` : title;
}

/** Telemetry, cut to what a cell can hold. */
export function code(text: string): Span {
  return { code: shorten(text, MAX_CELL_LENGTH) };
}

export function command(words: string): Span {
  return { code: `secops ${words}` };
}

/** A table, unless it has no rows. If there are `total` and it has fewer, a note names the command that lists all. */
export function boundedTable(table: Omit<Table, "kind">, { total, all }: { total: number; all: string }): Block[] {
  const { length } = table.rows;
  if (length === 0) return [];
  const cut = note(`This shows ${length} of ${formatNumber(total)}. For the rest, run `, command(all), ".");
  return [{ kind: "table", ...table }, ...(total > length ? [cut] : [])];
}

/** The flags that give another command the report's period. */
export function periodFlags({ since, until }: { since: string; until: string }): string {
  return `--since ${since} --until ${until}`;
}
