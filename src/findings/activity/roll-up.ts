/** Totals calls by host, file, tool or package. */
import { formatTime } from "../../base/mod.ts";
import type { Rollup, RollupItem } from "../../contracts/mod.ts";
import { type Block, columnName, decodeEntries, eachBlock, free, readColumn, readDictionary } from "./blocks/mod.ts";
import type { ActivityFilter } from "./filter.ts";
import { NameTotals, TOTAL } from "./name-totals.ts";
import { createSelector, type Selection, type Snapshot } from "./select.ts";

/** The most calls first, then the most recent. */
export type RollupSortKey = [calls: number, lastSeen: number, hash: number];

export interface RollupRequest {
  rollup: Rollup;
  /** A name is new if no call has it before this time. */
  newSince: number;
  onlyNew?: boolean;
  after?: RollupSortKey;
  limit: number;
}

export interface RollupResult {
  rows: { item: RollupItem; key: RollupSortKey }[];
  total: number;
  totalNew: number;
}

const SIEVE_SIZE = 2 ** 18;

/** Pairs of a name's offset and a session that it was seen in. A pair may repeat. */
type Sightings = Uint32Array;

/** Also marks a name as old if this block has it before the time. */
function addBlock(
  totals: NameTotals,
  block: Block,
  at: number,
  request: RollupRequest,
  selection: Selection,
): Sightings {
  const { rollup, newSince } = request;
  const firsts = readColumn(block, "firsts", rollup);
  const [calls, entries] = [readColumn(block, "calls", rollup), readColumn(block, "entries", rollup)];
  const [hashes, sessions] = [readColumn(block, "hashes", rollup), readColumn(block, "sessions")];
  const [{ calls: selected, times }, matched] = [selection, selection.pairs[rollup]];
  const offsets = new Int32Array(hashes.length).fill(-1);
  const sightings = new Uint32Array(2 * calls.length);
  const { values } = totals;
  let used = 0;
  totals.prefetch(hashes);
  for (let pair = 0; pair < calls.length; pair++) {
    const call = calls[pair] as number;
    if (!selected[call] || (matched && !matched[pair])) continue;
    const entry = entries[pair] as number;
    if (offsets[entry] === -1) offsets[entry] = totals.add(hashes[entry] as number, at, entry);
    const offset = offsets[entry] as number;
    if ((firsts[entry] as number) < newSince) values[offset + TOTAL.isOld] = 1;
    const time = times[call] as number;
    const session = sessions[call] as number;
    (values[offset + TOTAL.calls] as number)++;
    if (time < (values[offset + TOTAL.first] as number)) values[offset + TOTAL.first] = time;
    if (time > (values[offset + TOTAL.last] as number)) values[offset + TOTAL.last] = time;
    if (values[offset + TOTAL.lastSession] === session || session === 0) continue;
    values[offset + TOTAL.lastSession] = session;
    sightings[used++] = offset;
    sightings[used++] = session;
  }
  free(offsets);
  return new Uint32Array(sightings.buffer.transfer(used * sightings.BYTES_PER_ELEMENT));
}

/** Marks the other names that any call has before the time, whatever the filter. Returns how many stay new. */
function markOld(totals: NameTotals, blocks: Block[], { rollup, newSince }: RollupRequest): number {
  const { values } = totals;
  // Most names are marked by now. This fits the processor's cache, and spares looking them up in the totals.
  const mayBeNew = new Uint8Array(SIEVE_SIZE);
  let count = 0;
  for (let number = 0; number < totals.size; number++) {
    const offset = totals.offsetOf(number);
    if (values[offset + TOTAL.isOld]) continue;
    mayBeNew[(values[offset + TOTAL.hash] as number) & (SIEVE_SIZE - 1)] = 1;
    count++;
  }
  for (const block of eachBlock(blocks)) {
    if (count === 0) break;
    if (block.firstTime >= newSince) continue;
    const [hashes, firsts] = [readColumn(block, "hashes", rollup), readColumn(block, "firsts", rollup)];
    for (let entry = 0; entry < hashes.length; entry++) {
      const hash = hashes[entry] as number;
      if (!mayBeNew[hash & (SIEVE_SIZE - 1)] || (firsts[entry] as number) >= newSince) continue;
      const offset = totals.find(hash);
      if (offset < 0 || values[offset + TOTAL.isOld]) continue;
      values[offset + TOTAL.isOld] = 1;
      count--;
    }
  }
  return count;
}

