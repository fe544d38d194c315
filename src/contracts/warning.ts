/** The reasons why a machine's silence cannot be trusted now. */
import { type Static, Type } from "@sinclair/typebox";
import { oneOf } from "../base/schema/mod.ts";

/** The gravest first. */
export const WARNING_CODES = [
  "store_gone",
  "audit_broken",
  "scan_failed",
  "nothing_checked",
  "source_vanished",
  "source_not_read",
  "policy_not_loaded",
  "update_failed",
  "advisories_not_updated",
] as const;
export type WarningCode = (typeof WARNING_CODES)[number];

/** These hold nothing private, so they may leave the machine. */
export const WARNING_MESSAGES: Record<WarningCode, string> = {
  store_gone: "The store was removed or emptied, so earlier findings and triage are missing.",
  audit_broken: "The audit trail's hash chain is broken.",
  scan_failed: "The last scan failed.",
  nothing_checked: "The last scan found no agent telemetry to read, so it checked nothing.",
  source_vanished: "A source that earlier scans read has vanished.",
  source_not_read: "The last scan could not read every source.",
  policy_not_loaded: "The policy cannot be loaded.",
  update_failed: "The last scan could not bring everything up to date with its findings.",
  advisories_not_updated: "The last update of the advisories did not succeed.",
};

export const WarningSchema = Type.Object({
  code: oneOf(WARNING_CODES),
  message: Type.String({ description: "The code's fixed sentence" }),
  since: Type.String({ description: "When it was first noticed, in RFC 3339" }),
});
export type Warning = Static<typeof WarningSchema>;

/** A warning as it is shown on its own machine. */
export const DetailedWarningSchema = Type.Object({
  ...WarningSchema.properties,
  detail: Type.String({ description: "The cause, redacted. It may name files, so it stays on the machine" }),
});
export type DetailedWarning = Static<typeof DetailedWarningSchema>;
