import { LIMITS } from "../../base/mod.ts";
import { type Fields, isFields } from "../shared/records/json.ts";
import { peek, readLiteral, readString, type Scanner } from "../shared/records/literal.ts";

const TOKEN =
  /["'`]|\/[/*]|\btools\s*(?:\.\s*(?<member>\w+)|\[\s*["'](?<quoted>\w+)["']\s*\])\s*\(|\b(?:const|let|var)\s+(?<constant>[\w$]+)\s*=/g;

export interface ScriptCall {
  tool: string;
  args: Fields;
}

/** The `tools.NAME(…)` calls of a script whose arguments are written out, in place or in a constant. */
export function findLiteralCalls(script: string): ScriptCall[] {
  const calls: ScriptCall[] = [];
  const constants = new Map<string, unknown>();
  const scan: Scanner = { text: script, at: 0, constants };
  // A value is looked at but not passed, since calls may lie within it. Deep nesting must not make that quadratic.
  let budget = script.length * LIMITS.nesting;

  function lookAhead(): unknown {
    if (budget < 0) throw new RangeError("Cannot read the script: its calls are nested too deeply");
    const ahead = { ...scan };
    const value = readLiteral(ahead);
    budget -= ahead.at - scan.at;
    return value;
  }

  for (let found = nextToken(scan); found !== null; found = nextToken(scan)) {
    const { member, quoted, constant } = found.groups ?? {};
    const tool = member ?? quoted;
    if (tool === undefined && constant === undefined) {
      scan.at = found.index;
      if (found[0].startsWith("/")) peek(scan);
      else readString(scan);
    } else if (constant !== undefined) {
      constants.set(constant, lookAhead());
    } else if (tool !== undefined) {
      const value = peek(scan) === ")" ? {} : lookAhead();
      const args = typeof value === "string" ? { input: value } : value;
      if (isFields(args) && (tool !== "exec_command" || "cmd" in args)) calls.push({ tool, args });
    }
  }
  return calls;
}

function nextToken(scan: Scanner): RegExpExecArray | null {
  TOKEN.lastIndex = scan.at;
  const found = TOKEN.exec(scan.text);
  if (found !== null) scan.at = TOKEN.lastIndex;
  return found;
}
