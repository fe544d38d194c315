import { isFields } from "../../base/mod.ts";
import { type Rule, RuleSchema } from "../../contracts/mod.ts";
import { childLocation, type FileLocation, loadError, parseYaml, validate } from "./validate-yaml.ts";

export interface RuleFile {
  /** A built-in file's tactic, or the path of a user's file. */
  name: string;
  rules: Rule[];
}

/** One rule as it was written, not yet checked. */
export interface RuleEntry {
  value: unknown;
  location: FileLocation;
}

/** Checks the dependencies between fields, which the schema cannot express. */
export function findInconsistency({
  count,
  within,
  distinct,
  after,
}: Rule): { field: string; problem: string } | undefined {
  if (count && !within) return { field: "count", problem: "a count needs `within`, such as 10m" };
  if (distinct && !count) return { field: "distinct", problem: "`distinct` needs a `count`" };
  if (within && !count && !after) return { field: "within", problem: "`within` needs a `count` or an `after`" };
  return undefined;
}

export function checkConsistent(rule: Rule, location: FileLocation): Rule {
  const found = findInconsistency(rule);
  if (found) throw loadError(childLocation(location, found.field), found.problem);
  return rule;
}

function collectEntries(value: unknown, location: FileLocation): RuleEntry[] {
  if (value === null || value === undefined) return [];
  if (Array.isArray(value)) return value.flatMap((item, index) => collectEntries(item, childLocation(location, index)));
  if (isFields(value) && Object.keys(value).join() === "rules")
    return collectEntries(value.rules, childLocation(location, "rules"));
  return [{ value, location }];
}

/** The rules of a file: one, a list, a list under `rules:`, or several documents of these. */
export function parseRuleEntries(name: string, text: string): RuleEntry[] {
  // With a document appended, the parser always returns a list of documents. So a value has the same path in every
  // prefix of the file, which `findLine` relies on.
  const extended = (start: string): string => `${start}\n---\n~`;
  const parse = (start: string): unknown => Bun.YAML.parse(extended(start));
  return collectEntries(parseYaml(name, extended(text)), { name, text, path: [], parse });
}

/** Parses rules that must give every field, as the built-in ones do. An error names its file and line. */
export function parseRuleFile(name: string, text: string): RuleFile {
  const rules = parseRuleEntries(name, text).map(({ value, location }) =>
    checkConsistent(validate(RuleSchema, value, location), location),
  );
  return { name, rules };
}
