import type { EffectKind } from "./effect.ts";
import type { Rule } from "./rule.ts";

/** The `runtime` of a finding about the policy itself. */
export const POLICY_RUNTIME = "policy";

/** One rule on one act. Each field must equal the effect's, and a field that is absent must be absent there too. */
export interface SuppressionScope {
  rule: string;
  effect: EffectKind;
  target: string;
  action?: string;
  program?: string;
  value?: string;
  /** The targets of all the data that the effect carried; an effect that carries anything else is not covered. */
  sources: string[];
  /** The whole redacted text of the call, where the effect alone does not tell one act from another. */
  call?: string;
}

/** Suppresses the matches in its scope, until a date. */
export interface Suppression extends SuppressionScope {
  id: string;
  reason: string;
  /** RFC 3339. It covers events read before this time. */
  until: string;
  /** The finding that it was made from. */
  finding?: string;
  /** The approved action that wrote it. */
  action_id?: string;
}

export interface DeniedPackage {
  /** The ecosystem and the name are spelled as in an ontology ID. */
  ecosystem: string;
  name: string;
  /** Exact versions. Without them, every version. */
  versions?: string[];
  /** RFC 3339. It covers events read from this time on. */
  since: string;
}

export interface DeniedHost extends Pick<DeniedPackage, "since"> {
  /** A name or an address; `*.example.com` covers the names under it. */
  host: string;
}

/** Everything that decides what is reported. */
export interface Policy {
  rules: Rule[];
  /** Host names; `*.example.com` covers the names under it. */
  trustedHosts: string[];
  /** Paths or globs; a folder covers what is in it. */
  trustedPaths: string[];
  suppressions: Suppression[];
  deniedPackages?: DeniedPackage[];
  deniedHosts?: DeniedHost[];
}

/** The guard's copy of the policy, in the data folder. */
export const GUARD_POLICY_FILE = "guard-policy.json";

/**
 * The `tool` of a record that holds a decision of the guard. Its `summary` is the call's, and its `reason` is the
 * decision.
 */
export const GUARD_TOOL = "guard";

/** The `tool` of a host's record that the guard's hook failed. */
export const GUARD_HOOK_TOOL = "guard-hook";

/** How the guard's reason starts when it refuses a call. A scan recognises a denied call by it. */
export const GUARD_REFUSAL = "Blocked by secops";

/** How the guard's reason starts when it has the agent ask the user. */
export const GUARD_QUESTION = "secops asks before this call";

/** The `reason` of a decision to ask. */
export const GUARD_ASKED = "the guard asked for approval";

/** How the `reason` of a decision starts when the user's allowance let the call through. */
export const GUARD_ALLOWED = "allowed by the user";
