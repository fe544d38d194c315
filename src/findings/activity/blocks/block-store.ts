/**
 * Keeps the blocks in the store. The index is only a cache: a query packs whatever the stored blocks do not cover, so
 * its answer never depends on when they were last brought up to date.
 */
import { perStore, readNumber, type Store } from "../../../../db/mod.ts";
import { collectGarbageEagerly } from "../../../base/memory/mod.ts";
import { type Block, free } from "./block.ts";
import { buildBlocks } from "./build-blocks.ts";
import { readCalls } from "./calls.ts";
import { saveGuardedCalls } from "./guard.ts";

/** The triggers in the migration have this number too. */
export const SEGMENT_SEQS = 16_384;
/** A query packs this many in a few milliseconds, so the last segment is not stored again for fewer. */
const MAX_UNCOVERED_SEQS = 1024;

/** The events of a segment that its blocks do not cover. */
interface Gap {
  segment: number;
  first: number;
  last: number;
}

type BlockRow = Pick<Block, "calls" | "firstTime" | "lastTime"> & { id: number };

const statements = perStore(({ sqlite }) => ({
  covered: sqlite.prepare<{ segment: number; lastSeq: number }, []>(
    "SELECT segment, max(last_seq) AS lastSeq FROM activity_blocks GROUP BY segment",
  ),
  blocks: sqlite.prepare<BlockRow, []>(
    "SELECT id, calls, first_time AS firstTime, last_time AS lastTime FROM activity_blocks WHERE first_time IS NOT NULL",
  ),
  column: sqlite.prepare<{ data: Uint8Array }, [block: number, name: string]>(
    "SELECT data FROM activity_columns WHERE block_id = ? AND name = ?",
  ),
  length: sqlite.prepare<{ bytes: number }, [block: number, name: string]>(
    "SELECT length(data) AS bytes FROM activity_columns WHERE block_id = ? AND name = ?",
  ),
  remove: sqlite.prepare<void, [segment: number]>("DELETE FROM activity_blocks WHERE segment = ?"),
  addBlock: sqlite.prepare<void, [number, number, number, number | null, number | null]>(
    "INSERT INTO activity_blocks (segment, last_seq, calls, first_time, last_time) VALUES (?, ?, ?, ?, ?)",
  ),
  addColumn: sqlite.prepare<void, [number | bigint, string, Uint8Array]>(
    "INSERT INTO activity_columns (block_id, name, data) VALUES (?, ?, ?)",
  ),
}));

function findGaps(store: Store): Gap[] {
  const rows = statements(store).covered.all();
  const covered = new Map(rows.map(({ segment, lastSeq }) => [segment, lastSeq]));
  const [gaps, lastSeq] = [[] as Gap[], readNumber(store, "event_seq")];
  for (let segment = 0; segment * SEGMENT_SEQS <= lastSeq; segment++) {
    const first = (covered.get(segment) ?? segment * SEGMENT_SEQS - 1) + 1;
    const last = Math.min((segment + 1) * SEGMENT_SEQS - 1, lastSeq);
    if (first <= last) gaps.push({ segment, first, last });
  }
  return gaps;
}

function openBlock(store: Store, { id, ...row }: BlockRow): Block {
  const { column, length } = statements(store);
  const columns = new Map<string, Uint8Array>();
  return {
    ...row,
    read: (name) => columns.getOrInsertComputed(name, () => column.get(id, name)?.data ?? new Uint8Array()),
    measure: (name) => length.get(id, name)?.bytes ?? 0,
    release() {
      for (const data of columns.values()) free(data);
      columns.clear();
    },
  };
}

/** Every call, in blocks. Call it, and use them, inside one `store.read`. */
export function readBlocks(store: Store): Block[] {
  const rows = statements(store).blocks.all();
  return [
    ...rows.map((row) => openBlock(store, row)),
    ...findGaps(store).flatMap(({ first, last }) => [...buildBlocks(readCalls(store, first, last))]),
  ];
}

/** Blocks are packed outside the write transactions. After each of these, the blocks cover the start of the segment. */
function storeSegment(store: Store, { segment, last }: Gap): void {
  const { remove, addBlock, addColumn } = statements(store);
  let isFirst = true;
  function write(work: () => void): void {
    store.write(() => {
      if (isFirst) remove.run(segment);
      work();
    });
    isFirst = false;
  }

  for (const block of buildBlocks(readCalls(store, segment * SEGMENT_SEQS, last))) {
    write(() => {
      const id = addBlock.run(segment, block.lastSeq, block.calls, block.firstTime, block.lastTime).lastInsertRowid;
      for (const [name, data] of block.columns) if (data.length > 0) addColumn.run(id, name, data);
    });
  }
  write(() => addBlock.run(segment, last, 0, null, null));
}

/** Stores the blocks that are missing or far behind. The caller holds the scan lock. */
export async function updateActivityIndex(store: Store, pause?: () => unknown): Promise<void> {
  const isDue = ({ first, last }: Gap): boolean =>
    last - first >= MAX_UNCOVERED_SEQS || (last + 1) % SEGMENT_SEQS === 0;
  const due = findGaps(store).filter(isDue);
  for (const gap of due) {
    collectGarbageEagerly();
    storeSegment(store, gap);
    await pause?.();
  }
  if (due.length > 0) saveGuardedCalls(store);
}