/** The offsets of the names on the page, in order. Only those that may still be among them are ever sorted. */
function choosePage(totals: NameTotals, { after = [Infinity, 0, 0], limit, onlyNew }: RollupRequest): number[] {
  const { values } = totals;
  const compareTo = (offset: number, calls: number, last: number, hash: number): number =>
    calls - (values[offset + TOTAL.calls] as number) ||
    last - (values[offset + TOTAL.last] as number) ||
    hash - (values[offset + TOTAL.hash] as number);
  const compare = (a: number, b: number): number =>
    compareTo(a, values[b + TOTAL.calls] as number, values[b + TOTAL.last] as number, values[b + TOTAL.hash] as number);
  let chosen: number[] = [];
  let worst: number | undefined;
  for (let number = 0; number < totals.size; number++) {
    const offset = totals.offsetOf(number);
    if (onlyNew && values[offset + TOTAL.isOld]) continue;
    if (compareTo(offset, after[0], after[1], after[2]) <= 0 || (worst !== undefined && compare(offset, worst) > 0))
      continue;
    if (chosen.push(offset) < 2 * limit) continue;
    chosen = chosen.sort(compare).slice(0, limit);
    worst = chosen.at(-1);
  }
  return chosen.sort(compare).slice(0, limit);
}

/** In how many sessions each name of the page was seen. */
function countSessions(totals: NameTotals, page: number[], sightings: Sightings[]): Uint32Array {
  const places = new Int32Array(totals.size).fill(-1);
  for (const [place, offset] of page.entries()) places[totals.numberOf(offset)] = place;
  const sessions = page.map((): number[] => []);
  let lastRow = 0;
  for (const pairs of sightings) {
    for (let at = 0; at < pairs.length; at += 2) {
      const place = places[totals.numberOf(pairs[at] as number)] as number;
      if (place < 0) continue;
      sessions[place]?.push(pairs[at + 1] as number);
      lastRow = Math.max(lastRow, pairs[at + 1] as number);
    }
  }
  const [counts, countedFor] = [new Uint32Array(page.length), new Int32Array(lastRow + 1).fill(-1)];
  for (const [place, rows] of sessions.entries()) {
    for (const row of rows) {
      if (countedFor[row] !== place) (counts[place] as number)++;
      countedFor[row] = place;
    }
  }
  return counts;
}

/** By their offsets. */
function readNames({ values }: NameTotals, page: number[], blocks: Block[], rollup: Rollup): Map<number, string> {
  const names = new Map<number, string>();
  for (const [at, offsets] of Map.groupBy(page, (offset) => values[offset + TOTAL.block] as number)) {
    const wanted = new Map(offsets.map((offset) => [values[offset + TOTAL.entry] as number, offset]));
    const block = blocks[at] as Block;
    const entries = decodeEntries(
      readDictionary(block, rollup),
      [...wanted.keys()].sort((a, b) => a - b),
    );
    block.release();
    for (const [entry, offset] of wanted) names.set(offset, entries[entry] as string);
  }
  return names;
}

function splitPackage(name: string): Pick<RollupItem, "name" | "ecosystem"> {
  const colon = name.indexOf(":");
  return { name: name.slice(colon + 1), ecosystem: name.slice(0, colon) };
}

/** A filter by host also narrows the hosts that are listed, and one by path the files. */
export function rollUp(snapshot: Snapshot, filter: ActivityFilter, request: RollupRequest): RollupResult {
  const { rollup } = request;
  const { blocks, select } = createSelector(
    snapshot,
    filter,
    rollup === "tools" ? {} : { wantsTouches: true, having: rollup },
  );
  const hashBytes = blocks.reduce((sum, block) => sum + block.measure(columnName("hashes", rollup)), 0);
  using totals = new NameTotals(hashBytes / Float64Array.BYTES_PER_ELEMENT);
  const sightings = blocks.flatMap((block, at) => {
    const selection = select(block);
    const found = selection ? [addBlock(totals, block, at, request, selection)] : [];
    block.release();
    return found;
  });
  const totalNew = markOld(totals, [...new Set([...snapshot.blocks, ...blocks])], request);
  const page = choosePage(totals, request);
  const [names, sessions] = [readNames(totals, page, blocks, rollup), countSessions(totals, page, sightings)];
  for (const pairs of sightings) free(pairs);
  const rows = page.map((offset, place): RollupResult["rows"][number] => {
    const value = (field: keyof typeof TOTAL): number => totals.values[offset + TOTAL[field]] as number;
    const name = names.get(offset) as string;
    const item = {
      ...(rollup === "packages" ? splitPackage(name) : { name }),
      calls: value("calls"),
      sessions: sessions[place] as number,
      first_seen: formatTime(value("first")),
      last_seen: formatTime(value("last")),
      new: !value("isOld"),
    };
    return { item, key: [value("calls"), value("last"), value("hash")] };
  });
  return { rows, total: request.onlyNew ? totalNew : totals.size, totalNew };
}
