import type { Rule } from "../../contracts/mod.ts";
import type { LoadedPolicy } from "./load-policy.ts";
import type { RuleOverride } from "./overrides.ts";

/** A rule with its overrides applied, and where it comes from. */
export interface ListedRule extends Rule {
  enabled: boolean;
  built_in: boolean;
  /** The tactic of a built-in rule, or the path of the user's file. */
  source: string;
  override: RuleOverride | null;
}

/** Every rule, including those that are switched off. */
export function listRules({ written, overrides }: LoadedPolicy): ListedRule[] {
  return written.map(({ rule, source, builtIn }) => {
    const override = (Object.hasOwn(overrides, rule.id) && overrides[rule.id]) || null;
    return { ...rule, enabled: true, ...override, built_in: builtIn, source, override };
  });
}
