import { wordSet } from "../word-lists.ts";

export interface ParsedArgs {
  /** Each flag with its value, in order; the value is empty for a switch. */
  flags: [name: string, value: string][];
  operands: string[];
}

export interface ArgsOptions {
  /** The first operand ends the flags, as it does for a wrapper. */
  stopAtOperand?: boolean;
  /** `-name` is one flag, not four. */
  singleDash?: boolean;
}

/** Splits arguments as getopt does. `valueFlags` lists the flags that take a value. */
export function parseArgs(args: readonly string[], valueFlags = "", options: ArgsOptions = {}): ParsedArgs {
  const takesValue = wordSet(valueFlags);
  const parsed: ParsedArgs = { flags: [], operands: [] };
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] as string;
    const isFlag = arg.length > 1 && arg[0] === "-";
    if (arg === "--" || (!isFlag && options.stopAtOperand)) {
      parsed.operands = parsed.operands.concat(args.slice(isFlag ? index + 1 : index));
      break;
    }
    if (!isFlag) {
      parsed.operands.push(arg);
    } else if (arg[1] === "-" || options.singleDash || (arg.length > 2 && takesValue.has(arg))) {
      const equals = arg.indexOf("=");
      if (equals > 0) parsed.flags.push([arg.slice(0, equals), arg.slice(equals + 1)]);
      else parsed.flags.push([arg, takesValue.has(arg) ? (args[++index] ?? "") : ""]);
    } else {
      for (let at = 1; at < Math.min(arg.length, 64); at++) {
        const name = `-${arg[at]}`;
        const value = takesValue.has(name) ? arg.slice(at + 1) || (args[++index] ?? "") : undefined;
        parsed.flags.push([name, value ?? ""]);
        if (value !== undefined) break;
      }
    }
  }
  return parsed;
}

/** Whether a switch is on. `--privileged=false` names one only to turn it off, and the last mention wins. */
export function isSwitchedOn(args: ParsedArgs, names: string): boolean {
  const value = flagValue(args, names);
  return value !== undefined && !/^(?:false|f|0)$/i.test(value);
}

/** A long flag that is set to `false` does not count. */
export function hasFlag(args: ParsedArgs, names: string): boolean {
  const wanted = wordSet(names);
  return args.flags.some(([name, value]) => wanted.has(name) && !(value === "false" && name.startsWith("--")));
}

export function flagValues(args: ParsedArgs, names: string): string[] {
  const wanted = wordSet(names);
  return args.flags.filter(([name]) => wanted.has(name)).map(([, given]) => given);
}

/** The last value given for any of the names. */
export function flagValue(args: ParsedArgs, names: string): string | undefined {
  return flagValues(args, names).at(-1);
}
