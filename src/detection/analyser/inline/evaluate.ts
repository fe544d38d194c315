/**
 * Evaluates an inline program loosely, top to bottom: strings, variables and calls, with no control flow. That is
 * enough to see which files, hosts and commands it names, and how data moves between them.
 */

import { clip } from "../limits.ts";
import { fetchFrom, sendTo } from "../network.ts";
import { runSource } from "../programs/run-code.ts";
import { type Call, emitOpaque, type Language } from "../state.ts";
import { UNKNOWN } from "../value-taint.ts";
import { spend } from "../work-budget.ts";
import { finishDataCalls } from "./data-calls.ts";
import { invoke } from "./library-calls.ts";
import { ENVIRONMENT_NAME, resolveMember, resolveName } from "./names.ts";
import { type Token, tokenise } from "./tokens.ts";
import type { Script, Value } from "./value.ts";

interface Cursor {
  script: Script;
  tokens: Token[];
  index: number;
  depth: number;
}

const MAX_DEPTH = 128;
const MAX_VALUE = 65536;
const CLOSERS: Record<string, string> = { "(": ")", "[": "]", "{": "}" };
const MEMBER = /^(?:\.|->|::|\?\.)$/;
/** The tags that make a template a query. */
const QUERY_TAG = /(?:sql|Raw)$/;
/** The tag of Bun, zx and execa that makes a template a command. */
const SHELL_TAG = /(?:^|\.)\$$/;
const KEYWORD =
  /^(?:const|let|var|my|local|await|async|new|return|with|import|from|if|else|elif|for|in|of|while|def|function|try|except|not|and|or|lambda|use|do|end|then|unless)$/;
const INTERPOLATION: Partial<Record<Language, RegExp>> = {
  python: /\{([^{}]{1,200})\}/g,
  javascript: /\$\{([^{}]{1,200})\}/g,
  ruby: /#\{([^{}]{1,200})\}/g,
  perl: /(\$\w+(?:\{\w{1,80}\})?)/g,
  php: /(\$\w+)/g,
};

function clipValue({ call }: Script, text: string): string {
  return clip(call, text, MAX_VALUE, "an inline value");
}

function punctuationAt(cursor: Cursor): string {
  const token = cursor.tokens[cursor.index];
  return token?.type === "punctuation" ? token.text : "";
}

function interpolate(cursor: Cursor, text: string): string {
  const { script, depth } = cursor;
  return text.replace(
    INTERPOLATION[script.language] ?? /$^/,
    (_, code: string) =>
      evaluateExpression({ script, tokens: tokenise(script.language, code), index: 0, depth: depth + 1 }, false).text,
  );
}

function evaluateGroup(cursor: Cursor, opener: string): Value[] {
  if (cursor.depth >= MAX_DEPTH) {
    emitOpaque(cursor.script.call, "limit", "an inline program nested too deeply");
    cursor.index = cursor.tokens.length;
    return [];
  }
  const items: Value[] = [];
  cursor.depth++;
  while (cursor.index < cursor.tokens.length && !/^[)\]}]$/.test(punctuationAt(cursor))) {
    items.push(evaluateExpression(cursor, opener !== "{"));
    if (!/^[)\]}]$/.test(punctuationAt(cursor))) cursor.index++;
  }
  cursor.depth--;
  cursor.index++;
  return items.filter((item) => item.text !== "" || item.name !== undefined || item.file !== undefined || item.peer);
}

/** The arguments of a call without brackets: `system "ls"`. */
function bareArguments(cursor: Cursor): Value[] {
  const args: Value[] = [];
  cursor.depth++;
  do args.push(evaluateExpression(cursor, false));
  while (punctuationAt(cursor) === "," && ++cursor.index);
  cursor.depth--;
  return args;
}

