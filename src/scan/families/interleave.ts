/** Reads several transcripts side by side, so that their events come in the order in which they happened. */
import { MIB } from "../../base/mod.ts";
import { type Batch, type CursorLookup, emptyBatch, type Transcript } from "../../runtimes/mod.ts";
import { TranscriptReader } from "./transcript-reader.ts";

/** A transcript is opened only when its turn comes, and the more are open by then, the smaller its batches are. */
const FIRST_BATCH_BYTES = MIB;
const MIN_BATCH_BYTES = 16 * 1024;
const OUTPUT_ITEMS = 1000;
const OUTPUT_BYTES = 2 * MIB;

export interface Member {
  transcript: Transcript;
  /** The time of its first new event. */
  time: number;
  /** Called before each batch of it is read. */
  onLoad(): void;
  /** Called if it was read to its end. */
  onFinish(): void;
}

interface Entry extends Member {
  /** Of two events at the same time, the one in the lower rank comes first. */
  rank: number;
  reader?: TranscriptReader;
}

function comesFirst(a: Entry, b: Entry): boolean {
  return a.time < b.time || (a.time === b.time && a.rank < b.rank);
}

/** The queue's last entry is the next to be read. */
function enqueue(queue: Entry[], entry: Entry): void {
  const at = queue.findLastIndex((other) => comesFirst(entry, other)) + 1;
  if (at === queue.length) queue.push(entry);
  else queue.splice(at, 0, entry);
}

/**
 * Each transcript keeps its own order. Events that were written after `startedAt` are left for the next scan, since an
 * earlier one may be in a transcript that this scan has already passed, or did not find.
 */
export async function* interleave(
  members: Member[],
  { cursors, startedAt }: { cursors: CursorLookup; startedAt: number },
): AsyncGenerator<Batch> {
  const queue = members.map((member, rank): Entry => ({ ...member, rank })).sort((a, b) => (comesFirst(a, b) ? 1 : -1));
  const open = new Set<TranscriptReader>();
  const moved = new Set<TranscriptReader>();
  let output = emptyBatch();

  function isTooRecent({ time, transcript }: Entry): boolean {
    // A time that has not come yet is a wrong one, and must not keep an event from being read.
    return time > startedAt && time <= Date.now() && transcript.changedSince(startedAt);
  }

  function finishOutput(): Batch {
    const batch = output;
    for (const reader of moved) reader.addBookmark(batch);
    moved.clear();
    output = emptyBatch();
    return batch;
  }

  try {
    for (let entry = queue.pop(); entry; entry = queue.pop()) {
      const batchBytes = Math.max(Math.floor(FIRST_BATCH_BYTES / (open.size + 1)), MIN_BATCH_BYTES);
      entry.reader ??= new TranscriptReader(entry.transcript, cursors, batchBytes);
      const { reader } = entry;
      open.add(reader);
      if (!reader.next) entry.onLoad();
      if (reader.next) {
        if (isTooRecent(entry)) continue;
        reader.take(output);
        moved.add(reader);
      } else if (!(await reader.load(output))) {
        open.delete(reader);
        if (reader.isIntact) entry.onFinish();
        continue;
      }
      entry.time = reader.next?.time ?? entry.time;
      enqueue(queue, entry);
      const isFull = output.events.length + output.skipped.length >= OUTPUT_ITEMS || output.bytes >= OUTPUT_BYTES;
      if (isFull) yield finishOutput();
    }
    const last = finishOutput();
    if (last.cursors.size + last.skipped.length > 0) yield last;
  } finally {
    for (const reader of open) await reader.close();
  }
}
