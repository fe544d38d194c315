import { readdirSync } from "node:fs";
import { join } from "node:path";
import { codeOf, messageOf, SecopsError } from "../../base/mod.ts";
import { fault, inside, lineOf, type Place } from "./checked-yaml.ts";
import { lenientRule } from "./lenient-rule.ts";
import { readPolicyText } from "./policy-text.ts";
import { refuseRepeatedKeys } from "./repeated-keys.ts";
import { entriesOf, type RuleFile } from "./rule-file.ts";

const MAX_FILES = 200;
const MAX_FILE_KIB = 256;
const MAX_RULES = 1000;
/** Editors keep their locks and copies under names that start with a dot. */
const RULE_FILE = /^[^.].*\.ya?ml$/i;

/** Reads files of the user's rules. Any fault is an error, since a rule that is passed over protects nothing. */
export function readRuleFiles(paths: readonly string[]): RuleFile[] {
  const places = new Map<string, Place>();
  return paths.map((name) => {
    const text = readPolicyText(name, MAX_FILE_KIB);
    if (text === undefined) throw new SecopsError(`Cannot load ${name}: there is no such file`);
    const entries = entriesOf(name, text);
    refuseRepeatedKeys(name, text);
    const rules = entries.map((entry) => {
      const rule = lenientRule(entry);
      const place = inside(entry.place, "id");
      const first = places.get(rule.id);
      if (first) throw fault(place, `the ID ${rule.id} is already used at ${first.name}:${lineOf(first)}`);
      if (places.size === MAX_RULES) throw fault(place, `there are more than ${MAX_RULES} rules`);
      places.set(rule.id, place);
      return rule;
    });
    return { name, rules };
  });
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch (cause) {
    if (codeOf(cause) === "ENOENT") return [];
    throw new SecopsError(`Cannot load ${folder}: ${messageOf(cause)}`, { cause });
  }
}

/** The files in `<data>/rules/`, by name. */
export function userRuleFiles(dataDir: string): RuleFile[] {
  const folder = join(dataDir, "rules");
  const names = namesIn(folder).filter((name) => RULE_FILE.test(name));
  if (names.length > MAX_FILES)
    throw new SecopsError(`Cannot load ${folder}: it has more than ${MAX_FILES} rule files`);
  return readRuleFiles(names.sort().map((name) => join(folder, name)));
}
