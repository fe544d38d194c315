/** The reasons why a coordinator cannot take a runner's lack of findings to mean that all is well. */
import { type Static, Type } from "@sinclair/typebox";
import { oneOf } from "../base/schema/mod.ts";
import { Count, Runner, Time } from "./control-fields.ts";
import { WARNING_MESSAGES } from "./warning.ts";

/** The machine's own warnings, then those that the coordinator works out. */
export const RUNNER_WARNING_MESSAGES = {
  ...WARNING_MESSAGES,
  unknown: "It reports a warning that only a newer server knows.",
  history_missing: "This server lacks part of its history, which has yet to be sent again.",
  history_incomplete: "It has not finished sending its history.",
  records_waiting: "Some of its records are waiting to be sent.",
  records_refused: "Some of its records were refused, and are set aside.",
  cycle_incomplete: "Its last cycle did not fully succeed.",
} as const;
export type RunnerWarningCode = keyof typeof RUNNER_WARNING_MESSAGES;
export const RUNNER_WARNING_CODES = Object.keys(RUNNER_WARNING_MESSAGES) as RunnerWarningCode[];

const FIELDS = {
  code: oneOf(RUNNER_WARNING_CODES),
  message: Type.String({ description: "The code's fixed sentence" }),
};

export const RunnerWarningSchema = Type.Object({ ...FIELDS, since: Type.Optional(Time) });
export type RunnerWarning = Static<typeof RunnerWarningSchema>;

export const FleetWarningSchema = Type.Object({
  ...FIELDS,
  runners: Type.Array(Runner, { description: "The first 100 by name" }),
  count: Count,
});
export type FleetWarning = Static<typeof FleetWarningSchema>;
