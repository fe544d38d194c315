/** Downloading the calls, or a roll-up, as one file. */
import { Type } from "@sinclair/typebox";
import { text } from "../base/schema/mod.ts";
import { type ActivityCall, ROLLUPS, type Rollup, type RollupItem, RollupQuerySchema } from "./activity.ts";

export const ACTIVITY_LISTINGS = ["calls", ...ROLLUPS] as const;
export type ActivityListing = (typeof ACTIVITY_LISTINGS)[number];

/** The CSV columns, for the command line and the download alike. */
export const CALL_COLUMNS: readonly (keyof ActivityCall)[] = [
  "time",
  "runtime",
  "session",
  "project",
  "tool",
  "summary",
  "outcome",
  "reason",
  "hosts",
  "files",
  "packages",
  "guard",
  "finding",
  "event_id",
];

const TOTAL_COLUMNS = ["name", "calls", "sessions", "first_seen", "last_seen", "new"] as const;
export const ROLLUP_COLUMNS: Record<Rollup, readonly (keyof RollupItem)[]> = {
  hosts: TOTAL_COLUMNS,
  files: TOTAL_COLUMNS,
  tools: TOTAL_COLUMNS,
  packages: [...TOTAL_COLUMNS, "ecosystem"],
};

export const EXPORT_FORMATS = ["csv", "jsonl"] as const;

export const ActivityExportQuerySchema = Type.Object({
  listing: text(`One of ${ACTIVITY_LISTINGS.join(", ")}. The default is calls`),
  format: text(`One of ${EXPORT_FORMATS.join(", ")}. The default is csv`),
  ...Type.Omit(RollupQuerySchema, ["limit", "cursor"]).properties,
});
