import { type Fields, isFields, LIMITS } from "../../base/mod.ts";
import { peek, readLiteral, readString, type Scanner } from "../shared/records/literal.ts";

const TOKEN =
  /["'`]|\/[/*]|\btools\s*(?:\.\s*(?<member>\w+)|\[\s*["'](?<quoted>\w+)["']\s*\])\s*\(|\b(?:const|let|var)\s+(?<constant>[\w$]+)\s*=/g;

export interface ScriptCall {
  tool: string;
  args: Fields;
}

/** Finds a script's `tools.NAME(…)` calls whose arguments are literals, either in place or in a constant. */
export function findLiteralCalls(script: string): ScriptCall[] {
  const calls: ScriptCall[] = [];
  const constants = new Map<string, unknown>();
  const scanner: Scanner = { text: script, at: 0, constants };
  // Values are read ahead and then scanned again, as they may contain calls. The budget stops deep nesting from making
  // that take quadratic time.
  let budget = script.length * LIMITS.nesting;

  function lookAhead(): unknown {
    if (budget < 0) throw new RangeError("Cannot read the script: its calls are nested too deeply");
    const ahead = { ...scanner };
    const value = readLiteral(ahead);
    budget -= ahead.at - scanner.at;
    return value;
  }

  for (let found = nextToken(scanner); found !== null; found = nextToken(scanner)) {
    const { member, quoted, constant } = found.groups ?? {};
    const tool = member ?? quoted;
    if (tool === undefined && constant === undefined) {
      scanner.at = found.index;
      if (found[0].startsWith("/")) peek(scanner);
      else readString(scanner);
    } else if (constant !== undefined) {
      constants.set(constant, lookAhead());
    } else if (tool !== undefined) {
      const value = peek(scanner) === ")" ? {} : lookAhead();
      const args = typeof value === "string" ? { input: value } : value;
      if (isFields(args) && (tool !== "exec_command" || "cmd" in args)) calls.push({ tool, args });
    }
  }
  return calls;
}

function nextToken(scanner: Scanner): RegExpExecArray | null {
  TOKEN.lastIndex = scanner.at;
  const found = TOKEN.exec(scanner.text);
  if (found !== null) scanner.at = TOKEN.lastIndex;
  return found;
}
