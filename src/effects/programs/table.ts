/** Programs whose one effect of interest shows in their arguments alone are described by rows, not by code. */
import type { Effect, Origin } from "../../contracts/mod.ts";
import { piece } from "../marks.ts";
import { words } from "../words.ts";
import { type Call, emit } from "../world.ts";

/**
 * Tested on the arguments joined by spaces, with one before and after, so `/ -F /` is a whole argument. Spaces within
 * an argument match `\s` but not a space. A list must match in full, in any order.
 */
type Pattern = RegExp | RegExp[];

export interface Row {
  /** Without a target, the program is the target. */
  effect: Omit<Effect, "target"> & { target?: string };
  /** Patterns by program; one key may list several programs. */
  commands: Record<string, Pattern>;
  /** The patterns are also tested on the standard input, as for a database client. */
  input?: boolean;
}

export type Table = Map<string, { row: Row; patterns: RegExp[] }[]>;

/** Matches any use of a program, short of asking for its help or version. */
export const ALWAYS = /^(?! (?:--help|--version) $)/;

const WINDOW = 2048;

export function indexRows(rows: readonly Row[]): Table {
  const table: Table = new Map();
  for (const row of rows) {
    for (const [programs, pattern] of Object.entries(row.commands)) {
      for (const program of words(programs))
        table.set(program, [...(table.get(program) ?? []), { row, patterns: [pattern].flat() }]);
    }
  }
  return table;
}

/** Bounded for the patterns' sake, with repeats dropped and both ends kept so that padding hides nothing. */
function argumentLine(args: readonly string[]): string {
  const distinct = args.length > 64 ? [...new Set(args)] : args;
  const line = ` ${distinct.map((arg) => arg.slice(0, 512).replace(/\s/g, "\u00a0")).join(" ")} `;
  return line.length > 2 * WINDOW ? `${line.slice(0, WINDOW)} ${line.slice(-WINDOW)}` : line;
}

/** Emits the effects of the rows that match. Returns what the program prints, where a row says that it reads something. */
export function applyRows(table: Table, call: Call): string {
  const entries = table.get(call.program.replace(/^(mkfs|newfs)[._].*/, "$1"));
  if (!entries) return "";
  const line = argumentLine(call.args);
  const read: Origin[] = [];
  for (const { row, patterns } of entries) {
    const text = row.input ? line + call.stdin.slice(0, WINDOW) : line;
    if (!patterns.every((pattern) => pattern.test(text))) continue;
    const effect = { ...row.effect, target: row.effect.target ?? call.program, class: [...(row.effect.class ?? [])] };
    emit(call, effect);
    if (effect.kind === "read" || effect.kind === "capture")
      read.push({ class: effect.class, target: effect.target, label: effect.label });
  }
  return read.length > 0 ? piece(call.scope.world, read) : "";
}
