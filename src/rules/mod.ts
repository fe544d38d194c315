/** The rule catalogue, and loading it with the user's own rules, trusted hosts and suppressions. */
export { builtInRuleFiles } from "./built-in.ts";
export { type ExampleFailure, failingExamples, runExample, type Setting, type StepOutcome } from "./examples.ts";
export { builtInPolicy, loadPolicy } from "./load-policy.ts";
export type { RuleFile } from "./rule-file.ts";
