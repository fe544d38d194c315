import { createHash, type Hash, hash } from "node:crypto";

/** For data that comes in pieces. */
export function startSha256(): Hash {
  return createHash("sha256");
}

export function sha256Hex(data: string | Uint8Array): string {
  return hash("sha256", data, "hex");
}
