/** The exported policy, which is all that the guard knows of the data folder. */
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { savedText } from "../base/files/mod.ts";
import { messageOf, SEVERITIES, type Severity } from "../base/mod.ts";
import { GUARD_POLICY_FILE, type Policy } from "../contracts/mod.ts";
import { createDetector, type Detector } from "../detection/engine/mod.ts";
import { fieldsOf, parseJson } from "../runtimes/portable.ts";

export const GUARD_MODES = ["observe", "ask", "block"] as const;
export const POLICY_FORMAT = "secops.guard-policy.v1";
const DAMAGED = "it is damaged, or from another release";

export interface GuardSettings {
  mode: (typeof GUARD_MODES)[number];
  /** The least severity that the mode applies to. */
  severity: Severity;
  failClosed: boolean;
}

export const DEFAULT_SETTINGS: GuardSettings = { mode: "observe", severity: "HIGH", failClosed: false };

export interface GuardPolicy {
  format: typeof POLICY_FORMAT;
  settings: GuardSettings;
  policy: Policy;
  /** Known-malicious packages, and the revision of the advisories that they were taken from. */
  malicious?: { revision: number; packages: NonNullable<Policy["deniedPackages"]> };
}

export interface ActivePolicy {
  settings: GuardSettings;
  detector: Detector;
}

/** With both, the policy is a stand-in for one that cannot be used. */
export interface PolicyState {
  active?: ActivePolicy;
  problem?: string;
}

export function guardPolicyPath(dataDir: string): string {
  return join(dataDir, GUARD_POLICY_FILE);
}

/** These fields are first used at a match, when a fault would let the call through. */
function hasReportFields(rule: unknown): boolean {
  const { id, title, headline = "", severity } = fieldsOf(rule);
  return (
    [id, title, headline].every((text) => typeof text === "string") && SEVERITIES.some((known) => known === severity)
  );
}

/** Throws if the file is missing or damaged. */
export function readGuardPolicy(dataDir: string): GuardPolicy {
  const file = fieldsOf(parseJson(savedText(readFileSync(guardPolicyPath(dataDir))).trim()));
  const { mode, severity, failClosed } = fieldsOf(file.settings);
  const { rules, trustedHosts, trustedPaths, suppressions } = fieldsOf(file.policy);
  const isValid =
    file.format === POLICY_FORMAT &&
    GUARD_MODES.some((known) => known === mode) &&
    SEVERITIES.some((known) => known === severity) &&
    typeof failClosed === "boolean" &&
    [rules, trustedHosts, trustedPaths, suppressions].every(Array.isArray) &&
    (rules as unknown[]).every(hasReportFields);
  if (!isValid) throw new Error(DAMAGED);
  return file as unknown as GuardPolicy;
}

export function activatePolicy({ settings, policy, malicious }: GuardPolicy): ActivePolicy {
  const deniedPackages = [...(policy.deniedPackages ?? []), ...(malicious?.packages ?? [])];
  return { settings, detector: createDetector({ ...policy, deniedPackages }) };
}

/** Each look costs one `stat`. While the file cannot be used, it gives the last good policy and the problem. */
export function watchPolicy(dataDir: string): () => PolicyState {
  const path = guardPolicyPath(dataDir);
  let seen: string | undefined;
  let active: ActivePolicy | undefined;
  let problem: string | undefined;
  return () => {
    try {
      const { ino, size, ctimeMs } = statSync(path);
      const stamp = `${ino} ${size} ${ctimeMs}`;
      if (stamp !== seen) {
        seen = stamp;
        active = activatePolicy(readGuardPolicy(dataDir));
        problem = undefined;
      }
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      // An error of the system may pass without any change to the file.
      if (code) seen = undefined;
      // A rule of the wrong shape shows only when the detector is built.
      const why = error instanceof TypeError || error instanceof RangeError ? DAMAGED : messageOf(error);
      const cause = code === "ENOENT" ? "it does not exist" : why;
      problem = `Cannot use ${path}: ${cause}. Run secops guard export`;
    }
    return { active, problem };
  };
}
