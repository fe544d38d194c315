/** Warnings about a user's rule file, each with its line. */
import { isFields, normaliseRuleId } from "../../base/mod.ts";
import type { Rule } from "../../contracts/mod.ts";
import { describeUnknownWord, findUnknownWords, type UnknownWord } from "./unknown-words.ts";
import { type FileLocation, findLine, tryParse } from "./validate-yaml.ts";

const TEST_KEY = /\b(?:class|carries|action)(?=["']?\s*:)/g;

export interface LocatedRule {
  rule: Rule;
  location: FileLocation;
}

/** A file, parsed with the line number added to the key of each test: `class@12`. */
interface NumberedFile {
  lines: string[];
  document: unknown;
}

/**
 * Warnings come with every scan, and `findLine` parses a file once for each of its lines, for each value.
 * Numbering the keys finds the lines of all the tests in one parse.
 */
function parseNumbered({ text, parse }: FileLocation): NumberedFile {
  const lines = text.split("\n");
  const numbered = lines.map((line, index) => line.replace(TEST_KEY, `$&@${index + 1}`));
  return { lines, document: tryParse(numbered.join("\n"), parse)?.value };
}

/** Where a path expects a list, the file may have its one item alone. */
function childAt(parent: unknown, key: string): unknown {
  if (Array.isArray(parent)) return parent[Number(key)];
  return key === "0" ? parent : isFields(parent) ? parent[key] : undefined;
}

function findWordLine(
  { lines, document }: NumberedFile,
  rule: FileLocation,
  { word, test, path }: UnknownWord,
): number {
  const condition = [...rule.path, ...path].reduce(childAt, document);
  const entries = Object.entries(isFields(condition) ? condition : {});
  const [key, value] = entries.findLast(([name]) => name.startsWith(`${test}@`)) ?? [];
  if (key === undefined) return findLine(rule);
  const keyLine = Number(key.slice(test.length + 1));
  // A list may give each of its items a line of its own.
  const valueLines = lines.slice(keyLine - 1, keyLine + [value].flat().length);
  const offset = valueLines.findIndex((line) =>
    normaliseRuleId(line)
      .split(/[^\w*?-]/)
      .includes(normaliseRuleId(word)),
  );
  return keyLine + Math.max(offset, 0);
}

/** The rules must all come from one file. */
export function findRuleWarnings(rules: readonly LocatedRule[]): string[] {
  let file: NumberedFile | undefined;
  const warnings = rules.flatMap(({ rule, location }) =>
    findUnknownWords(rule).map((unknown) => {
      file ??= parseNumbered(location);
      return `${location.name}:${findWordLine(file, location, unknown)}: ${describeUnknownWord(rule.id, unknown)}`;
    }),
  );
  return [...new Set(warnings)];
}
