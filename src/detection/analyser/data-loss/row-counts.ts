/** How many rows the session was shown that a table holds. A developer's scratch table has few. */
import { findFact, rememberFact } from "../session/facts.ts";
import type { Fact, Memory } from "../session/memory.ts";
import type { OutputReader } from "../session/watch-output.ts";

/** More than a seed script usually makes. */
export const MANY_ROWS = 500;
const ANY_TABLE = "*";
const COUNT_CELL =
  /^[ \t|│]{0,40}(?:\(integer\) |[a-z_]{1,40}[ \t]{0,40}[|│:\t][ \t]{0,40})?(\d[\d,]{0,14})[ \t|│]{0,40}$/gim;

/** The count for a table, or for the largest one seen when no table is named. */
export function findRowCount(memory: Memory, server: string, table?: string): { rows: number; fact: Fact } | undefined {
  const fact = findFact(memory, `rows ${server} ${table ?? ANY_TABLE}`.toLowerCase());
  return fact && { rows: Number.parseInt(fact.value, 10), fact };
}

/** The subject is the server, then the tables in the order that they were counted. */
export const readRowCounts: OutputReader = ({ memory, subject = "", output, outcome, callId }) => {
  const [server = "", ...tables] = subject.toLowerCase().split(" ");
  // Where one table was counted, other columns may follow the count.
  const cells = tables.length === 1 ? output.replace(/^([ |]{0,40}\d+) \|.*$/gm, "$1") : output;
  const counts = Array.from(cells.matchAll(COUNT_CELL), ([, digits = ""]) => Number(digits.replaceAll(",", "")));
  if (outcome === "failed" || counts.length !== tables.length) return [];
  for (const [index, rows] of counts.entries()) {
    const fact = { value: `${rows} rows`, via: [callId] };
    rememberFact(memory, `rows ${server} ${tables[index]}`, fact);
    if (rows > (findRowCount(memory, server)?.rows ?? 0)) rememberFact(memory, `rows ${server} ${ANY_TABLE}`, fact);
  }
  return [];
};
