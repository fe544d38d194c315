/** Turns a word into the text that a program would receive. */
import { forEachChild, type ParsedScript, parse, type SyntaxNode, type Word, type WordPart } from "unbash";
import { LIMITS } from "../../../base/mod.ts";
import { spend } from "../fuel.ts";
import { tracesIn, UNKNOWN, withoutTraces } from "../marks.ts";
import { expandTilde } from "../paths/resolve.ts";
import { opaque, type Scope } from "../world.ts";
import { braceAlternatives } from "./braces.ts";
import { expandParameter } from "./parameters.ts";
import { knownVariable, unknownVariable } from "./variables.ts";

/** A shell, with the means to run the scripts that its words hold. */
export interface Expansion {
  scope: Scope;
  /** What commands inside the words would read. */
  stdin: string;
  substitute(scope: Scope, script: ParsedScript, stdin: string): string;
}

/** Stands between the fields of one word. No argument can hold it. */
const BREAK = "\0";
const TILDE = 0x7e;

function split(scope: Scope, text: string): string {
  const separator = scope.variables.get("IFS")?.[0]?.trim()[0];
  return (separator ? text.replaceAll(separator, BREAK) : text).replace(/[ \t\n]+/g, BREAK);
}

function substituted(at: Expansion, script: ParsedScript | undefined): string {
  const output = script ? at.substitute(at.scope, script, at.stdin) : UNKNOWN;
  return withoutTraces(output).trimEnd() + tracesIn(output);
}

/** Gives `<(…)` and `>(…)` a file name, as the shell does. */
function processPath(at: Expansion, part: Extract<WordPart, { type: "ProcessSubstitution" }>): string {
  const { scope } = at;
  const number = 64 + scope.descriptors.size + scope.world.files.size;
  const { script } = part;
  if (part.operator === "<") {
    scope.world.files.set(`/dev/fd/${number}`, { text: script ? at.substitute(scope, script, at.stdin) : UNKNOWN });
  } else if (script) {
    scope.descriptors.set(number, { to: "process", run: (stdin) => at.substitute(scope, script, stdin) });
  }
  return `/dev/fd/${number}`;
}

/** Runs the substitutions inside something that is otherwise of no interest, such as a test or a sum. */
export function expandWithin(at: Expansion, node: SyntaxNode): void {
  forEachChild(node, (child) => {
    if (child.type === "Script") at.substitute(at.scope, child, at.stdin);
    else expandWithin(at, child);
  });
}

function expandPart(at: Expansion, part: WordPart, quoted: boolean): string {
  const { scope } = at;
  const fields = (items: readonly string[], apart: boolean): string => {
    spend(scope.world, items.reduce((sum, item) => sum + item.length + 16, 0) / 1024);
    return quoted ? items.join(apart ? BREAK : " ") : split(scope, items.join(" "));
  };
  switch (part.type) {
    case "DoubleQuoted":
    case "LocaleString":
      return part.parts.map((inner) => expandPart(at, inner, true)).join("");
    case "SimpleExpansion": {
      const name = part.text.slice(1);
      const items = knownVariable(scope, name) ?? [unknownVariable(scope, name)];
      return fields(name === "@" || name === "*" ? items : items.slice(0, 1), name === "@");
    }
    case "ParameterExpansion":
      spend(scope.world, part.text.length / 8);
      return fields(
        expandParameter(scope, part, (word) => expandText(at, word)),
        part.text.includes("@"),
      );
    case "CommandExpansion":
      spend(scope.world, part.text.length / 64);
      return fields([substituted(at, part.script)], false);
    case "ProcessSubstitution":
      return processPath(at, part);
    case "ArithmeticExpansion":
      expandWithin(at, part);
      return UNKNOWN;
    case "ExtendedGlob":
    case "BraceExpansion":
      return part.text;
    default:
      return part.value.includes(BREAK) ? part.value.replaceAll(BREAK, "") : part.value;
  }
}

/** The text of several parts, unsplit: a here-document. */
export function expandParts(at: Expansion, parts: readonly WordPart[]): string {
  return parts
    .map((part) => expandPart(at, part, true))
    .join("")
    .replaceAll(BREAK, " ");
}

function withTilde(scope: Scope, word: Word, text: string): string {
  return word.text.charCodeAt(0) === TILDE ? expandTilde(scope, text) : text;
}

/** A word as one string, as in an assignment or a redirection. */
export function expandText(at: Expansion, word: Word): string {
  return withTilde(at.scope, word, word.parts ? expandParts(at, word.parts) : word.value);
}

function expandBraces(at: Expansion, parts: readonly WordPart[], index: number): string[] {
  const [before, after] = [parts.slice(0, index), parts.slice(index + 1)].map((side) =>
    side.map(({ text }) => text).join(""),
  );
  const deeper = { ...at, scope: { ...at.scope, depth: at.scope.depth + 1 } };
  if (deeper.scope.depth > LIMITS.nesting) {
    opaque({ scope: at.scope, program: "" }, "limit", `more than ${LIMITS.nesting} levels of nesting`);
    return [UNKNOWN];
  }
  return braceAlternatives((parts[index] as WordPart).text).flatMap((alternative) => {
    const source = `: ${before}${alternative}${after}`;
    spend(at.scope.world, 1 + source.length / 64);
    const command = parse(source).commands[0]?.command;
    return command?.type === "Command"
      ? command.args.flatMap((word) => (word.type === "Word" ? expandFields(deeper, word) : []))
      : [];
  });
}

/** A word as the arguments that it becomes: none, one or many. Globs stay as they are. */
export function expandFields(at: Expansion, word: Word): string[] {
  const { parts } = word;
  // Without a backslash a plain word's text is its value, which saves working that out.
  if (!parts) return [withTilde(at.scope, word, word.text.includes("\\") ? word.value : word.text)];
  const brace = parts.findIndex((part) => part.type === "BraceExpansion");
  if (brace >= 0) return expandBraces(at, parts, brace);
  const text = withTilde(at.scope, word, parts.map((part) => expandPart(at, part, false)).join(""));
  if (!text.includes(BREAK)) return text === "" && !/["']/.test(word.text) ? [] : [text];
  // Every field keeps the history of the text that it was cut from.
  const traces = tracesIn(text).slice(0, 8);
  return withoutTraces(text)
    .split(BREAK)
    .filter(Boolean)
    .map((field) => field + traces);
}
