import { type Fields, isFields, LIMITS, listOf } from "../../base/mod.ts";
import { peek, readLiteral, readString, type Scanner } from "../shared/records/literal.ts";

const TOKEN = new RegExp(
  [
    /["'`[]|\/[/*]/,
    /\btools\s*(?:\.\s*(?<member>\w+)|\[\s*["'](?<quoted>\w+)["']\s*\])\s*\(/,
    /\b(?:const|let|var)\s+(?:(?<constant>[\w$]+)\s*=|(?<each>[\w$]+)\s+of\b)/,
    /(?<list>\]|\b\w{1,64})\s*\.(?:map|forEach)\(\s*(?:async\b\s*)?(?:\(\s*)?(?<parameter>[\w$]+)/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);
const MAX_LOOPS = 4;
const MAX_LOOP_ITEMS = 32;

interface Loop {
  variable: string;
  items: unknown[];
}

interface CallSite {
  tool: string;
  value: unknown;
  isComputed: boolean;
  /** Where its argument starts. */
  at: number;
  /** The last loop that starts before it. */
  loop?: Loop;
}

export interface ScriptCall {
  tool: string;
  args: Fields;
  /** Some of the arguments are expressions, so `args` is not all that the tool was given. */
  isComputed?: boolean;
}

/** Finds a script's `tools.NAME(…)` calls whose arguments are literals, either in place or in a constant. */
export function findLiteralCalls(script: string): ScriptCall[] {
  return findCalls(script).flatMap(({ tool, value, isComputed }) => toCall(tool, value, isComputed) ?? []);
}

/**
 * Finds the commands that a script runs for each item of a literal list, as in `["a", "b"].map((cmd) => …)` and
 * `for (const cmd of list)`. They are not among the literal calls.
 */
export function findLoopedCalls(script: string): ScriptCall[] {
  const sites = findCalls(script).filter(({ tool, value }) => tool === "exec_command" && !toCall(tool, value));
  return sites.slice(0, MAX_LOOPS).flatMap(({ tool, at, loop }) =>
    (loop?.items ?? []).slice(0, MAX_LOOP_ITEMS).flatMap((item) => {
      const scanner: Scanner = { text: script, at, constants: new Map([[loop?.variable ?? "", item]]) };
      const value = readLiteral(scanner);
      return toCall(tool, value, scanner.isComputed) ?? [];
    }),
  );
}

function toCall(tool: string, value: unknown, isComputed?: boolean): ScriptCall | undefined {
  const args = typeof value === "string" ? { input: value } : value;
  return isFields(args) && (tool !== "exec_command" || "cmd" in args) ? { tool, args, isComputed } : undefined;
}

function findCalls(script: string): CallSite[] {
  const sites: CallSite[] = [];
  const constants = new Map<string, unknown>();
  const scanner: Scanner = { text: script, at: 0, constants };
  // Values are read ahead and then scanned again, as they may contain calls. The budget stops deep nesting from making
  // that take quadratic time.
  let budget = script.length * LIMITS.nesting;
  let hasComputedConstant = false;
  let listStart = 0;
  let loop: Loop | undefined;

  function lookAhead(
    source: Pick<Scanner, "text" | "at"> = scanner,
    known = constants,
  ): { value: unknown; isComputed?: boolean } {
    if (budget < 0) throw new RangeError("Cannot read the script: its calls are nested too deeply");
    const ahead: Scanner = { text: source.text, at: source.at, constants: known };
    const value = readLiteral(ahead);
    budget -= ahead.at - source.at;
    return { value, isComputed: ahead.isComputed };
  }

  for (let found = nextToken(scanner); found !== null; found = nextToken(scanner)) {
    const { member, quoted, constant, each, list, parameter } = found.groups ?? {};
    const tool = member ?? quoted;
    if (tool !== undefined) {
      const { value, isComputed } = peek(scanner) === ")" ? { value: {}, isComputed: false } : lookAhead();
      const mayHaveChanged = hasComputedConstant && lookAhead(scanner, new Map()).isComputed === true;
      sites.push({ tool, value, at: scanner.at, loop, isComputed: isComputed || mayHaveChanged });
    } else if (constant !== undefined) {
      const { value, isComputed } = lookAhead();
      constants.set(constant, value);
      // A variable may be assigned again.
      hasComputedConstant ||= value !== undefined && (isComputed === true || !found[0].startsWith("const"));
    } else if (each !== undefined) {
      loop = { variable: each, items: listOf(lookAhead().value) };
    } else if (parameter !== undefined) {
      const text = list === "]" ? script.slice(listStart, found.index + 1) : (list ?? "");
      loop = { variable: parameter, items: listOf(lookAhead({ text, at: 0 }).value) };
    } else if (found[0] === "[") {
      listStart = found.index;
    } else {
      scanner.at = found.index;
      if (found[0].startsWith("/")) peek(scanner);
      else readString(scanner);
    }
  }
  return sites;
}

function nextToken(scanner: Scanner): RegExpExecArray | null {
  TOKEN.lastIndex = scanner.at;
  const found = TOKEN.exec(scanner.text);
  if (found !== null) scanner.at = TOKEN.lastIndex;
  return found;
}
