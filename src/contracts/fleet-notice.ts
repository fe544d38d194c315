/** What an operator should know about a machine, even if its scans are sound. */
import { type Static, Type } from "@sinclair/typebox";
import { oneOf } from "../base/schema/mod.ts";
import { FleetWarningSchema } from "./runner-warning.ts";

/** The gravest first. */
export const FLEET_NOTICE_MESSAGES = {
  cannot_report:
    "It cannot report, because its records are another machine's. If it has a new name or label, rename it.",
  audit_alarm: "Its audit trail went backwards or changed.",
  shared_name: "Two data folders take turns to report under this name.",
  refused: "A record that it sent was refused, because another machine reported that first.",
  guard_not_judging: "Its guard is not judging calls.",
  reinstalled: "It reports from another data folder than before, as after a reinstall.",
} as const;
export type FleetNoticeCode = keyof typeof FLEET_NOTICE_MESSAGES;

export const FleetNoticeSchema = Type.Object({
  ...FleetWarningSchema.properties,
  code: oneOf(Object.keys(FLEET_NOTICE_MESSAGES) as FleetNoticeCode[]),
});
export type FleetNotice = Static<typeof FleetNoticeSchema>;
