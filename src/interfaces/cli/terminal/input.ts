import { readSync } from "node:fs";
import { codeOf } from "../../../base/mod.ts";

const CHUNK_BYTES = 64 * 1024;

/** Blocking reads of standard input, which start sooner than a stream does. It waits for a slow writer. */
export function* readInput(): Generator<Uint8Array> {
  const buffer = new Uint8Array(CHUNK_BYTES);
  for (let length = -1; length !== 0; ) {
    try {
      length = readSync(0, buffer);
      yield buffer.slice(0, length);
    } catch (error) {
      if (codeOf(error) !== "EAGAIN") throw error;
      Bun.sleepSync(1);
    }
  }
}
