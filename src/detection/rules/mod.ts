/** The rule catalogue, and loading it with the user's own rules, trusted hosts and suppressions. */

export { APPROVED_FILE } from "./approved-file.ts";
export { auditPolicy } from "./audit-policy.ts";
export { builtInRuleFiles } from "./built-in.ts";
export { type ExampleFailure, failingExamples, runExample, type Setting, type StepOutcome } from "./examples.ts";
export { type ExplainedMatch, type Explanation, explainCommands } from "./explain.ts";
export { ruleDigest } from "./fingerprint.ts";
export {
  changedItems,
  type Item,
  type ItemChange,
  type ItemName,
  type ItemValue,
  isSameValue,
  itemValue,
  suppressionItem,
  writeItems,
} from "./items.ts";
export { type ListedRule, listRules } from "./listing.ts";
export {
  builtInPolicy,
  type LoadedPolicy,
  loadPolicy,
  policyOf,
  type WrittenRule,
  withBuiltIn,
} from "./load-policy.ts";
export { applyOverrides, checkedTuning, type RuleOverride, type RuleOverrides } from "./overrides.ts";
export type { RuleFile } from "./rule-file.ts";
export {
  type Author,
  addSuppressions,
  checkedReason,
  removeSuppressions,
  suppressionsNamed,
  suppressionsOf,
} from "./suppress.ts";
export { spellHost, spellPath } from "./trust.ts";
export { readRuleFiles } from "./user-rules.ts";
export { weakens } from "./weakening.ts";
