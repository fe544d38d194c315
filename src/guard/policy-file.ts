/** Reads the exported policy, which is the guard's only source of rules and settings in the data folder. */

import { statSync } from "node:fs";
import { join } from "node:path";
import { decodeText, readFileWithin } from "../base/files/mod.ts";
import { codeOf, fieldsOf, messageOf, parseJson, SEVERITIES, type Severity } from "../base/mod.ts";
import { GUARD_POLICY_FILE, type Policy } from "../contracts/mod.ts";
import { createDetector, type Detector } from "../detection/engine/mod.ts";

export const GUARD_MODES = ["observe", "ask", "block"] as const;
export const POLICY_FORMAT = "secops.guard-policy.v1";
const DAMAGED = "it is damaged, or from another release";

export interface GuardSettings {
  mode: (typeof GUARD_MODES)[number];
  /** The minimum severity that the mode applies to. */
  severity: Severity;
  failClosed: boolean;
}

export const DEFAULT_SETTINGS: GuardSettings = { mode: "observe", severity: "HIGH", failClosed: false };

export interface GuardPolicy {
  format: typeof POLICY_FORMAT;
  settings: GuardSettings;
  policy: Policy;
  /** Known-malicious packages, and the revision of the advisories and the path of the store that they were taken from. */
  malicious?: { revision: number; store?: string; packages: NonNullable<Policy["deniedPackages"]> };
}

export interface ActivePolicy {
  settings: GuardSettings;
  detector: Detector;
}

/** If both are set, the policy file cannot be used and `active` is a fallback. */
export interface PolicyState {
  active?: ActivePolicy;
  problem?: string;
}

export function guardPolicyPath(dataDir: string): string {
  return join(dataDir, GUARD_POLICY_FILE);
}

/** Checked when loading, because these fields are first used on a match, when a fault would let the call through. */
function hasReportFields(rule: unknown): boolean {
  const { id, title, headline = "", severity } = fieldsOf(rule);
  return (
    [id, title, headline].every((text) => typeof text === "string") && SEVERITIES.some((known) => known === severity)
  );
}

/** Throws if the file is missing or damaged. */
export function readGuardPolicy(dataDir: string): GuardPolicy {
  const path = guardPolicyPath(dataDir);
  // Reading a pipe would wait for ever.
  if (statSync(path).isFIFO()) throw new Error(DAMAGED);
  const { checksum: _, ...file } = fieldsOf(parseJson(decodeText(readFileWithin(path, { maxMib: 128 })).trim()));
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

/**
 * Returns a function that gives the current policy, at the cost of one `stat` if the file is unchanged. While the file
 * cannot be used, it gives the last good policy and the problem.
 */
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
      const code = codeOf(error);
      // A system error may go away without any change to the file, so try again next time.
      if (code) seen = undefined;
      // A malformed rule only fails when the detector is built, with one of these errors.
      const why = error instanceof TypeError || error instanceof RangeError ? DAMAGED : messageOf(error);
      const cause = code === "ENOENT" ? "it does not exist" : why;
      problem = `Cannot use ${path}: ${cause}. Run secops guard export`;
    }
    return { active, problem };
  };
}
