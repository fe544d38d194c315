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
  createPolicy,
  type LoadedPolicy,
  loadPolicy,
  type WrittenRule,
  withBuiltIn,
} from "./load-policy.ts";
export { applyOverrides, parseTuning, type RuleOverride, type RuleOverrides } from "./overrides.ts";
export {
  changedItems,
  findItemValue,
  isSameValue,
  type PolicyItem,
  type PolicyItemChange,
  type PolicyItemName,
  type PolicyItemValue,
  suppressionItem,
  writeItems,
} from "./policy-items.ts";
export type { RuleFile } from "./rule-file.ts";
export {
  createSuppressions,
  findSuppressions,
  parseReason,
} from "./suppressions.ts";
export { normaliseHost, normalisePath } from "./trust-settings.ts";
export { readRuleFiles, type UserRuleFile } from "./user-rules.ts";
export { weakensPolicy } from "./weakening.ts";
