import { defineCommand } from "citty";
import { breakdownText, counted, visible } from "../src/base/mod.ts";
import { countFindings, readFinding, resolveFindingId, writeReport } from "../src/findings/mod.ts";
import { defineTool, runTool } from "../src/interfaces/cli/mod.ts";
import { findingNote } from "../src/interfaces/cli/views/finding-note.ts";
import { list, sum } from "./findings/list.ts";
import { disposition, ID, note, status } from "./findings/triage.ts";

const EVIDENCE_ON_A_PAGE = 30;

const show = defineTool({
  description: "Show one finding as an incident note",
  args: { id: ID },
  run({ id }, { store, out, json, view }) {
    const brief = json || view.verbose ? {} : { evidenceLimit: EVIDENCE_ON_A_PAGE };
    const finding = readFinding(store, resolveFindingId(store, id), brief);
    if (json) out.json(finding);
    else out.lines(findingNote(finding, view));
  },
});

const report = defineTool({
  description: "Write findings.json and a timestamped copy again from the store",
  async run(_args, { existingStore: store, config, out, json }) {
    const written = await writeReport(store, config.dataDir);
    const breakdown = countFindings(store);
    const total = sum(breakdown);
    const summary = `Wrote ${counted(total, "finding")}${total > 0 ? ` (${breakdownText(breakdown)})` : ""} to`;
    if (json) out.json({ ...written, total, severity_breakdown: breakdown });
    else out.lines([summary, `  ${visible(written.path)}`, `  ${visible(written.snapshot)}`]);
  },
});

export const findings = defineCommand({
  meta: { description: "List, read and triage findings" },
  subCommands: { list, show, "set-status": status, "set-disposition": disposition, "add-note": note, report },
});

if (import.meta.main) await runTool(findings, "findings");
