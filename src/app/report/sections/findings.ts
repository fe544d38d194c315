import { counted, SEVERITIES } from "../../../base/mod.ts";
import { DISPOSITIONS, INVENTORY, type PeriodReport, STATUSES } from "../../../contracts/mod.ts";
import { agentName, sumBreakdown } from "../../../findings/mod.ts";
import { type Block, type Cell, note, paragraph, type Section } from "../document.ts";
import { formatDate, formatList, formatNumber, toLabel } from "../words.ts";
import { boundedTable, findingTitle, SEVERITY_TONES, severityLabel } from "./parts.ts";

type Findings = PeriodReport["findings"];

function describeTotals({ total, statuses, needs_attention }: Findings): string {
  const states = STATUSES.filter((status) => statuses[status] > 0).map(
    (status) => `${formatNumber(statuses[status])} ${toLabel(status).toLowerCase()}`,
  );
  const open = sumBreakdown(needs_attention);
  const rest = open === 0 ? "None needs" : open === total && total > 1 ? "All need" : counted(open, "needs", "need");
  return `This period has ${counted(total, "finding")}: ${formatList(states)}. ${rest} attention.`;
}

function charts({ severity_breakdown, dispositions }: Findings): Block[] {
  const severities = SEVERITIES.map((severity) => ({
    label: toLabel(severity),
    value: severity_breakdown[severity],
    tone: SEVERITY_TONES[severity],
  }));
  const verdicts = DISPOSITIONS.map((word) => ({ label: toLabel(word), value: dispositions[word] }));
  return [
    { kind: "bars", title: "By severity", columns: ["Severity", "Findings"], bars: severities },
    { kind: "bars", title: "By result of triage", columns: ["Result", "Findings"], bars: verdicts },
  ];
}

function findingRow(finding: Findings["items"][number]): Cell[] {
  const { id, severity, status, disposition, runtime, last_seen } = finding;
  const triage = toLabel(disposition === "unreviewed" ? status : `${status}, ${disposition}`);
  const source = runtime === INVENTORY ? "Inventory" : agentName(runtime);
  return [severityLabel(severity), findingTitle(finding), source, formatDate(last_seen), triage, { code: id }];
}

export function findingsSection({ findings, activity, since }: PeriodReport): Section {
  const { total, items, suppressed } = findings;
  const none =
    activity.tool_calls === 0
      ? "There is no finding, but no tool call of this period was checked."
      : `There is no finding for this period, in which ${counted(activity.tool_calls, "tool call was", "tool calls were")} checked.`;
  const blocks = total === 0 ? [paragraph(none)] : [paragraph(describeTotals(findings)), ...charts(findings)];

  const open = sumBreakdown(findings.needs_attention);
  const columns = ["Severity", "Finding", "Source", "Last seen", "Triage", "ID"];
  const all = `findings list --since ${since}`;
  const rowsOf = (isOpen: boolean): Cell[][] => items.filter((item) => item.needs_attention === isOpen).map(findingRow);
  const dealtWith = rowsOf(false);
  blocks.push(
    ...boundedTable({ title: "Need attention", columns, rows: rowsOf(true) }, { total: open, all }),
    ...boundedTable({ title: "Closed or dismissed", columns, rows: dealtWith }, { total: total - open, all }),
  );
  if (dealtWith.length === 0 && total > open)
    blocks.push(note(`Not listed: ${counted(total - open, "closed or dismissed finding")}.`));
  if (suppressed > 0) blocks.push(note(`The policy suppressed ${counted(suppressed, "more match", "more matches")}.`));
  return { title: "Findings and their triage", blocks };
}
