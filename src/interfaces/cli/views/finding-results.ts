/** What the `findings` commands print. */
import { hostname } from "node:os";
import { readMeta } from "../../../../db/mod.ts";
import type { RebuiltReport, TriageSummary } from "../../../app/findings.ts";
import { breakdownText, counted, visible, visibleJson } from "../../../base/mod.ts";
import {
  countFindings,
  type FindingFilter,
  findingsCsv,
  findingsJson,
  listFindings,
  readFinding,
  totalOf,
} from "../../../findings/mod.ts";
import type { Context } from "../context.ts";
import { JsonText, jsonList, type Result } from "../result.ts";
import { findingTable } from "./finding-table.ts";

export const LIST_FORMATS = ["table", "csv", "json", "ocsf"] as const;

export async function findingListResult(
  context: Context,
  filter: FindingFilter,
  format: (typeof LIST_FORMATS)[number],
): Promise<Result> {
  const { store } = context;
  const found = listFindings(store, filter);
  const hasScanned = Boolean(readMeta(store, "last_run_at"));
  const warnings = hasScanned ? [] : [`No scan of your agents has finished yet. Run ${context.command("live")}`];
  if (format === "ocsf") {
    const { ocsfFinding } = await import("../../../delivery/mod.ts");
    const host = hostname();
    const events = found.map((finding) => ocsfFinding(finding, { host }));
    // One event a line is how collectors take them.
    return { value: jsonList("findings", events), view: () => events.map((event) => visibleJson(event, 0)), warnings };
  }
  const value = new JsonText(findingsJson(found));
  if (format === "json") return { value, warnings };
  if (format === "csv") return { value, view: () => findingsCsv(found), warnings };

  function hint(): string | false {
    const total = totalOf(countFindings(store, filter));
    if (total === 0) return totalOf(countFindings(store)) > 0 ? "No finding matches." : "There are no findings.";
    return total > (filter.limit ?? total) && `Showing ${filter.limit} of ${counted(total, "finding")}.`;
  }
  return { value, view: () => findingTable(found, context.screen), hint: hasScanned ? hint : undefined, warnings };
}

export function triageResult(
  { store }: Context,
  { ids, results }: TriageSummary,
  field: "status" | "disposition" | "note",
): Result {
  return {
    value: new JsonText(findingsJson(ids.values().map((id) => readFinding(store, id)))),
    view: () =>
      field === "note"
        ? ids.map((id) => `${id}  note added`)
        : results.map(({ id, from, to }) => `${id}  ${field} ${from === to ? `was already ${to}` : `${from} → ${to}`}`),
  };
}

export function reportLines({ path, snapshot, total, severity_breakdown }: RebuiltReport): string[] {
  const breakdown = total > 0 ? ` (${breakdownText(severity_breakdown)})` : "";
  return [`Wrote ${counted(total, "finding")}${breakdown} to`, `  ${visible(path)}`, `  ${visible(snapshot)}`];
}
