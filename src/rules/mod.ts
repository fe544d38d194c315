/** The rule catalogue, and loading it with the user's own rules, trusted hosts and suppressions. */
export { builtInRuleFiles } from "./built-in.ts";
export { type ExampleFailure, failingExamples, runExample, type Setting, type StepOutcome } from "./examples.ts";
export { builtInPolicy, type LoadedPolicy, loadPolicy, type WrittenRule } from "./load-policy.ts";
export { applyOverrides, type RuleOverride, type RuleOverrides } from "./overrides.ts";
export type { RuleFile } from "./rule-file.ts";
