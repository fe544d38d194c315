import { LIMITS } from "../../base/mod.ts";
import { type Fields, isFields } from "../shared/records/json.ts";
import { peek, readLiteral, readString, type Scan } from "../shared/records/literal.ts";

const LANDMARK =
  /["'`]|\/[/*]|\btools\s*(?:\.\s*(?<member>\w+)|\[\s*["'](?<quoted>\w+)["']\s*\])\s*\(|\b(?:const|let|var)\s+(?<constant>[\w$]+)\s*=/g;

export interface ScriptCall {
  tool: string;
  args: Fields;
}

/** The `tools.NAME(…)` calls of a script whose arguments are written out, in place or in a constant. */
export function literalCalls(script: string): ScriptCall[] {
  const calls: ScriptCall[] = [];
  const constants = new Map<string, unknown>();
  const scan: Scan = { text: script, at: 0, constants };
  // A value is looked at but not passed, since calls may lie within it. Deep nesting must not make that quadratic.
  let allowance = script.length * LIMITS.nesting;

  function lookAhead(): unknown {
    if (allowance < 0) throw new RangeError("Cannot read the script: its calls are nested too deeply");
    const ahead = { ...scan };
    const value = readLiteral(ahead);
    allowance -= ahead.at - scan.at;
    return value;
  }

  for (let found = nextLandmark(scan); found !== null; found = nextLandmark(scan)) {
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

function nextLandmark(scan: Scan): RegExpExecArray | null {
  LANDMARK.lastIndex = scan.at;
  const found = LANDMARK.exec(scan.text);
  if (found !== null) scan.at = LANDMARK.lastIndex;
  return found;
}
