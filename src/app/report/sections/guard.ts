import { counted } from "../../../base/mod.ts";
import type { PeriodReport } from "../../../contracts/mod.ts";
import { agentName } from "../../../findings/mod.ts";
import { paragraph, type Section } from "../document.ts";
import { formatDateAndTime, formatList } from "../words.ts";
import { boundedTable, code, periodFlags } from "./parts.ts";

export function guardSection(report: PeriodReport): Section {
  const { blocked, asked, would_block, allowed, items } = report.guard;
  const guarded = report.agents.filter(({ guard }) => guard === "active").map(({ name }) => name);
  const sentences = [
    guarded.length > 0
      ? `The guard judges each call before it runs, and is set up in ${formatList(guarded)}.`
      : "The guard can stop a call before it runs, but is not active in any agent now.",
    blocked > 0 ? `It blocked ${counted(blocked, "call")} in this period.` : "No block is recorded for this period.",
    asked > 0 && `It asked the user about ${counted(asked, "call")}.`,
    would_block > 0 && `It only observed ${counted(would_block, "call")} that block mode would have stopped.`,
    allowed > 0 && `The user overrode it for ${counted(allowed, "call")}.`,
  ];
  const rows = items.map(({ time, runtime, tool, summary, finding }) => [
    formatDateAndTime(time),
    agentName(runtime),
    code(`${tool}: ${summary}`),
    finding === null ? "" : code(finding),
  ]);
  const table = { title: "Blocked calls", columns: ["Time", "Agent", "Call", "Finding"], rows };
  const all = `activity search --guard blocked ${periodFlags(report)}`;
  return {
    title: "What the guard blocked",
    blocks: [paragraph(sentences.filter(Boolean).join(" ")), ...boundedTable(table, { total: blocked, all })],
  };
}
