import { onlyMatch } from "../../../../base/ids/mod.ts";
import { didYouMean, normaliseRuleId, ProblemError } from "../../../../base/mod.ts";

/** Finds a rule by its ID or a unique start of it. A whole ID wins over the longer IDs that start with it. */
export function findRule<Rule extends { id: string }>(rules: readonly Rule[], typed: string): Rule {
  const start = normaliseRuleId(typed);
  const matches = rules.filter(({ id }) => id.startsWith(start));
  if (matches.length > 0) return matches.find(({ id }) => id === start) ?? onlyMatch("rule", typed, matches);
  const ids = rules.map(({ id }) => id);
  throw new ProblemError("not_found", `Cannot find rule "${typed}".${didYouMean(typed, ids)}`);
}
