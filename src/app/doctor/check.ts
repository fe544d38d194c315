import type { Store } from "../../../db/mod.ts";
import type { Config } from "../../base/settings/mod.ts";

/** One result of one check. Only a `problem` makes `doctor` fail. */
export interface CheckResult {
  check: string;
  state: "ok" | "warning" | "problem";
  message: string;
  /** What to do about it; null when it is `ok`. */
  fix: string | null;
}

/** What a check yields. `runChecks` adds the check's name. */
export type CheckOutcome = Omit<CheckResult, "check">;

/** What each check is given. */
export interface CheckContext {
  config: Config;
  /** Undefined when there is no store, or this release cannot read it without migrating it. */
  store: Store | undefined;
  /** Where to look for telemetry. If empty, each runtime's default location. */
  paths: string[];
  /** Builds a secops command to suggest as a fix, for the same data folder. */
  command(...words: string[]): string;
}

export function ok(message: string): CheckOutcome {
  return { state: "ok", message, fix: null };
}

export function warning(message: string, fix: string): CheckOutcome {
  return { state: "warning", message, fix };
}

export function problem(message: string, fix: string): CheckOutcome {
  return { state: "problem", message, fix };
}
