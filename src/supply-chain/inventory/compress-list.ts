import { collectGarbageEagerly } from "../../base/memory/mod.ts";

const BATCH_SIZE = 2000;

/**
 * Holds a list compressed, and reads it back a batch at a time. An inventory reads every manifest before it takes the write
 * lock, and as objects their packages would take many times the memory.
 */
export function compressList<Item>(items: Iterable<Item>): Iterable<Item> {
  const batches: Buffer[] = [];
  for (const batch of Iterator.from(items).chunks(BATCH_SIZE)) {
    batches.push(Buffer.from(Bun.zstdCompressSync(JSON.stringify(batch), { level: 1 })));
    collectGarbageEagerly();
  }
  return { [Symbol.iterator]: readBatches.bind(null, batches) as () => Iterator<Item> };
}

function* readBatches(batches: readonly Buffer[]): Generator<unknown> {
  for (const bytes of batches) yield* JSON.parse(Bun.zstdDecompressSync(bytes).toString());
}
