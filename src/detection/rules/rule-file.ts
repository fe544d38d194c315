import { type Rule, RuleSchema } from "../../contracts/mod.ts";
import { checked, fault, inside, isTable, type Place, parseYaml } from "./checked-yaml.ts";

export interface RuleFile {
  /** A built-in file's tactic, or the path of a user's file. */
  name: string;
  rules: Rule[];
}

/** One rule as it was written, not yet checked. */
export interface Entry {
  value: unknown;
  place: Place;
}

/** What the schema cannot say. */
export function inconsistencyOf({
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

export function checkConsistent(rule: Rule, place: Place): Rule {
  const found = inconsistencyOf(rule);
  if (found) throw fault(inside(place, found.field), found.problem);
  return rule;
}

function entriesIn(value: unknown, place: Place): Entry[] {
  if (value === null || value === undefined) return [];
  if (Array.isArray(value)) return value.flatMap((item, index) => entriesIn(item, inside(place, index)));
  if (isTable(value) && Object.keys(value).join() === "rules") return entriesIn(value.rules, inside(place, "rules"));
  return [{ value, place }];
}

/** The rules of a file: one, a list, a list under `rules:`, or several documents of these. */
export function entriesOf(name: string, text: string): Entry[] {
  // With one more document the parser always gives a list of them, so a path is the same in every start of the file.
  const extended = (start: string): string => `${start}\n---\n~`;
  const parse = (start: string): unknown => Bun.YAML.parse(extended(start));
  return entriesIn(parseYaml(name, extended(text)), { name, text, path: [], parse });
}

/** Reads rules that give every field. A fault is named with its file and line. */
export function parseRuleFile(name: string, text: string): RuleFile {
  const rules = entriesOf(name, text).map(({ value, place }) =>
    checkConsistent(checked(RuleSchema, value, place), place),
  );
  return { name, rules };
}
