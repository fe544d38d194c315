import type { MachineOverview } from "../../../app/report/mod.ts";
import { counted, formatBreakdown, visible } from "../../../base/mod.ts";
import type { Finding } from "../../../contracts/mod.ts";
import type { LiveRun } from "../../../scan/mod.ts";
import { paint, wrapIndented } from "../terminal/mod.ts";
import { coverageSection, unknownTypesNote } from "./coverage-section.ts";
import { findingCard } from "./finding-table.ts";
import { overviewCommands, overviewSection } from "./machine-overview.ts";
import { section, suggestions, type ViewOptions } from "./parts.ts";
import { describeExposed } from "./secret-views.ts";

const SKIPS_SHOWN = 3;

interface RunOverview {
  run: LiveRun;
  /** A few of the findings at `MEDIUM` or above that need attention, those of this run first. */
  leading: Finding[];
  /** Only for the first scan of a machine. */
  overview?: MachineOverview;
}

/** What was read, what was found, and what to type next. */
export function runSummary({ run, leading, overview }: RunOverview, options: ViewOptions): string[] {
  const { screen } = options;
  const { CRITICAL, HIGH, MEDIUM, LOW, INFO } = run.needs_attention;
  const serious = CRITICAL + HIGH + MEDIUM;
  const lines = [
    ...wrapIndented(screen, "", whatWasRead(run)),
    ...unknownTypesNote(run, options),
    ...skippedSection(run, options),
    ...coverageSection(run, options),
    "",
  ];

  const doubts = run.warnings.filter(({ code }) => code !== "source_not_read");
  if (serious === 0 && doubts.length > 0) {
    const reasons = doubts.map(({ message }) => message).join(" ");
    lines.push(...wrapIndented(screen, "", `No finding to show, but this is not an all-clear. ${reasons}`, "bold"));
  } else if (serious === 0) {
    const gaps = [...run.warnings, ...run.errors, ...run.unwatched, ...run.unanalysed_calls];
    const complete = gaps.length === 0 && run.skipped_total + run.skipped_earlier === 0;
    const [nothing, read] = run.secrets.open > 0 ? ["No finding", "in what"] : ["Nothing", "that"];
    lines.push(paint(screen, "bold", `${nothing} ${complete ? "" : `${read} could be read `}needs attention.`));
  } else {
    const need = counted(serious, "finding needs", "findings need");
    lines.push(
      ...wrapIndented(
        screen,
        "",
        `${need} attention: ${formatBreakdown({ CRITICAL, HIGH, MEDIUM })}${newFindingsNote(run, serious)}`,
        "bold",
      ),
    );
    for (const finding of leading)
      lines.push("", ...findingCard(finding, screen, { indent: "  ", triage: false, sessionOf: options.sessionOf }));
  }

  const exposed = describeExposed(run.secrets);
  if (exposed) lines.push("", ...wrapIndented(screen, "", exposed, "bold"));

  const hidden = [
    serious > leading.length && counted(serious - leading.length, "more finding"),
    LOW + INFO > 0 && `${counted(LOW + INFO, "finding")} below medium`,
    run.suppressed > 0 && counted(run.suppressed, "suppressed match", "suppressed matches"),
  ].filter(Boolean);
  if (hidden.length > 0) lines.push("", ...wrapIndented(screen, "", `Not shown: ${hidden.join(", ")}.`, "dim"));

  const [first] = leading;
  const next = first ? [["findings", "show", first.id]] : [];
  next.push(serious + LOW + INFO > 0 ? ["findings", "list"] : ["sessions", "list"]);
  if (exposed) next.push(["secrets", "list"]);
  if (overview) {
    lines.push(...overviewSection(overview, options));
    next.push(...overviewCommands(overview));
  }
  return [...lines, ...suggestions(options, next)];
}

function whatWasRead(run: LiveRun): string {
  const files = Object.entries(run.sources).map(([runtime, count]) => counted(count, `${visible(runtime)} file`));
  if (files.length === 0) return "Read no transcripts, and evaluated the events that are stored.";
  const from = files.join(", ");
  if (run.new_events === 0) return `Nothing new in ${from}.`;
  if (run.tool_calls === 0) return `Read ${counted(run.new_events, "new event")} and no new tool calls from ${from}.`;
  return `Read ${counted(run.tool_calls, "new tool call")} in ${counted(run.sessions, "session")} from ${from}.`;
}

/** How many of the serious findings this run opened or added to, unless that is all of them. */
function newFindingsNote(run: LiveRun, serious: number): string {
  const { CRITICAL, HIGH, MEDIUM } = run.severity_breakdown;
  const fresh = CRITICAL + HIGH + MEDIUM;
  return fresh >= serious ? "" : ` (${fresh === 0 ? "none" : fresh} from this run)`;
}

function skippedSection({ skipped, skipped_total: total }: LiveRun, { screen, verbose }: ViewOptions): string[] {
  const shown = verbose ? skipped : skipped.slice(0, SKIPS_SHOWN);
  const lines = shown.flatMap(({ locator, reason }) => wrapIndented(screen, "  ", visible(`${locator}: ${reason}`)));
  if (total > shown.length) lines.push(paint(screen, "dim", `  and ${counted(total - shown.length, "other")}`));
  return section(screen, `Skipped ${counted(total, "record or file", "records or files")}`, lines);
}
