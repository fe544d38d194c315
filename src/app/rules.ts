/** Reading and testing rules. These need only the data folder, and open no store. */

import { SecopsError } from "../base/mod.ts";
import {
  createPolicy,
  type ExampleFailure,
  failingExamples,
  type ListedRule,
  listRules,
  loadPolicy,
  readRuleFiles,
  withBuiltIn,
} from "../detection/rules/mod.ts";
import { findRule } from "../response/actions/mod.ts";
import { RUNTIME_PROFILES } from "../runtimes/mod.ts";

/** No rule's ID has a dot or a slash. */
const FILE_NAME = /[./]/;

export async function showRule(dataDir: string, typed: string): Promise<ListedRule> {
  return findRule(listRules(await loadPolicy(dataDir)), typed);
}

export interface RuleTestReport {
  /** How many rules and examples were tried. */
  rules: number;
  examples: number;
  failures: ExampleFailure[];
  /** The IDs of the rules that have no example under `fires`. */
  untested: string[];
  /** Each names a class or an action that a rule tests for, but that no effect has. */
  warnings: string[];
}

/**
 * Checks rules against their own examples. Each target is a rule's ID or a YAML file. With none, every rule is tested.
 */
export async function testRules(dataDir: string, targets: readonly string[]): Promise<RuleTestReport> {
  const files = readRuleFiles([...new Set(targets.filter((target) => FILE_NAME.test(target)))]);
  const ids = targets.filter((target) => !FILE_NAME.test(target));
  // If only files are named, the data folder is not read, so an error in it cannot stop the test.
  const loaded = files.length > 0 && ids.length === 0 ? undefined : await loadPolicy(dataDir);
  const written = loaded?.written ?? withBuiltIn([]);
  const fromFiles = files.flatMap((file) => file.rules);
  // Examples describe a rule as it was written, so overrides are not applied.
  const all = [...new Map([...written.map(({ rule }) => rule), ...fromFiles].map((rule) => [rule.id, rule])).values()];
  const chosen = targets.length === 0 ? all : [...new Set([...fromFiles, ...ids.map((id) => findRule(all, id))])];
  if (chosen.length === 0) throw new SecopsError(`Cannot test ${targets.join(", ")}: there is no rule in it`);
  return {
    rules: chosen.length,
    examples: chosen.reduce((total, { fires, quiet }) => total + fires.length + quiet.length, 0),
    failures: failingExamples(createPolicy(all), chosen, { profiles: RUNTIME_PROFILES }),
    untested: chosen.filter(({ fires }) => fires.length === 0).map(({ id }) => id),
    warnings: [...new Set([...(loaded?.warnings ?? []), ...files.flatMap((file) => file.warnings)])],
  };
}