/** Follows a value through its members, calls and subscripts. */
function evaluatePostfix(cursor: Cursor, start: Value): Value {
  const { script, tokens } = cursor;
  let value = start;
  let receiver: Value = { text: "" };
  for (;;) {
    const punctuation = punctuationAt(cursor);
    const next = tokens[cursor.index + 1];
    const concatenates = punctuation === "." && (script.language === "perl" || script.language === "php");
    const bare = value.name !== undefined && script.language !== "python" && script.language !== "javascript";
    if (MEMBER.test(punctuation) && next?.type === "name" && !concatenates) {
      cursor.index += 2;
      receiver = value;
      value = resolveMember(script, value, next.text);
      if (/^(?:each|map)$/.test(next.text)) script.callbackArgument = receiver;
      // Ruby calls a method by naming it.
      if (script.language === "ruby" && next.text === "read" && punctuationAt(cursor) !== "(" && receiver.file)
        value = invoke({ script, name: "read", receiver, args: [] });
    } else if (punctuation === "(") {
      cursor.index++;
      if (/\.(?:then|on|once|forEach|map)$/.test(value.name ?? "")) script.callbackArgument = receiver;
      else if (/^https?\.get$/.test(value.name ?? "") && next?.type === "string")
        script.callbackArgument = { text: fetchFrom(script.call, next.text, "http") };
      value = invoke({ script, name: value.name ?? "", receiver, args: evaluateGroup(cursor, punctuation) });
    } else if (punctuation === "[" || (punctuation === "{" && value.name === "$ENV")) {
      const key = next?.text ?? "";
      cursor.index++;
      const [index] = evaluateGroup(cursor, punctuation);
      value = ENVIRONMENT_NAME.test(value.name ?? "")
        ? resolveMember(script, value, index?.name ?? index?.text ?? key)
        : { ...(value.name === "Dir" && index ? index : value), items: undefined };
    } else if (
      script.language === "javascript" &&
      tokens[cursor.index]?.type === "template" &&
      QUERY_TAG.test(value.name ?? "")
    ) {
      const text = interpolate(cursor, tokens[cursor.index++]?.text ?? "");
      value = { ...invoke({ script, name: "sql", receiver, args: [{ text }] }), name: undefined };
    } else if (tokens[cursor.index]?.type === "template" && SHELL_TAG.test(value.name ?? "")) {
      const command = interpolate(cursor, tokens[cursor.index++]?.text ?? "");
      value = { text: runSource({ ...script.call, stdin: "" }, "shell", command) };
    } else if (
      bare &&
      cursor.depth < MAX_DEPTH &&
      (/^(?:string|template)$/.test(tokens[cursor.index]?.type ?? "") ||
        (/^(?:open|system|exec|print|puts|eval|echo|unlink)$/.test(value.name ?? "") &&
          tokens[cursor.index]?.type === "name"))
    ) {
      return invoke({ script, name: value.name ?? "", receiver, args: bareArguments(cursor) });
    } else {
      return value;
    }
  }
}

function evaluateOperand(cursor: Cursor, token: Token): Value | undefined {
  const { script } = cursor;
  switch (token.type) {
    case "name":
      return KEYWORD.test(token.text) ? undefined : evaluatePostfix(cursor, resolveName(script, token.text));
    case "template":
      return evaluatePostfix(cursor, { text: interpolate(cursor, token.text) });
    case "command":
      return { text: runSource({ ...script.call, stdin: "" }, "shell", interpolate(cursor, token.text)) };
    case "punctuation": {
      if (token.text === "/") return script.language === "python" ? { text: "/" } : undefined;
      if (!CLOSERS[token.text]) return undefined;
      const items = evaluateGroup(cursor, token.text);
      const single = token.text === "(" && items.length === 1 ? items[0] : undefined;
      return evaluatePostfix(
        cursor,
        single ?? {
          text: clipValue(script, items.map(({ text }) => text).join(" ")),
          items,
        },
      );
    }
    default:
      return token.type === "line" ? undefined : evaluatePostfix(cursor, { text: token.text });
  }
}

