import type { Store } from "../../../db/mod.ts";
import type { Config } from "../../base/settings/mod.ts";

/** One thing that was found. Only a `problem` fails the examination. */
export interface Remark {
  check: string;
  state: "ok" | "warning" | "problem";
  message: string;
  /** What to do about it; null when it is `ok`. */
  fix: string | null;
}

export type Verdict = Omit<Remark, "check">;

/** What each check is given. */
export interface Patient {
  config: Config;
  /** Unset when there is none, or none that this release can read as it is. */
  store: Store | undefined;
  /** Where to look for telemetry. With none, the runtimes' usual places. */
  paths: string[];
  /** A command line of ours that reaches the same data. */
  command(...words: string[]): string;
  /** A sentence about the known name that a typed one is near to, if there is one. */
  suggest(typed: string, names: readonly string[]): string;
}

export function ok(message: string): Verdict {
  return { state: "ok", message, fix: null };
}

export function warning(message: string, fix: string): Verdict {
  return { state: "warning", message, fix };
}

export function problem(message: string, fix: string): Verdict {
  return { state: "problem", message, fix };
}
