import { readdirSync } from "node:fs";
import { join } from "node:path";
import { codeOf, messageOf, SecopsError } from "../../base/mod.ts";
import { rejectDuplicateKeys } from "./duplicate-keys.ts";
import { parseUserRule } from "./normalise-rule.ts";
import { readPolicyFile } from "./read-policy-file.ts";
import { parseRuleEntries, type RuleFile } from "./rule-file.ts";
import { findRuleWarnings } from "./rule-warnings.ts";
import { childLocation, type FileLocation, findLine, loadError } from "./validate-yaml.ts";

const MAX_FILES = 200;
const MAX_FILE_KIB = 256;
const MAX_RULES = 1000;
/** Editors keep their locks and copies under names that start with a dot. */
const RULE_FILE = /^[^.].*\.ya?ml$/i;

export interface UserRuleFile extends RuleFile {
  /** Likely mistakes that do not stop the file from loading, each starting with `FILE:LINE: `. */
  warnings: string[];
}

/** Reads the user's rule files. An invalid rule is an error, since a rule that is skipped protects nothing. */
export function readRuleFiles(paths: readonly string[]): UserRuleFile[] {
  const locations = new Map<string, FileLocation>();
  return paths.map((name) => {
    const text = readPolicyFile(name, MAX_FILE_KIB);
    if (text === undefined) throw new SecopsError(`Cannot load ${name}: there is no such file`);
    const entries = parseRuleEntries(name, text);
    rejectDuplicateKeys(name, text);
    const located = entries.map((entry) => {
      const rule = parseUserRule(entry);
      const location = childLocation(entry.location, "id");
      const first = locations.get(rule.id);
      if (first) throw loadError(location, `the ID ${rule.id} is already used at ${first.name}:${findLine(first)}`);
      if (locations.size === MAX_RULES) throw loadError(location, `there are more than ${MAX_RULES} rules`);
      locations.set(rule.id, location);
      return { rule, location: entry.location };
    });
    return { name, rules: located.map(({ rule }) => rule), warnings: findRuleWarnings(located) };
  });
}

function listFolder(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch (cause) {
    if (codeOf(cause) === "ENOENT") return [];
    throw new SecopsError(`Cannot load ${folder}: ${messageOf(cause)}`, { cause });
  }
}

/** The files in `<data>/rules/`, by name. */
export function readUserRules(dataDir: string): UserRuleFile[] {
  const folder = join(dataDir, "rules");
  const names = listFolder(folder).filter((name) => RULE_FILE.test(name));
  if (names.length > MAX_FILES)
    throw new SecopsError(`Cannot load ${folder}: it has more than ${MAX_FILES} rule files`);
  return readRuleFiles(names.sort().map((name) => join(folder, name)));
}
