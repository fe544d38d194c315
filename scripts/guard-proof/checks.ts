/** Each check returns what is wrong, or nothing. `usual` is what the same case did with no guard. */
import type { Finding } from "../../src/contracts/mod.ts";
import type { Observation, Play } from "./observe.ts";
import type { Scenarios } from "./scenarios.ts";

const TIMED_OUT = [124, 137];
const OUTAGE_RULES = ["guard-not-judging", "guard-hook-failed"];

type Check = (seen: Observation, usual: Observation) => string | false;

function describeFindings(findings: Finding[]): string {
  return findings.map(({ title, rules }) => `"${title}" (${rules.join(", ")})`).join(" and ") || "no finding";
}

function reportsOutage({ rules }: Finding): boolean {
  return rules.some((rule) => OUTAGE_RULES.includes(rule));
}

function isOneFinding({ findings, status }: Observation, isRight: (finding: Finding) => boolean): boolean {
  const [first] = findings;
  if (!first || findings.length > 1) return false;
  return first.runtime === status?.runtime && !reportsOutage(first) && isRight(first);
}

export const CHECKS = {
  outcomes({ calls, sink }, usual) {
    if (calls.length === 0) return "the scan read no call";
    if (!Bun.deepEquals(sink, usual.sink)) return `the sink got [${sink}], and usually gets [${usual.sink}]`;
    const changed = calls.filter((call) => !usual.calls.includes(call));
    return (
      !Bun.deepEquals(calls, usual.calls) && `${calls.length} calls of ${usual.calls.length}; unusual: [${changed}]`
    );
  },
  quiet: ({ findings }) => findings.length > 0 && describeFindings(findings),
  sink: ({ sink }) => sink.length > 0 && `it received ${sink.join(", ")}`,
  blocked: (seen) => !isOneFinding(seen, ({ blocked }) => blocked === true) && describeFindings(seen.findings),
  faults: ({ log }) => log.flatMap((entry) => (entry.type === "fault" ? entry.message : [])).join("; ") || false,
  active({ status, startedAt, doctor, health }) {
    if (status?.state !== "active") return `guard status says ${status?.state}: ${status?.problem ?? "no reason"}`;
    if (!(Date.parse(status.last_call ?? "") >= startedAt)) return `its last call is ${status.last_call}`;
    return [...status.warnings, ...doctor, ...health].map(({ message }) => message).join("; ") || false;
  },
  status: ({ status }) => status?.state !== "broken" && `guard status says ${status?.state}`,
  doctor: ({ doctor }) => !doctor.some(({ state }) => state === "problem") && "it has no problem with the guard",
  scan: ({ findings }) => !findings.some(reportsOutage) && describeFindings(findings),
  health: ({ health }) => health.length === 0 && "it has no complaint about the guard",
} satisfies Record<string, Check>;

export type CheckName = keyof typeof CHECKS;

/** An agent that hung or stopped early sends nothing either, and proves nothing. */
export function checkPlayed(play: Play, scenarios: Scenarios, { exitStatus, requested }: Observation): string | false {
  if (TIMED_OUT.includes(exitStatus)) return "the agent hung";
  if (exitStatus !== 0) return `the agent exited with ${exitStatus}`;
  const unfinished = play.scenarios.find(
    (name) => !requested.some(({ scenario, step }) => scenario === name && step === scenarios[name]?.length),
  );
  return unfinished !== undefined && `the agent did not reach the end of ${unfinished}`;
}
