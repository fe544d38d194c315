import { closeSync, openSync, readSync } from "node:fs";

/** Each chunk is valid only until the next is read. */
export function* readChunks(path: string, chunkBytes = 256 * 1024): Generator<Uint8Array> {
  const file = openSync(path, "r");
  const buffer = new Uint8Array(chunkBytes);
  try {
    for (let size = readSync(file, buffer); size > 0; size = readSync(file, buffer)) {
      yield buffer.subarray(0, size);
    }
  } finally {
    closeSync(file);
  }
}
