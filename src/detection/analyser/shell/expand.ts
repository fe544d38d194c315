/** Turns a word into the text that a program would receive. */
import { forEachChild, type ParsedScript, parse, type SyntaxNode, type Word, type WordPart } from "unbash";
import { LIMITS } from "../../../base/mod.ts";
import { expandTilde } from "../paths/resolve.ts";
import { emitOpaque, type Scope } from "../state.ts";
import { stripTags, tagsIn, UNKNOWN } from "../value-taint.ts";
import { spend } from "../work-budget.ts";
import { braceAlternatives } from "./braces.ts";
import { expandParameter } from "./parameters.ts";
import { knownVariable, unknownVariable } from "./variables.ts";

/** What expanding a word needs: the shell, and a way to run the command substitutions in the word. */
export interface ExpansionContext {
  scope: Scope;
  /** What commands inside the words would read. */
  stdin: string;
  substitute(scope: Scope, script: ParsedScript, stdin: string): string;
}

/** Separates the fields that one word expands to. No real argument can contain it. */
const FIELD_BREAK = "\0";
const TILDE = 0x7e;

function splitFields(scope: Scope, text: string): string {
  const separator = scope.variables.get("IFS")?.[0]?.trim()[0];
  return (separator ? text.replaceAll(separator, FIELD_BREAK) : text).replace(/[ \t\n]+/g, FIELD_BREAK);
}

function runSubstitution(context: ExpansionContext, script: ParsedScript | undefined): string {
  const output = script ? context.substitute(context.scope, script, context.stdin) : UNKNOWN;
  return stripTags(output).trimEnd() + tagsIn(output);
}

/** Gives `<(…)` and `>(…)` a file name, as the shell does. */
function processPath(context: ExpansionContext, part: Extract<WordPart, { type: "ProcessSubstitution" }>): string {
  const { scope } = context;
  const number = 64 + scope.descriptors.size + scope.state.files.size;
  const { script } = part;
  if (part.operator === "<") {
    scope.state.files.set(`/dev/fd/${number}`, {
      text: script ? context.substitute(scope, script, context.stdin) : UNKNOWN,
    });
  } else if (script) {
    scope.descriptors.set(number, { to: "process", run: (stdin) => context.substitute(scope, script, stdin) });
  }
  return `/dev/fd/${number}`;
}

/** Runs the substitutions inside a node that is otherwise of no interest, such as a test or arithmetic. */
export function expandWithin(context: ExpansionContext, node: SyntaxNode): void {
  forEachChild(node, (child) => {
    if (child.type === "Script") context.substitute(context.scope, child, context.stdin);
    else expandWithin(context, child);
  });
}

function expandPart(context: ExpansionContext, part: WordPart, quoted: boolean): string {
  const { scope } = context;
  const fields = (items: readonly string[], apart: boolean): string => {
    spend(scope.state, items.reduce((sum, item) => sum + item.length + 16, 0) / 1024);
    return quoted ? items.join(apart ? FIELD_BREAK : " ") : splitFields(scope, items.join(" "));
  };
  switch (part.type) {
    case "DoubleQuoted":
    case "LocaleString":
      return part.parts.map((inner) => expandPart(context, inner, true)).join("");
    case "SimpleExpansion": {
      const name = part.text.slice(1);
      const items = knownVariable(scope, name) ?? [unknownVariable(scope, name)];
      return fields(name === "@" || name === "*" ? items : items.slice(0, 1), name === "@");
    }
    case "ParameterExpansion":
      spend(scope.state, part.text.length / 8);
      return fields(
        expandParameter(scope, part, (word) => expandText(context, word)),
        part.text.includes("@"),
      );
    case "CommandExpansion":
      spend(scope.state, part.text.length / 64);
      return fields([runSubstitution(context, part.script)], false);
    case "ProcessSubstitution":
      return processPath(context, part);
    case "ArithmeticExpansion":
      expandWithin(context, part);
      return UNKNOWN;
    case "ExtendedGlob":
    case "BraceExpansion":
      return part.text;
    default:
      return part.value.includes(FIELD_BREAK) ? part.value.replaceAll(FIELD_BREAK, "") : part.value;
  }
}

/** The text of several parts, unsplit: a here-document. */
export function expandParts(context: ExpansionContext, parts: readonly WordPart[]): string {
  return parts
    .map((part) => expandPart(context, part, true))
    .join("")
    .replaceAll(FIELD_BREAK, " ");
}

function withTilde(scope: Scope, word: Word, text: string): string {
  return word.text.charCodeAt(0) === TILDE ? expandTilde(scope, text) : text;
}

/** A word as one string, as in an assignment or a redirection. */
export function expandText(context: ExpansionContext, word: Word): string {
  return withTilde(context.scope, word, word.parts ? expandParts(context, word.parts) : word.value);
}

function expandBraces(context: ExpansionContext, parts: readonly WordPart[], index: number): string[] {
  const [before, after] = [parts.slice(0, index), parts.slice(index + 1)].map((side) =>
    side.map(({ text }) => text).join(""),
  );
  const deeper = { ...context, scope: { ...context.scope, depth: context.scope.depth + 1 } };
  if (deeper.scope.depth > LIMITS.nesting) {
    emitOpaque({ scope: context.scope, program: "" }, "limit", `more than ${LIMITS.nesting} levels of nesting`);
    return [UNKNOWN];
  }
  return braceAlternatives(
    (parts[index] as WordPart).text,
    /[a-z]/i.test(`${before}${after}`.replace(/\{[^{}]*\}/g, "")),
  ).flatMap((alternative) => {
    const source = `: ${before}${alternative}${after}`;
    spend(context.scope.state, 1 + source.length / 64);
    const command = parse(source).commands[0]?.command;
    return command?.type === "Command"
      ? command.args.flatMap((word) => (word.type === "Word" ? expandFields(deeper, word) : []))
      : [];
  });
}

/** A word as the arguments that it becomes: none, one or many. Globs stay as they are. */
export function expandFields(context: ExpansionContext, word: Word): string[] {
  const { parts } = word;
  // A plain word without a backslash is its own value, so the parser need not compute that.
  if (!parts) return [withTilde(context.scope, word, word.text.includes("\\") ? word.value : word.text)];
  const brace = parts.findIndex((part) => part.type === "BraceExpansion");
  if (brace >= 0) return expandBraces(context, parts, brace);
  const text = withTilde(context.scope, word, parts.map((part) => expandPart(context, part, false)).join(""));
  if (!text.includes(FIELD_BREAK)) return text === "" && !/["']/.test(word.text) ? [] : [text];
  // Every field keeps the taint of the text that it was split from.
  const tags = tagsIn(text).slice(0, 8);
  return stripTags(text)
    .split(FIELD_BREAK)
    .filter(Boolean)
    .map((field) => field + tags);
}
