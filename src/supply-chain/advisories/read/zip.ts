/** Unpacks a zip archive in memory, one entry at a time and within our limits. Nothing is written to disk. */
import { inflateRawSync } from "node:zlib";
import type { Entry } from "yauzl";
import { SecopsError } from "../../../base/mod.ts";
import { ADVISORY_LIMITS as LIMITS } from "../limits.ts";
import type { ByteSource } from "./byte-source.ts";
import { tooLarge } from "./item.ts";
import { openZipDirectory } from "./zip-directory.ts";

export interface ZipEntry {
  name: string;
  /** Throws a `SecopsError` if this entry cannot be read. The other entries may still be readable. */
  read(): Promise<Buffer>;
}

const [STORED, DEFLATED] = [0, 8];
/** Deflate expands at most 1,032 times, so an entry this small cannot exceed the size limit. */
const SMALL_ENTRY_BYTES = LIMITS.entryBytes / 1032;

export async function* zipEntries(source: ByteSource): AsyncGenerator<ZipEntry> {
  if (source.size > LIMITS.archiveBytes) throw tooLarge("the archive", LIMITS.archiveBytes);
  const directory = await openZipDirectory(source);
  let budget = LIMITS.documentBytes + source.size * LIMITS.archiveGrowth;

  async function read(header: Entry | SecopsError): Promise<Buffer> {
    if (header instanceof SecopsError) throw header;
    const { compressedSize, uncompressedSize, compressionMethod, crc32 } = header;
    // The declared size is charged first, so that an entry which fails also counts. Any excess is charged afterwards.
    const declared = Math.min(Math.max(uncompressedSize, compressedSize), LIMITS.entryBytes);
    budget -= declared;
    checkSupported(header);
    const compressed = await directory.readCompressed(header);
    const content = compressionMethod === STORED ? compressed : inflate(compressed, uncompressedSize);
    budget -= Math.max(0, content.length - declared);
    if (content.length === uncompressedSize && Bun.hash.crc32(content) === crc32) return content;
    throw new SecopsError("it is damaged: its size or checksum is not what the archive says");
  }

  for await (const { name, header } of directory.entries) {
    yield { name, read: () => read(header) };
    if (budget < 0) throw new SecopsError(`the archive grows more than ${LIMITS.archiveGrowth} times when unpacked`);
  }
}

function checkSupported(header: Entry): void {
  const { compressionMethod, compressedSize, uncompressedSize } = header;
  if (header.isEncrypted()) throw new SecopsError("it is encrypted");
  if (compressionMethod !== STORED && compressionMethod !== DEFLATED) {
    throw new SecopsError(`its compression method (${compressionMethod}) is not deflate`);
  }
  if (Math.max(uncompressedSize, compressedSize) > LIMITS.entryBytes) throw tooLarge("it", LIMITS.entryBytes);
}

/** yauzl can do this too, but it sets up a stream for each entry, which takes ten times as long for small ones. */
function inflate(compressed: Buffer, size: number): Buffer {
  try {
    // Bun's own function is much faster than zlib's on small entries, but it cannot be given a limit.
    if (compressed.length > SMALL_ENTRY_BYTES)
      return inflateRawSync(compressed, { maxOutputLength: Math.max(size, 1) });
    const { buffer, byteOffset, length } = Bun.inflateSync(compressed as Buffer<ArrayBuffer>);
    return Buffer.from(buffer, byteOffset, length);
  } catch (cause) {
    throw new SecopsError("it is damaged, or larger than the archive says", { cause });
  }
}
