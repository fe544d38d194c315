/** Programs whose one effect of interest shows in their arguments alone are described by rows, not by code. */
import type { Origin } from "../../../contracts/mod.ts";
import { piece } from "../marks.ts";
import { words } from "../words.ts";
import { type Call, emit } from "../world.ts";
import { CREDENTIAL_ROWS } from "./credential-rows.ts";
import { DEFENCE_ROWS } from "./defence-rows.ts";
import { FOOTHOLD_ROWS } from "./foothold-rows.ts";
import { IMPACT_ROWS } from "./impact-rows.ts";
import type { Row } from "./row.ts";

type Table = Map<string, { row: Row; patterns: RegExp[] }[]>;

const WINDOW = 2048;

function indexRows(rows: readonly Row[]): Table {
  const table: Table = new Map();
  for (const row of rows) {
    for (const [programs, pattern] of Object.entries(row.commands)) {
      for (const program of words(programs))
        table.set(program, [...(table.get(program) ?? []), { row, patterns: [pattern].flat() }]);
    }
  }
  return table;
}

export const ROWS: Table = indexRows([...CREDENTIAL_ROWS, ...DEFENCE_ROWS, ...FOOTHOLD_ROWS, ...IMPACT_ROWS]);

/** Bounded for the patterns' sake, with repeats dropped and both ends kept so that padding hides nothing. */
function argumentLine(args: readonly string[]): string {
  const distinct = args.length > 64 ? [...new Set(args)] : args;
  const line = ` ${distinct.map((arg) => arg.slice(0, 512).replace(/\s/g, "\u00a0")).join(" ")} `;
  return line.length > 2 * WINDOW ? `${line.slice(0, WINDOW)} ${line.slice(-WINDOW)}` : line;
}

/** Emits the effects of the rows that match. Returns what the program prints, where a row says that it reads something. */
export function applyRows(call: Call): string {
  const entries = ROWS.get(call.program.replace(/^(mkfs|newfs)[._].*/, "$1"));
  if (!entries) return "";
  const line = argumentLine(call.args);
  const read: Origin[] = [];
  for (const { row, patterns } of entries) {
    const text = row.input ? line + call.stdin.slice(0, WINDOW) : line;
    if ((row.repeated && !call.scope.repeated) || !patterns.every((pattern) => pattern.test(text))) continue;
    const effect = { ...row.effect, target: row.effect.target ?? call.program, class: [...(row.effect.class ?? [])] };
    emit(call, effect);
    if (effect.kind === "read" || effect.kind === "capture")
      read.push({ class: effect.class, target: effect.target, label: effect.label });
  }
  return read.length > 0 ? piece(call.scope.world, read) : "";
}
