/** What to do about a report, the most urgent first, each with its command. */
import { atLeast, counted } from "../../../base/mod.ts";
import type { PeriodReport, ReportAgent, SeverityBreakdown } from "../../../contracts/mod.ts";
import type { Text } from "../document.ts";
import { formatList, formatNumber } from "../words.ts";
import { command, findingTitle } from "./parts.ts";

const KINDS_NAMED = 3;
/** These gaps do not mean that anything went unread. */
export const MINOR_GAPS = ["no_guard", "guard_untried", "period_not_over", "before_history"];
const SCAN_GAPS = ["never_scanned", "stale_scan"];

type Step = [text: string, command: string] | false;

export function hasGap({ not_covered }: PeriodReport, ...codes: string[]): boolean {
  return not_covered.some(({ code }) => codes.includes(code));
}

function countSerious({ CRITICAL, HIGH, MEDIUM }: SeverityBreakdown): number {
  return CRITICAL + HIGH + MEDIUM;
}

function findingSteps({ findings }: PeriodReport): [investigate: Step, review: Step] {
  const serious = findings.items.filter((item) => item.needs_attention && atLeast(item.severity, "MEDIUM"));
  // What happened comes before what was only tried.
  const hasHappened = serious.find(({ severity, attempt }) => severity === serious[0]?.severity && !attempt);
  const worst = hasHappened ?? serious[0];
  const earlier = countSerious(findings.earlier_needs_attention);
  const others = countSerious(findings.needs_attention) + earlier - (worst ? 1 : 0);
  const ofThose = earlier > 0 ? ` (${formatNumber(earlier)} from before this period)` : "";
  return [
    worst !== undefined && [`Investigate “${findingTitle(worst)}”.`, `findings show ${worst.id}`],
    others > 0 && [
      `Review ${counted(others, worst ? "other finding" : "finding")} of medium severity or above${ofThose}.`,
      "findings list --min-severity medium",
    ],
  ];
}

function agentSteps(report: PeriodReport): Step[] {
  const { agents } = report;
  const named = (test: (agent: ReportAgent) => boolean): string =>
    formatList(agents.filter(test).map(({ name }) => name));
  const broken = named(({ guard }) => guard === "broken");
  const off = named(({ permissions_off }) => permissions_off);
  const unguarded = named(({ guard, tool_calls }) => guard === "not_installed" && tool_calls > 0);
  return [
    broken !== "" && [`Repair the guard in ${broken}.`, "guard status"],
    broken === "" && hasGap(report, "guard_untried") && ["Check that the guard works.", "guard status"],
    off !== "" && [`Decide whether ${off} should run with permission checks off.`, "agents list"],
    unguarded !== "" && [
      `Install the guard in ${unguarded}, to stop dangerous calls before they run.`,
      "guard install --mode block",
    ],
  ];
}

export function listSteps(report: PeriodReport): Text[] {
  const { secrets, not_covered } = report;
  const [investigate, review] = findingSteps(report);
  const kinds = formatList([...new Set(secrets.items.map(({ title }) => title))], KINDS_NAMED);
  const explained = [...MINOR_GAPS, ...SCAN_GAPS, "guard_broken"];
  const steps: Step[] = [
    hasGap(report, ...SCAN_GAPS) && ["Run a scan, and then make this report again.", "live"],
    investigate,
    secrets.to_rotate > 0 && [`Rotate ${counted(secrets.to_rotate, "exposed secret")} (${kinds}).`, "secrets list"],
    review,
    ...agentSteps(report),
    not_covered.some(({ code }) => !explained.includes(code)) && ["Look into what was not covered.", "doctor"],
  ];
  return steps.filter((step) => step !== false).map(([text, words]) => [`${text} `, command(words)]);
}