/** Whether the name just read is the `x` of `x =>`, `(x) =>`, `function (x)` or `|x|`. */
function isCallbackParameter({ script, tokens, index }: Cursor): boolean {
  const around = [-3, 0, 1].map((offset) => tokens[index + offset]?.text);
  if (script.language === "ruby") return tokens[index - 2]?.text === "|" && around[1] === "|";
  return (
    script.language === "javascript" &&
    (around[0] === "function" || around[1] === "=>" || (around[1] === ")" && around[2] === "=>"))
  );
}

/** One expression, up to a comma or the end of its statement. Operators only join their operands. */
function evaluateExpression(cursor: Cursor, inBrackets: boolean): Value {
  const { script, tokens } = cursor;
  const targets: string[] = [];
  let key: string | undefined;
  let value: Value | undefined;
  for (
    let token = tokens[cursor.index];
    token && !/^[,;)\]}]$/.test(punctuationAt(cursor));
    token = tokens[cursor.index]
  ) {
    if (token.type === "line" && !inBrackets && !/^[.+]$/.test(tokens[cursor.index + 1]?.text ?? "")) break;
    cursor.index++;
    const after = punctuationAt(cursor);
    if (script.callbackArgument && token.type === "name" && isCallbackParameter(cursor)) {
      script.variables.set(token.text, { ...script.callbackArgument, name: undefined });
    } else if (
      token.type !== "punctuation" &&
      (after === "=" || after === "+=" || ((after === ":" || after === "=>") && !value))
    ) {
      cursor.index++;
      key = token.text;
      value = after === "+=" ? script.variables.get(key) : undefined;
      if (after.endsWith("=") && !(inBrackets && script.language === "python")) targets.push(token.text);
    } else if (token.text === "for" && /^(?:in|of)$/.test(tokens[cursor.index + 1]?.text ?? "")) {
      // The loop variable gets the value of the whole collection.
      targets.push(tokens[cursor.index]?.text ?? "");
      cursor.index += 2;
      value = undefined;
    } else if (token.text === ":" && script.language === "python" && value && targets.length > 0) {
      for (const target of targets.splice(0)) script.variables.set(target, value);
      value = undefined;
    } else if (token.type === "name" && token.text === "as" && value) {
      script.variables.set(tokens[cursor.index++]?.text ?? "", value);
    } else {
      const next = evaluateOperand(cursor, token);
      if (next && value) {
        const text = clipValue(script, value.text + next.text);
        value = { ...next, text, items: undefined, file: value.file === undefined ? next.file : text };
      } else value ??= next;
    }
  }
  // `{ execSync: run } = require(…)` gives a function another name.
  if (key && value?.name && targets.length === 0 && tokens[cursor.index + 1]?.text === "=")
    script.variables.set(value.name, { text: UNKNOWN, name: key });
  if (value) for (const target of targets) script.variables.set(target, value);
  return key === undefined ? (value ?? { text: "" }) : { text: "", ...value, key };
}

/** Analyses an inline program, and returns what it would print. */
export function evaluateInline(call: Call, language: Language, source: string): string {
  const tokens = tokenise(language, source);
  const scope = { ...call.scope, depth: call.scope.depth + 1 };
  spend(scope.state, tokens.length / 16);
  const script: Script = {
    call: { ...call, scope },
    language,
    source,
    variables: new Map(),
    output: "",
    openedContent: "",
    queries: [],
    committed: 0,
  };
  const cursor: Cursor = { script, tokens, index: 0, depth: 0 };
  for (; cursor.index < tokens.length; cursor.index++) evaluateExpression(cursor, false);
  finishDataCalls(script, tokens);
  // There are too many ways to copy a file into a raw socket to follow each one. A program has few other reasons to
  // open both, so we assume that it sends what it opened.
  if (script.connectedHost && script.openedContent)
    sendTo(call, script.connectedHost, { over: "socket", body: script.openedContent });
  return script.output || UNKNOWN;
}
