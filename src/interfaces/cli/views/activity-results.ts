/** What the `activity` commands print, in each format. */
import { counted, UsageError, visibleJson } from "../../../base/mod.ts";
import {
  type ActivityCall,
  CALL_COLUMNS,
  type IndicatorsResult,
  type Reach,
  ROLLUP_COLUMNS,
  type Rollup,
  type RollupPage,
} from "../../../contracts/mod.ts";
import { csvLines } from "../../../findings/mod.ts";
import type { Context } from "../context.ts";
import { jsonList, type Result } from "../result.ts";
import { parseWord } from "../values.ts";
import { callTable, describeReach, indicatorLines, rollupTable } from "./activity-views.ts";
import { MORE_ROWS } from "./limited-list.ts";
import { formatMinute } from "./times.ts";

const FORMATS = ["table", "csv", "jsonl", "json"] as const;
type Format = (typeof FORMATS)[number];

const HIT_COLUMNS = [
  "indicator",
  "kind",
  "line",
  "session",
  "runtime",
  "project",
  "calls",
  "first_seen",
  "last_seen",
] as const;
const SKIPPED_SHOWN = 20;

export function parseFormat(typed: string | undefined, { json }: Context): Format {
  const format = parseWord(typed ?? (json ? "json" : "table"), FORMATS, "format");
  if (json && format !== "json") throw new UsageError(`--json and --format ${format} exclude each other.`);
  return format;
}

interface Listing {
  items: Iterable<unknown>;
  /** The rest of its JSON. */
  fields: { reach: Reach } & Record<string, unknown>;
  table(): Iterable<string>;
  csv(): Iterable<string>;
  /** Called once the items are printed. */
  remarks(): (string | false | undefined)[];
}

/** How far back the answer reaches is in the JSON, and in any other format follows on stderr. */
function listingResult(context: Context, format: Format, { items, fields, table, csv, remarks }: Listing): Result {
  const value = jsonList("items", items, fields);
  const warnings = fields.reach.last_scan
    ? []
    : [`No scan of your agents has finished yet. Run ${context.command("live")}`];
  if (format === "json") return { value, warnings };
  const jsonl = (): Iterable<string> => Iterator.from(items).map((item) => visibleJson(item, 0));
  const hint = (): string => [...remarks(), describeReach(fields.reach)].filter(Boolean).join("\n");
  return { value, view: { table, csv, jsonl }[format], hint, warnings };
}

export function callsResult(
  context: Context,
  { items: calls, ...fields }: { items: Iterable<ActivityCall>; truncated?: true; reach: Reach },
  format: Format,
): Result {
  let isEmpty = true;
  const items = Iterator.from(calls).map((call) => {
    isEmpty = false;
    return call;
  });
  return listingResult(context, format, {
    items,
    fields,
    table: () => callTable(items, context.screen),
    csv: () => csvLines(CALL_COLUMNS, items),
    remarks: () => [fields.truncated ? MORE_ROWS : isEmpty && "No call matches."],
  });
}

export function rollupResult(
  context: Context,
  { items, next_cursor, ...page }: RollupPage,
  { rollup, format }: { rollup: Rollup; format: Format },
): Result {
  const { total, total_new, new_since } = page;
  const isCut = items.length < total;
  const names = counted(total, rollup.slice(0, -1));
  return listingResult(context, format, {
    items,
    fields: { ...page, truncated: isCut || undefined },
    table: () => rollupTable(items, rollup, context.screen),
    csv: () => csvLines(ROLLUP_COLUMNS[rollup], items),
    remarks: () => [
      total === 0 ? `No ${rollup} to show.` : `${names}, ${total_new} new since ${formatMinute(new_since)} UTC.`,
      isCut && MORE_ROWS,
    ],
  });
}

export function indicatorsResult(
  context: Context,
  { items, ...fields }: IndicatorsResult,
  { file, format }: { file: string; format: Format },
): Result {
  const { checked, skipped } = fields;
  const result = listingResult(context, format, {
    items,
    fields,
    table: () => indicatorLines(items, context.view),
    csv: () =>
      csvLines(
        HIT_COLUMNS,
        items.flatMap((hit) => hit.sessions.map((session) => ({ ...hit, ...session }))),
      ),
    remarks: () => [`Calls touched ${items.length || "none"} of ${counted(checked, "indicator")}.`],
  });
  const shown = context.verbose ? skipped : skipped.slice(0, SKIPPED_SHOWN);
  const warnings = shown.map(
    ({ line, text, reason }) => `${file}, line ${line}: "${text}" was not looked for: ${reason}`,
  );
  if (shown.length < skipped.length) {
    warnings.push(`Nor were ${counted(skipped.length - shown.length, "more line")}. --verbose lists them`);
  }
  return { ...result, warnings: [...(result.warnings ?? []), ...warnings] };
}
