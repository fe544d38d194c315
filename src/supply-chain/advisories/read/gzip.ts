import { randomUUID } from "node:crypto";
import { closeSync, openSync, unlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import { collectGarbageEagerly } from "../../../base/memory/mod.ts";
import { codeOf, SecopsError } from "../../../base/mod.ts";
import { ADVISORY_LIMITS } from "../limits.ts";
import { type ByteSource, fileSource } from "./byte-source.ts";
import { tooLarge } from "./item.ts";
import { readChunks } from "./lines.ts";

const { documentBytes } = ADVISORY_LIMITS;

/** Unpacks to a temporary file that has no name, so that nothing is left behind even if the process is killed. */
export async function gunzip(source: ByteSource): Promise<ByteSource & Disposable> {
  if (source.size > documentBytes) throw tooLarge("the gzip file", documentBytes);
  const path = join(tmpdir(), `secops-${randomUUID()}`);
  const descriptor = openSync(path, "wx+", 0o600);
  let size = 0;
  try {
    unlinkSync(path);
    await pipeline(readChunks(source), createGunzip(), async (chunks: AsyncIterable<Buffer>) => {
      for await (const chunk of chunks) {
        size += chunk.length;
        if (size > documentBytes) throw tooLarge("its unpacked content", documentBytes);
        writeFileSync(descriptor, chunk);
        collectGarbageEagerly();
      }
    });
  } catch (error) {
    closeSync(descriptor);
    if (size > documentBytes) throw tooLarge("its unpacked content", documentBytes);
    throw codeOf(error).startsWith("Z_") ? new SecopsError("the gzip file is damaged or cut short") : error;
  }
  return { ...fileSource(descriptor, size), [Symbol.dispose]: () => closeSync(descriptor) };
}
