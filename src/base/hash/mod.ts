/**
 * SHA-256 in hex, for code that runs under Bun or Node. Stored IDs and cursors are made of these, so none may change.
 * Pure code has `../content-hash.ts`.
 */
import { createHash, type Hash, hash } from "node:crypto";

/** `digits` is how many leading hex digits to keep. */
export function sha256(data: string | Uint8Array, digits = 64): string {
  return hash("sha256", data, "hex").slice(0, digits);
}

export function sha256Json(value: unknown, digits = 64): string {
  return sha256(JSON.stringify(value), digits);
}

/** For data that comes in pieces. */
export function startSha256(): Hash {
  return createHash("sha256");
}

export async function sha256Stream(chunks: AsyncIterable<Uint8Array>): Promise<string> {
  const hasher = startSha256();
  for await (const chunk of chunks) hasher.update(chunk);
  return hasher.digest("hex");
}
