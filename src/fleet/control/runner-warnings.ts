/** Works out a runner's warnings from its latest heartbeat and snapshot. */
import { formatTime } from "../../base/mod.ts";
import {
  type FleetWarning,
  type Heartbeat,
  RUNNER_WARNING_CODES,
  RUNNER_WARNING_MESSAGES,
  type RunnerWarning,
  type RunnerWarningCode,
  type Snapshot,
  WARNING_MESSAGES,
} from "../../contracts/mod.ts";
import { parseAbsoluteTime } from "../../ontology/mod.ts";
import type { StoredHeartbeat } from "./history-check.ts";

const MAX_NAMES = 100;

/** By the reason that the live collector gives. A 1.0 runner sends no warnings, but it does send that. */
const SCAN_WARNINGS = new Map<string | undefined, RunnerWarningCode>([
  ["no_telemetry", "nothing_checked"],
  ["unreadable", "source_not_read"],
  ["error", "scan_failed"],
]);

/** The warnings as they are stored. A code that is not on the list is replaced, so no text of the sender's is kept. */
export function allowlistWarnings(warnings: Heartbeat["warnings"]): Heartbeat["warnings"] {
  return warnings?.map(({ code, since }, index) => {
    const time = parseAbsoluteTime(`/warnings/${index}/since`, since);
    return { code: isMachineWarning({ code }) ? code : "unknown", since: time ? formatTime(time) : undefined };
  });
}

/** Whether it is about what the machine checked, rather than about what reached the coordinator. */
export function isMachineWarning({ code }: { code: string }): boolean {
  return code === "unknown" || Object.hasOwn(WARNING_MESSAGES, code);
}

export function listRunnerWarnings(heartbeat: Partial<StoredHeartbeat>, snapshot: Snapshot | null): RunnerWarning[] {
  const { warnings = [], history, history_missing, outbox, state = snapshot?.state } = heartbeat;
  const isSending = history?.state === "sending";
  const codes = [
    ...warnings.map(({ code }) => code),
    SCAN_WARNINGS.get(snapshot?.collectors?.find(({ name }) => name === "live")?.reason),
    history_missing && "history_missing",
    isSending && "history_incomplete",
    !isSending && outbox?.depth && "records_waiting",
    outbox?.set_aside && "records_refused",
  ].filter(Boolean);
  if (codes.length === 0 && state && state !== "succeeded") codes.push("cycle_incomplete");
  return RUNNER_WARNING_CODES.filter((code) => codes.includes(code)).map((code) => {
    const since = warnings.find((warning) => warning.code === code)?.since;
    return { code, message: RUNNER_WARNING_MESSAGES[code], ...(since && { since }) };
  });
}

/** One entry for each code that any runner has, in the order of `messages`. */
export function groupByCode<Code extends string>(
  messages: Record<Code, string>,
  runners: { name: string; codes: Code[] }[],
): (Omit<FleetWarning, "code"> & { code: Code })[] {
  return (Object.keys(messages) as Code[]).flatMap((code) => {
    const names = runners.filter(({ codes }) => codes.includes(code)).map(({ name }) => name);
    const group = { code, message: messages[code], runners: names.sort().slice(0, MAX_NAMES) };
    return names.length > 0 ? { ...group, count: names.length } : [];
  });
}

/** A cycle that checked nothing did not succeed, whatever its runner calls it. */
export function degradeIfWarned<State>(state: State, warnings: RunnerWarning[]): State | "degraded" {
  return state === "succeeded" && warnings.some(isMachineWarning) ? "degraded" : state;
}
