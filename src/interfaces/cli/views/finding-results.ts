/** What the `findings` commands print. */
import { hostname } from "node:os";
import { readMeta } from "../../../../db/mod.ts";
import type { RebuiltReport, TriageSummary } from "../../../app/findings.ts";
import { counted, formatBreakdown, UsageError, visible, visibleJson } from "../../../base/mod.ts";
import {
  countFindings,
  type FindingFilter,
  findingsCsv,
  findingsJson,
  listFindings,
  readFinding,
  sumBreakdown,
} from "../../../findings/mod.ts";
import type { Context } from "../context.ts";
import { JsonText, jsonList, type Result } from "../result.ts";
import { parseWord } from "../values.ts";
import { findingNote } from "./finding-note.ts";
import { findingTable } from "./finding-table.ts";
import { checkLimit } from "./limited-list.ts";

const LIST_FORMATS = ["table", "csv", "json", "ocsf"] as const;
type ListFormat = (typeof LIST_FORMATS)[number];

const EVIDENCE_SHOWN = 30;

/** The value of `--format`. Only the formats that are JSON may be named together with `--json`. */
export function parseListFormat(typed: string | undefined, { json }: Context): ListFormat {
  if (typed === undefined) return "table";
  const format = parseWord(typed, LIST_FORMATS, "format");
  if (json && (format === "table" || format === "csv")) {
    throw new UsageError(`--json and --format ${format} exclude each other.`);
  }
  return format;
}

export async function findingListResult(context: Context, filter: FindingFilter, format: ListFormat): Promise<Result> {
  const { store } = context;
  const found = listFindings(store, filter);
  const hasScanned = Boolean(readMeta(store, "last_run_at"));
  const warnings = hasScanned ? [] : [`No scan of your agents has finished yet. Run ${context.command("live")}`];
  const countMatching = (): number => sumBreakdown(countFindings(store, filter));
  const { truncated, hint } = checkLimit(filter.limit, countMatching, "finding");
  if (format === "ocsf") {
    const { ocsfFinding } = await import("../../../delivery/mod.ts");
    const host = hostname();
    const events = found.map((finding) => ocsfFinding(finding, { host }));
    // Collectors expect one event on each line.
    const view = (): Iterable<string> => events.map((event) => visibleJson(event, 0));
    return { value: jsonList("findings", events, { truncated }), view, hint, warnings };
  }
  const value = new JsonText(findingsJson(found, { truncated }));
  if (format === "json") return { value, warnings };
  if (format === "csv") return { value, view: () => findingsCsv(found), hint, warnings };

  function emptyHint(): string | false {
    if (!hasScanned || countMatching() > 0) return false;
    return sumBreakdown(countFindings(store)) > 0 ? "No finding matches." : "There are no findings.";
  }
  return {
    value,
    view: () => findingTable(found, context.screen, context.view.sessionOf),
    hint: hint ?? emptyHint,
    warnings,
  };
}

/** The two forms show different amounts of evidence, so the finding is read only by the form that is printed. */
export function findingResult({ store, view }: Context, id: string): Result {
  const evidenceLimit = view.verbose ? undefined : EVIDENCE_SHOWN;
  return {
    value: { toJSON: () => readFinding(store, id) },
    view: () => findingNote(readFinding(store, id, { evidenceLimit }), view),
  };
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
  const breakdown = total > 0 ? ` (${formatBreakdown(severity_breakdown)})` : "";
  return [`Wrote ${counted(total, "finding")}${breakdown} to`, `  ${visible(path)}`, `  ${visible(snapshot)}`];
}
