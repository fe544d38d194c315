import { type Rule, RuleSchema, SecopsError } from "../contracts/mod.ts";
import { checked, lineOf, parseYaml } from "./checked-yaml.ts";

export interface RuleFile {
  /** A built-in file's tactic, or the path of a user's file. */
  name: string;
  rules: Rule[];
}

/** What the schema cannot say. */
function inconsistency(rule: Rule): [field: string, problem: string] | undefined {
  if (rule.count !== undefined && rule.within === undefined) return ["count", "a count needs `within`, such as 10m"];
  if (rule.distinct !== undefined && rule.count === undefined) return ["distinct", "`distinct` needs a `count`"];
  if (rule.within !== undefined && rule.count === undefined && rule.after === undefined) {
    return ["within", "`within` needs a `count` or an `after`"];
  }
  return undefined;
}

/** Reads a list of rules, or a single rule. A fault is named with its file and line. */
export function parseRuleFile(name: string, text: string): RuleFile {
  const document = parseYaml(name, text) ?? [];
  const listed = Array.isArray(document);
  const rules = (listed ? document : [document]).map((item: unknown, index) => {
    const path = listed ? [String(index)] : [];
    const rule = checked(RuleSchema, item, { name, text, path });
    const [field, problem] = inconsistency(rule) ?? [];
    if (field) throw new SecopsError(`Cannot load ${name}:${lineOf(text, [...path, field])}: ${problem}`);
    return rule;
  });
  return { name, rules };
}
