/**
 * SHA-256 in hex, for code that runs under Bun or Node. Stored IDs and cursors are made of these, so none may change.
 * Pure code has `../content-hash.ts`. `imports` in package.json chooses the implementation.
 */
import { sha256Hex, startSha256 } from "#sha256";

export { startSha256 };

/** `digits` is how many leading hex digits to keep. */
export function sha256(data: string | Uint8Array, digits = 64): string {
  return sha256Hex(data).slice(0, digits);
}

export function sha256Json(value: unknown, digits = 64): string {
  return sha256(JSON.stringify(value), digits);
}

export async function sha256Stream(chunks: AsyncIterable<Uint8Array>): Promise<string> {
  const hasher = startSha256();
  for await (const chunk of chunks) hasher.update(chunk);
  return hasher.digest("hex");
}
