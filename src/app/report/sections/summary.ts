/** The few sentences that a reader in a hurry needs: what matters, and what to do. */
import { counted, formatBreakdown } from "../../../base/mod.ts";
import type { PeriodReport } from "../../../contracts/mod.ts";
import { sumBreakdown } from "../../../findings/mod.ts";
import { type Block, type Figure, paragraph, type Section, type Span } from "../document.ts";
import { formatList } from "../words.ts";
import { hasGap, listSteps, MINOR_GAPS } from "./steps.ts";

const MAX_NAMED = 3;
/** The first sentence. It is reassuring only if calls were checked and nothing went unread. */
function verdict(report: PeriodReport): Span {
  const { findings, secrets, activity, not_covered } = report;
  const { needs_attention: open, earlier_needs_attention: earlier } = findings;
  const problems = [
    sumBreakdown(open) > 0 &&
      `${counted(sumBreakdown(open), "finding needs", "findings need")} attention (${formatBreakdown(open)})`,
    secrets.to_rotate > 0 && `${counted(secrets.to_rotate, "exposed secret")} should be rotated`,
  ].filter((problem) => problem !== false);
  if (problems.length > 0) {
    const tone = open.CRITICAL > 0 ? "critical" : open.HIGH + secrets.to_rotate > 0 ? "high" : "medium";
    return { label: `${problems.join(", and ")}.`, tone };
  }
  if (activity.tool_calls === 0) return { label: "Nothing was checked, so this is not an all-clear.", tone: "high" };
  if (not_covered.some(({ code }) => !MINOR_GAPS.includes(code)))
    return { label: "No finding of this period needs attention, but this is not an all-clear.", tone: "medium" };
  const tone = sumBreakdown(earlier) > 0 ? "medium" : "good";
  return { label: "No finding of this period needs attention, and no secret is waiting to be rotated.", tone };
}

function sentences(report: PeriodReport): string[] {
  const { agents, activity, findings, guard, not_covered } = report;
  const active = agents.filter(({ sessions, tool_calls }) => sessions + tool_calls > 0).map(({ name }) => name);
  const who = active.length > MAX_NAMED ? counted(active.length, "agent") : formatList(active);
  const earlier = sumBreakdown(findings.earlier_needs_attention);
  return [
    hasGap(report, "never_scanned")
      ? "No scan has read anything on this machine yet."
      : activity.tool_calls === 0
        ? "No tool call is stored for this period."
        : `In this period, ${who} made ${counted(activity.tool_calls, "tool call")} in ${counted(activity.sessions, "session")}.`,
    guard.blocked > 0 && `The guard blocked ${counted(guard.blocked, "call")}.`,
    earlier > 0 &&
      `${counted(earlier, "earlier finding still needs", "earlier findings still need")} attention (${formatBreakdown(findings.earlier_needs_attention)}).`,
    not_covered.length > 0 && `The last section lists ${counted(not_covered.length, "gap")} in what was covered.`,
  ].filter((sentence) => sentence !== false);
}

function headlineFigures({ activity, findings, guard, secrets, hosts }: PeriodReport): Figure[] {
  const open = sumBreakdown(findings.needs_attention);
  return [
    { label: "Sessions", value: activity.sessions },
    { label: "Tool calls", value: activity.tool_calls },
    { label: "Findings that need attention", value: open, ...(open > 0 && { tone: "critical" }) },
    { label: "Calls blocked", value: guard.blocked },
    { label: "Secrets to rotate", value: secrets.to_rotate, ...(secrets.to_rotate > 0 && { tone: "critical" }) },
    { label: "New hosts", value: hosts.total_new },
  ];
}

export function summarySection(report: PeriodReport): Section {
  const blocks: Block[] = [paragraph(verdict(report)), paragraph(sentences(report).join(" "))];
  // A row of zeros would read as good news.
  if (report.activity.tool_calls > 0) blocks.push({ kind: "figures", figures: headlineFigures(report) });
  const items = listSteps(report);
  if (items.length > 0) blocks.push({ kind: "list", title: "What to do", ordered: true, items });
  return { title: "Summary", blocks };
}
