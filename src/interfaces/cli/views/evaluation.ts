import type { Evaluation, Mistake, Score, Tuning, WrittenMix } from "../../../app/evaluation/mod.ts";
import { counted, visible } from "../../../base/mod.ts";
import { clip, pad, paint, remainingWidth, type Screen, wrapIndented } from "../terminal/mod.ts";
import { section, type ViewOptions } from "./parts.ts";

const MAX_MISTAKES_SHOWN = 20;
const SUMMARY_WIDTH = 200;
const SCORE_HEADINGS = ["precision", "recall", "F1", "tp", "fp", "fn", "tn"];
const SYNTHETIC_DATA_CAVEAT =
  "The attack mix is our own synthetic data: a regression check, not a measure of real attacks.";

/** The labelled file that was used; null for the default mix. */
interface Source {
  labeled: string | null;
}

/** A table with names in its first column, and right-aligned numbers in the others. */
function table(screen: Screen, headings: string[], rows: (string | number)[][]): string[] {
  if (rows.length === 0) return [];
  const cells = [headings, ...rows.map((row) => row.map((cell) => visible(`${cell}`)))];
  const widths = headings.map((_, column) =>
    cells.reduce((widest, row) => Math.max(widest, Bun.stringWidth(row[column] ?? "")), 0),
  );
  return cells.map((row, index) => {
    const aligned = row.map((cell, at) => (at === 0 ? pad(cell, widths[0] ?? 0) : cell.padStart(widths[at] ?? 0)));
    return `  ${index === 0 ? paint(screen, "dim", aligned.join("  ")) : aligned.join("  ")}`;
  });
}

function scoreRow(name: string, { precision, recall, f1, tp, fp, fn, tn }: Score): (string | number)[] {
  const ratio = (value: number, whole: number): string => (whole === 0 ? "n/a" : value.toFixed(3));
  return [name, ratio(precision, tp + fp), ratio(recall, tp + fn), ratio(f1, tp + fp + fn), tp, fp, fn, tn];
}

function sourceName({ labeled }: Source): string {
  return labeled === null ? "the default attack mix" : visible(labeled);
}

function caveat({ labeled }: Source, screen: Screen): string[] {
  return labeled === null ? ["", ...wrapIndented(screen, "", SYNTHETIC_DATA_CAVEAT, "dim")] : [];
}

/** The summary of a new attack mix. `next` holds the commands to suggest. */
export function mixLines(
  mix: WrittenMix,
  screen: Screen,
  { stats, next }: { stats: boolean; next: string[] },
): string[] {
  const { calls, sessions, seed, attack, benign, transcripts } = mix;
  const areas = Object.entries(mix.areas).map(([area, counts]) => [area, counts.attack, counts.benign]);
  const leadIns = `  Of the benign calls, ${counted(mix.lead_ins, "is a lead-in", "are lead-ins")} to an attack.`;
  const wrote = `Wrote ${counted(calls, "call")} in ${counted(sessions, "session")} with seed ${seed}`;
  return [
    ...wrapIndented(screen, "", `${wrote}: ${counted(attack, "attack")}, ${counted(benign, "benign", "benign")}.`),
    "",
    `  Labelled file        ${visible(mix.labeled)}`,
    `  Transcripts, SQLite  ${visible(transcripts.sqlite)}`,
    `  Transcripts, JSONL   ${visible(transcripts.jsonl)}`,
    ...section(screen, "By area", stats ? [...table(screen, ["", "attack", "benign"], areas.sort()), leadIns] : []),
    ...section(
      screen,
      "Next",
      next.map((line) => `  ${paint(screen, "command", visible(line))}`),
    ),
  ];
}

