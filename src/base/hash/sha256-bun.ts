/** Loading `node:crypto` brings Node's streams with it, which takes half as long as starting Bun. */
export function startSha256(): Bun.CryptoHasher {
  return new Bun.CryptoHasher("sha256");
}

export function sha256Hex(data: string | Uint8Array): string {
  return Bun.CryptoHasher.hash("sha256", data, "hex");
}
