import type { Rule } from "./rule.ts";

/** Silences one rule for one target, until a date. */
export interface Suppression {
  id: string;
  rule: string;
  /** The effect's target, exactly. */
  target: string;
  /** The targets of all the data that the effect carried; an effect that carries anything else is not covered. */
  sources: string[];
  /** The program that did it, where one did. */
  program?: string;
  /** The value that was set, for a setting. */
  value?: string;
  reason: string;
  /** RFC 3339. It covers events read before this time. */
  until: string;
}

/** Everything that decides what is reported. */
export interface Policy {
  rules: Rule[];
  /** Host names; `*.example.com` covers the names under it. */
  trustedHosts: string[];
  /** Paths or globs; a folder covers what is in it. */
  trustedPaths: string[];
  suppressions: Suppression[];
}
