import type { ParameterExpansionPart, ParameterOperation, Word } from "unbash";
import { matchesGlob } from "../glob.ts";
import type { Scope } from "../state.ts";
import { derivedFrom, isKnown, originsOf, stripTags, tagsIn, UNKNOWN, withTaint } from "../value-taint.ts";
import { markVariablesChecked } from "./variable-checks.ts";
import { knownVariable, setVariable, unknownVariable } from "./variables.ts";

const MAX_TRIMMED = 512;

function removePattern(value: string, operator: string, pattern: string): string {
  const lengths = Array.from({ length: value.length + 1 }, (_, length) => length);
  if (operator.length === 2) lengths.reverse();
  for (const length of lengths) {
    const cut = operator[0] === "#" ? length : value.length - length;
    const [removed, kept] =
      operator[0] === "#" ? [value.slice(0, cut), value.slice(cut)] : [value.slice(cut), value.slice(0, cut)];
    if (matchesGlob(pattern, removed)) return kept;
  }
  return value;
}

function applyOperation(
  value: string,
  operation: ParameterOperation,
  text: (word: Word) => string,
): string | undefined {
  switch (operation.type) {
    case "Remove": {
      const pattern = text(operation.operand);
      return value.length + pattern.length > MAX_TRIMMED
        ? undefined
        : removePattern(value, operation.operator, pattern);
    }
    case "Replace": {
      const [pattern, replacement] = [text(operation.pattern), text(operation.replacement)];
      if (pattern === "" || value.length * replacement.length > 65536) return undefined;
      return operation.operator === "//"
        ? value.replaceAll(pattern, () => replacement)
        : value.replace(pattern, () => replacement);
    }
    case "Slice": {
      const rest = value.slice(Number(text(operation.offset)));
      return operation.length ? rest.slice(0, Number(text(operation.length))) : rest;
    }
    case "CaseModification":
      return operation.operator[0] === "^" ? value.toUpperCase() : value.toLowerCase();
    default:
      return value;
  }
}

/** The items that `${…}` expands to. `text` expands the words inside it. */
export function expandParameter(
  scope: Scope,
  part: ParameterExpansionPart,
  text: (word: Word) => string,
): readonly string[] {
  if (part.prefix === "#") return [UNKNOWN];
  const name = part.prefix === "!" ? (knownVariable(scope, part.parameter)?.[0] ?? "?") : part.parameter;
  let items = knownVariable(scope, name);
  if (items && name !== "@" && name !== "*") {
    const index = part.index ? text(part.index) : "0";
    if (/^\d+$/.test(index)) items = [items[Number(index)] ?? ""];
  }
  const { operation } = part;
  if (operation?.type === "Default") {
    const operand = text(operation.operand);
    if (operation.operator.endsWith("+")) return [operand];
    if (operation.operator.endsWith("?")) markVariablesChecked(scope);
    if (items?.[0] || operation.operator.endsWith("?")) return items ?? [unknownVariable(scope, name)];
    if (operation.operator.endsWith("=")) setVariable(scope, name, [operand]);
    // We do not know whether it is set, so the result covers both cases: the default's text, with the variable's taint.
    return [withTaint(scope.state, operand, originsOf(scope.state, unknownVariable(scope, name)))];
  }
  if (!operation) return items ?? [unknownVariable(scope, name)];
  return (items ?? [unknownVariable(scope, name)]).map((item) => {
    const bare = stripTags(item);
    const result = isKnown(item) || operation.type === "Remove" ? applyOperation(bare, operation, text) : undefined;
    return result === undefined ? derivedFrom(scope.state, item) : result + tagsIn(item);
  });
}
