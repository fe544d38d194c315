import { collectGarbageEagerly } from "../../base/memory/mod.ts";

const BATCH_SIZE = 2000;

/**
 * Holds a list compressed, and reads it back a batch at a time. An inventory reads every manifest before it takes the write
 * lock, and as objects their packages would take many times the memory.
 */
export function compressList<Item>(items: Iterable<Item>): Iterable<Item> {
  const batches: Buffer[] = [];
  const iterator = Iterator.from(items);
  for (let batch = takeBatch(iterator); batch.length > 0; batch = takeBatch(iterator)) {
    batches.push(Buffer.from(Bun.zstdCompressSync(JSON.stringify(batch), { level: 1 })));
    collectGarbageEagerly();
  }
  return { [Symbol.iterator]: readBatches.bind(null, batches) as () => Iterator<Item> };
}

function takeBatch<Item>(iterator: Iterator<Item>): Item[] {
  const batch: Item[] = [];
  while (batch.length < BATCH_SIZE) {
    const next = iterator.next();
    if (next.done) break;
    batch.push(next.value);
  }
  return batch;
}

function* readBatches(batches: readonly Buffer[]): Generator<unknown> {
  for (const bytes of batches) yield* JSON.parse(Bun.zstdDecompressSync(bytes).toString());
}
