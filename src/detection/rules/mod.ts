/** The rule catalogue, and loading it with the user's own rules, trusted hosts and suppressions. */

export { APPROVED_FILE } from "./approved-file.ts";
export { auditPolicy } from "./audit-policy.ts";
export { builtInRuleFiles } from "./built-in.ts";
export {
  type ExampleFailure,
  type ExampleOptions,
  failingExamples,
  runExample,
  type StepOutcome,
} from "./examples.ts";
export { type ExplainedMatch, type Explanation, explainCommands } from "./explain.ts";
export { ruleDigest } from "./fingerprint.ts";
export { type ListedRule, listRules } from "./list-rules.ts";
export {
  builtInPolicy,
  createPolicy as policyOf,
  type LoadedPolicy,
  loadPolicy,
  type WrittenRule,
  withBuiltIn,
} from "./load-policy.ts";
export { applyOverrides, parseTuning as checkedTuning, type RuleOverride, type RuleOverrides } from "./overrides.ts";
export {
  changedItems,
  findItemValue as itemValue,
  isSameValue,
  type PolicyItem as Item,
  type PolicyItemChange as ItemChange,
  type PolicyItemName as ItemName,
  type PolicyItemValue as ItemValue,
  suppressionItem,
  writeItems,
} from "./policy-items.ts";
export type { RuleFile } from "./rule-file.ts";
export {
  createSuppressions as suppressionsOf,
  findSuppressions as suppressionsNamed,
  parseReason as checkedReason,
} from "./suppressions.ts";
export { normaliseHost as spellHost, normalisePath as spellPath } from "./trust-settings.ts";
export { readRuleFiles, type UserRuleFile } from "./user-rules.ts";
export { weakensPolicy as weakens } from "./weakening.ts";
