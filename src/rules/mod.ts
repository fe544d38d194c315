/** The rule catalogue, and loading it with the user's own rules, trusted hosts and suppressions. */
export { auditPolicy } from "./audit-policy.ts";
export { builtInRuleFiles } from "./built-in.ts";
export { type ExampleFailure, failingExamples, runExample, type Setting, type StepOutcome } from "./examples.ts";
export { type ExplainedMatch, type Explanation, explainCommands } from "./explain.ts";
export { type ListedRule, listRules } from "./listing.ts";
export {
  builtInPolicy,
  type LoadedPolicy,
  loadPolicy,
  policyOf,
  type WrittenRule,
  withBuiltIn,
} from "./load-policy.ts";
export { applyOverrides, type RuleOverride, type RuleOverrides } from "./overrides.ts";
export type { RuleFile } from "./rule-file.ts";
export { type Author, addSuppressions, removeSuppressions } from "./suppress.ts";
export { readRuleFiles } from "./user-rules.ts";
