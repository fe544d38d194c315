/**
 * Lists a zip archive with yauzl, which reads the central directory one entry at a time. Bun's own readers (`Bun.Archive`
 * and the experimental `ZipFile` of `node:zlib`) hold every entry in memory, which is too much for an OSV export.
 *
 * yauzl gives up on some archives that other tools read, so these are handled here: one with padding after its end, one
 * whose 16-bit entry count has overflowed, one with a single malformed entry, and one with a fault in a field that we do
 * not need. yauzl is shown zeros in place of such a field.
 */
import { type Entry, fromRandomAccessReaderPromise, RandomAccessReader, type ZipFile } from "yauzl";
import { messageOf, SecopsError } from "../../../base/mod.ts";
import { ADVISORY_LIMITS } from "../limits.ts";
import { type ByteSource, withReadAhead } from "./byte-source.ts";

/** `header` is an error if the directory's record of this entry is malformed. */
export interface ListedEntry {
  name: string;
  header: Entry | SecopsError;
}

export interface ZipDirectory {
  entries: AsyncIterable<ListedEntry>;
  /** An entry's bytes as they are stored. */
  readCompressed(header: Entry): Promise<Buffer>;
}

/** yauzl's types declare this offset as a boolean. */
type OpenZip = Omit<ZipFile, "readEntryCursor"> & { readEntryCursor: number };

/** The signatures, sizes and field offsets of two records, from PKWARE's APPNOTE.TXT. */
const END = { signature: "PK\x05\x06", bytes: 22, diskNumber: 4, directoryLength: 12, commentLength: 20 };
const HEADER = { signature: "PK\x01\x02", bytes: 46, nameLength: 28, extraLength: 30, commentLength: 32 };
/** From the first byte up to the one after the last. */
type Range = [from: number, to: number];

const MAX_COMMENT_BYTES = 0xffff;
const SEE_ZIP64 = 0xffffffff;

function damaged(what: string, cause?: unknown): SecopsError {
  return new SecopsError(`the archive is damaged or cut short: ${what}`, { cause });
}

export async function openZipDirectory(source: ByteSource): Promise<ZipDirectory> {
  const { start: end, directoryLength } = findEndRecord(source);
  let hidden = [END.diskNumber, END.commentLength].map((field): Range => [end + field, end + field + 2]);
  // Reads alternate between the directory and the entries' data, so each has a buffer of its own.
  const [directory, data] = [withReadAhead(source), withReadAhead(source)];
  let directoryStart = 0;
  const reader = new (class extends RandomAccessReader {
    override read(...[buffer, offset, length, position, done]: Parameters<RandomAccessReader["read"]>): void {
      const bytes = (position < directoryStart ? data : directory).read(position, length);
      bytes.copy(buffer, offset);
      const inBuffer = (at: number): number => offset + Math.min(Math.max(at - position, 0), length);
      for (const [from, to] of hidden) buffer.fill(0, inBuffer(from), inBuffer(to));
      done(bytes.length < length ? new Error("it ends too early") : null);
    }
  })();
  // Names are never used as paths, and sizes are checked as each entry is read, so neither need end the listing.
  const options = { autoClose: false, decodeStrings: false, validateEntrySizes: false };
  const zip = (await fromRandomAccessReaderPromise(reader, end + END.bytes, options).catch((cause) => {
    throw damaged(messageOf(cause), cause);
  })) as unknown as OpenZip;
  directoryStart = zip.readEntryCursor;
  return {
    entries: listEntries(zip, directory, {
      end: directoryStart + directoryLength,
      hide(range) {
        hidden = [range];
      },
    }),
    async readCompressed(header) {
      try {
        // An overstated size is no reason to refuse the entry: deflate marks its own end, and the checksum decides.
        const located = { relativeOffsetOfLocalHeader: header.relativeOffsetOfLocalHeader, compressedSize: 0 } as Entry;
        const { fileDataStart } = await zip.readLocalFileHeaderPromise(located, { minimal: true });
        return data.read(fileDataStart, header.compressedSize);
      } catch (cause) {
        throw new SecopsError("it is not where the archive's directory says", { cause });
      }
    },
  };
}

/** Where the end record starts, before any padding such as bsdtar adds, and the directory's length unless ZIP64 holds it. */
function findEndRecord(source: ByteSource): { start: number; directoryLength: number } {
  const from = Math.max(0, source.size - END.bytes - MAX_COMMENT_BYTES);
  const tail = source.read(from, source.size - from);
  const at = tail.length < END.bytes ? -1 : tail.lastIndexOf(END.signature, tail.length - END.bytes);
  if (at < 0) throw damaged("it has no directory");
  const length = tail.readUInt32LE(at + END.directoryLength);
  return { start: from + at, directoryLength: length === SEE_ZIP64 ? 0 : length };
}

async function* listEntries(
  zip: OpenZip,
  directory: ByteSource,
  { end, hide }: { end: number; hide(range: Range): void },
): AsyncGenerator<ListedEntry> {
  const { archiveEntries } = ADVISORY_LIMITS;
  const declared = zip.entryCount;
  let next: PromiseWithResolvers<Entry>;
  zip.on("entry", (header) => next.resolve(header)).on("error", (error) => next.reject(error));

  async function readEntryAt(start: number): Promise<{ name: string; header: Entry }> {
    next = Promise.withResolvers();
    Object.assign(zip, { emittedError: false, readEntryCursor: start }).readEntry();
    const header = await next.promise;
    return { name: header.fileNameRaw.toString(), header };
  }

  // A writer without ZIP64 lets the count overflow, and yauzl would then silently stop short of the directory's end.
  zip.entryCount = Infinity;
  for (let seen = 0; seen < declared || zip.readEntryCursor < end; seen++) {
    if (declared > archiveEntries || seen === archiveEntries) {
      throw new SecopsError(`the archive has more than ${archiveEntries} entries`);
    }
    const start = zip.readEntryCursor;
    yield await readEntryAt(start).catch(async (error): Promise<ListedEntry> => {
      const refused = measureHeader(directory, start);
      if (!refused) throw damaged(`entry ${seen + 1} of its directory is missing`, error);
      hide(refused.extraFields);
      const retried = await readEntryAt(start).catch(() => undefined);
      if (retried && !needsZip64(retried.header)) return retried;
      zip.readEntryCursor = refused.end;
      return { name: refused.name, header: new SecopsError(`its header cannot be read: ${messageOf(error)}`) };
    });
  }
}

/** Whether its true sizes or offset are in an extra field. */
function needsZip64({ compressedSize, uncompressedSize, relativeOffsetOfLocalHeader }: Entry): boolean {
  return [compressedSize, uncompressedSize, relativeOffsetOfLocalHeader].includes(SEE_ZIP64);
}

/** The parts of a header that yauzl has refused, so that it can be tried again, or the listing can go on after it. */
function measureHeader(
  directory: ByteSource,
  start: number,
): { name: string; extraFields: Range; end: number } | undefined {
  const fixed = directory.read(start, HEADER.bytes);
  if (fixed.length < HEADER.bytes || fixed.toString("latin1", 0, 4) !== HEADER.signature) return undefined;
  const nameLength = fixed.readUInt16LE(HEADER.nameLength);
  const name = directory.read(start + HEADER.bytes, nameLength).toString();
  const from = start + HEADER.bytes + nameLength;
  const to = from + fixed.readUInt16LE(HEADER.extraLength);
  return { name, extraFields: [from, to], end: to + fixed.readUInt16LE(HEADER.commentLength) };
}
