/** Downloading the calls, or a roll-up, as one file. */
import { Type } from "@sinclair/typebox";
import { text } from "../base/schema/mod.ts";
import { ROLLUPS, RollupQuerySchema } from "./activity.ts";

export const ACTIVITY_LISTINGS = ["calls", ...ROLLUPS] as const;
export type ActivityListing = (typeof ACTIVITY_LISTINGS)[number];

export const EXPORT_FORMATS = ["csv", "jsonl"] as const;

export const ActivityExportQuerySchema = Type.Object({
  listing: text(`One of ${ACTIVITY_LISTINGS.join(", ")}. The default is calls`),
  format: text(`One of ${EXPORT_FORMATS.join(", ")}. The default is csv`),
  ...Type.Omit(RollupQuerySchema, ["limit", "cursor"]).properties,
});
