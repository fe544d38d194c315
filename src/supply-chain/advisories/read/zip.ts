/** Reads a zip archive through its central directory, an entry at a time. A name is only ever a label. */
import { inflateRawSync } from "node:zlib";
import { SecopsError } from "../../../base/mod.ts";
import { ADVISORY_LIMITS as LIMITS } from "../limits.ts";
import { type Bytes, readingAhead } from "./byte-source.ts";
import { tooLarge } from "./item.ts";

export interface ZipEntry {
  name: string;
  /** Throws a `SecopsError` if this entry cannot be read, which says nothing about the others. */
  read(): Buffer;
}

interface Header {
  flags: number;
  method: number;
  crc: number;
  size: number;
  packed: number;
  offset: number;
}

const SIGNATURE = { local: 0x04034b50, central: 0x02014b50, end64: 0x06064b50, locator: 0x07064b50 };
const END = Buffer.from("PK\x05\x06", "latin1");
const END_BYTES = 22;
const IN_ZIP64 = 0xffffffff;
const [STORED, DEFLATED] = [0, 8];
/** Deflate grows 1,032 times at most, so this much cannot pass the limit of an entry. */
const HARMLESS_BYTES = LIMITS.entryBytes / 1032;

function damaged(what: string): SecopsError {
  return new SecopsError(`the archive is damaged or cut short: ${what}`);
}

function headerAt(bytes: Bytes, offset: number, length: number, signature: number): Buffer | undefined {
  const header = offset >= 0 && offset < bytes.size ? bytes.at(offset, length) : undefined;
  return header?.length === length && header.readUInt32LE(0) === signature ? header : undefined;
}

function directoryOf(bytes: Bytes): { count: number; start: number; length: number } {
  const from = Math.max(0, bytes.size - END_BYTES - 0xffff);
  const tail = bytes.at(from, bytes.size - from);
  const at = tail.length < END_BYTES ? -1 : tail.lastIndexOf(END, tail.length - END_BYTES);
  if (at < 0) throw damaged("it has no directory");
  const locator = headerAt(bytes, from + at - 20, 20, SIGNATURE.locator);
  if (!locator) {
    return { count: tail.readUInt16LE(at + 10), length: tail.readUInt32LE(at + 12), start: tail.readUInt32LE(at + 16) };
  }
  const end = headerAt(bytes, Number(locator.readBigUInt64LE(8)), 56, SIGNATURE.end64);
  if (!end) throw damaged("it has no ZIP64 directory");
  const wide = (offset: number): number => Number(end.readBigUInt64LE(offset));
  return { count: wide(32), length: wide(40), start: wide(48) };
}

/** The values that did not fit 32 bits stand in an extra field, in this order. */
function widen(header: Header, extra: Buffer): void {
  for (let at = 0; at + 4 <= extra.length; at += 4 + extra.readUInt16LE(at + 2)) {
    if (extra.readUInt16LE(at) !== 1) continue;
    let next = at + 4;
    for (const field of ["size", "packed", "offset"] as const) {
      if (header[field] !== IN_ZIP64 || next + 8 > extra.length) continue;
      header[field] = Number(extra.readBigUInt64LE(next));
      next += 8;
    }
  }
}

function inflate(packed: Buffer, size: number): Buffer {
  try {
    // Bun's own is much quicker on small entries, but cannot be told when to stop.
    if (packed.length > HARMLESS_BYTES) return inflateRawSync(packed, { maxOutputLength: Math.max(size, 1) });
    const { buffer, byteOffset, length } = Bun.inflateSync(packed as Buffer<ArrayBuffer>);
    return Buffer.from(buffer, byteOffset, length);
  } catch (cause) {
    throw new SecopsError("it is damaged, or larger than the archive says", { cause });
  }
}

function contentOf(bytes: Bytes, { flags, method, size, packed, offset }: Header): Buffer {
  if (flags & 1) throw new SecopsError("it is encrypted");
  if (method !== STORED && method !== DEFLATED)
    throw new SecopsError(`its compression method (${method}) is not deflate`);
  if (Math.max(size, packed) > LIMITS.entryBytes) throw tooLarge("it", LIMITS.entryBytes);
  const local = headerAt(bytes, offset, 30, SIGNATURE.local);
  if (!local) throw new SecopsError("it is not where the archive's directory says");
  const data = bytes.at(offset + 30 + local.readUInt16LE(26) + local.readUInt16LE(28), packed);
  return method === STORED ? data : inflate(data, size);
}

export function isZip(head: Buffer): boolean {
  return head.length >= 4 && (head.readUInt32LE(0) === SIGNATURE.local || head.subarray(0, 4).equals(END));
}

export function* zipEntries(bytes: Bytes): Generator<ZipEntry> {
  if (bytes.size > LIMITS.archiveBytes) throw tooLarge("the archive", LIMITS.archiveBytes);
  const { count, start, length } = directoryOf(bytes);
  const tooMany = new SecopsError(`the archive has more than ${LIMITS.archiveEntries} entries`);
  if (count > LIMITS.archiveEntries) throw tooMany;
  const [directory, data] = [readingAhead(bytes), readingAhead(bytes)];
  let allowance = LIMITS.documentBytes + bytes.size * LIMITS.archiveGrowth;
  // By length and not by count, which a writer without ZIP64 lets wrap around.
  for (let at = start, seen = 0; at < start + length || seen < count; seen++) {
    if (seen === LIMITS.archiveEntries) throw tooMany;
    const fixed = headerAt(directory, at, 46, SIGNATURE.central);
    if (!fixed) throw damaged(`entry ${seen + 1} of its directory is missing`);
    const [nameLength, extraLength] = [fixed.readUInt16LE(28), fixed.readUInt16LE(30)];
    const header: Header = {
      flags: fixed.readUInt16LE(8),
      method: fixed.readUInt16LE(10),
      crc: fixed.readUInt32LE(16),
      packed: fixed.readUInt32LE(20),
      size: fixed.readUInt32LE(24),
      offset: fixed.readUInt32LE(42),
    };
    const rest = directory.at(at + 46, nameLength + extraLength);
    widen(header, rest.subarray(nameLength));
    at += 46 + nameLength + extraLength + fixed.readUInt16LE(32);
    yield {
      name: rest.toString("utf8", 0, nameLength),
      read() {
        // Charged first, so that an entry which fails has its cost too; and then by what it really held.
        const charged = Math.min(Math.max(header.size, header.packed), LIMITS.entryBytes);
        allowance -= charged;
        const content = contentOf(data, header);
        allowance -= Math.max(0, content.length - charged);
        if (content.length === header.size && Bun.hash.crc32(content) === header.crc) return content;
        throw new SecopsError("it is damaged: its size or checksum is not what the archive says");
      },
    };
    if (allowance < 0) throw new SecopsError(`the archive grows more than ${LIMITS.archiveGrowth} times when unpacked`);
  }
}