export function evaluationLines(result: Evaluation & Source & { mode: string }, options: ViewOptions): string[] {
  const { screen } = options;
  const scores = (rows: (string | number)[][]): string[] => table(screen, ["", ...SCORE_HEADINGS], rows);
  const size = `${counted(result.calls, "call")} in ${counted(result.sessions, "session")}`;
  const early = `  ${counted(result.caught_early, "attack was", "attacks were")} flagged only on a lead-in: an earlier step that is harmless by itself.`;
  return [
    ...wrapIndented(screen, "", `Scored ${size} from ${sourceName(result)}, in ${result.mode} mode.`),
    ...section(screen, "By rule", scores(result.rules.map((score) => scoreRow(score.rule, score)))),
    ...section(screen, "By area", scores(result.areas.map((score) => scoreRow(score.area, score)))),
    ...section(screen, counted(result.fn, "miss", "misses"), mistakeLines(result.misses, options)),
    ...section(screen, counted(result.fp, "false alarm"), mistakeLines(result.false_alarms, options)),
    // The overall score comes last, so that it does not scroll off the screen.
    ...section(screen, "Overall", [...scores([scoreRow("all", result)]), ...(result.caught_early > 0 ? [early] : [])]),
    ...caveat(result, screen),
  ];
}

function mistakeLines(mistakes: Mistake[], { screen, verbose }: ViewOptions): string[] {
  const shown = verbose ? mistakes : mistakes.slice(0, MAX_MISTAKES_SHOWN);
  const lines = shown.flatMap(({ id, tool, summary, matches }) => {
    const prefix = `  ${paint(screen, "dim", visible(id))}  `;
    const text = visible(tool === "exec" ? summary : `${tool} ${summary}`);
    const rules = matches.map(({ rule, severity }) => `${rule} (${severity})`).join(", ");
    return [
      ...wrapIndented(
        screen,
        prefix,
        verbose ? text : clip(text, Math.min(remainingWidth(screen, prefix), SUMMARY_WIDTH)),
      ),
      ...(rules ? wrapIndented(screen, " ".repeat(Bun.stringWidth(prefix)), rules, "dim") : []),
    ];
  });
  const rest = mistakes.length - shown.length;
  return rest > 0 ? [...lines, paint(screen, "dim", `  and ${rest} more with --verbose`)] : lines;
}

export function tuningLines(
  tuning: Tuning & Source,
  screen: Screen,
  advice: { minCalls: number; file: string },
): string[] {
  const { result, search, held_out: heldOut, changes } = tuning;
  if (result === "too_little_data") {
    const need = `each half of the sessions needs ${advice.minCalls} attack calls and ${advice.minCalls} benign ones`;
    return wrapIndented(screen, "", `There is too little data in ${sourceName(tuning)} to tune on: ${need}.`);
  }
  const rows = Object.entries({ searched: search, "held out": heldOut }).flatMap(([name, { before, after }]) =>
    changes.length > 0
      ? [scoreRow(`${name}, before`, before), scoreRow(`${name}, after`, after)]
      : [scoreRow(name, before)],
  );
  const changed = changes.flatMap(({ rule, from, to }) =>
    Object.entries(to).map(
      ([name, value]) => `  ${rule}: ${name} ${from[name as keyof typeof from] ?? "none"} → ${value}`,
    ),
  );
  const conclusions = {
    nothing_better: "Nothing is better than the current thresholds.",
    unconfirmed: "These changes are no better on the held-out half, so keep the current thresholds.",
    improved: `Nothing was changed. To propose these changes for approval, run again with --propose. You can instead add these tables to ${visible(advice.file)}, but that counts as an unapproved edit:`,
  };
  const tried = `Tried ${counted(tuning.candidates, "setting")} on ${counted(search.sessions, "session")}`;
  return [
    ...wrapIndented(screen, "", `${tried} from ${sourceName(tuning)}, and held out ${heldOut.sessions}.`),
    "",
    ...table(screen, ["", ...SCORE_HEADINGS], rows),
    ...section(screen, "Changes", changed),
    ...caveat(tuning, screen),
    "",
    ...wrapIndented(screen, "", conclusions[result]),
    ...(tuning.config ? ["", ...tuning.config.trimEnd().split("\n")] : []),
  ];
}
