const MAX_ID_LENGTH = 128;

/** A 64-bit hash in base 36. Stored keys and cursors contain these, so it must not follow Bun's default algorithm. */
export function shortHash(data: string | Uint8Array): string {
  return Bun.hash.xxHash3(data).toString(36);
}

/** An ID from a record, safe to use in a key or a cursor: a very long one is replaced by its hash. */
export function parseRecordId(value: unknown): string | undefined {
  if (typeof value === "number") return String(value);
  if (typeof value !== "string" || value === "") return undefined;
  return value.length <= MAX_ID_LENGTH ? value : shortHash(value);
}

/** Whether an ID is long and varied enough to have been drawn at random, unlike `call_1` or `toolu_000000000007`. */
export function looksRandom(id: string): boolean {
  const tail = id.slice(id.lastIndexOf("_") + 1);
  return tail.length >= 20 && /\d|[a-z][A-Z]/.test(tail) && !/[.:]|(.)\1{5}/.test(tail);
}
