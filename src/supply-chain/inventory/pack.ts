import { collectGarbage } from "../parsing/mod.ts";

/**
 * Holds a list compressed until it is needed. An inventory reads every manifest before it takes the write lock, and as
 * objects their packages would take many times the memory.
 */
export function pack<Item>(items: readonly Item[]): () => Item[] {
  const bytes = Bun.zstdCompressSync(JSON.stringify(items), { level: 1 });
  return () => {
    collectGarbage();
    return JSON.parse(Bun.zstdDecompressSync(bytes).toString());
  };
}
