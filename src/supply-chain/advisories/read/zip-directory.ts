/**
 * Lists a zip archive with yauzl, which reads the central directory one entry at a time. Bun's own readers (`Bun.Archive`
 * and the experimental `ZipFile` of `node:zlib`) hold every entry in memory, which is too much for an OSV export.
 *
 * yauzl gives up on three kinds of archive that other tools read, so these are handled here: one with padding after its
 * end, one whose 16-bit entry count has overflowed, and one with a single malformed entry.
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
const END = { signature: "PK\x05\x06", bytes: 22, directoryLength: 12, commentLength: 20 };
const HEADER = { signature: "PK\x01\x02", bytes: 46, nameLength: 28, extraLength: 30, commentLength: 32 };
const MAX_COMMENT_BYTES = 0xffff;
const SEE_ZIP64 = 0xffffffff;

function damaged(what: string, cause?: unknown): SecopsError {
  return new SecopsError(`the archive is damaged or cut short: ${what}`, { cause });
}

export async function openZipDirectory(source: ByteSource): Promise<ZipDirectory> {
  const { size, directoryLength } = findEndRecord(source);
  // Reads alternate between the directory and the entries' data, so each has a buffer of its own.
  const [directory, data] = [withReadAhead(source), withReadAhead(source)];
  let directoryStart = 0;
  const reader = new (class extends RandomAccessReader {
    override read(...[buffer, offset, length, position, done]: Parameters<RandomAccessReader["read"]>): void {
      const bytes = (position < directoryStart ? data : directory).read(position, length);
      bytes.copy(buffer, offset);
      done(bytes.length < length ? new Error("it ends too early") : null);
    }
  })();
  // Names are never used as paths, and sizes are checked as each entry is read, so neither need end the listing.
  const options = { autoClose: false, decodeStrings: false, validateEntrySizes: false };
  const zip = (await fromRandomAccessReaderPromise(reader, size, options).catch((cause) => {
    throw damaged(messageOf(cause), cause);
  })) as unknown as OpenZip;
  directoryStart = zip.readEntryCursor;
  return {
    entries: listEntries(zip, directory, directoryStart + directoryLength),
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

/** The archive's size without any padding, such as bsdtar adds, and its directory's length unless ZIP64 holds that. */
function findEndRecord(source: ByteSource): { size: number; directoryLength: number } {
  const from = Math.max(0, source.size - END.bytes - MAX_COMMENT_BYTES);
  const tail = source.read(from, source.size - from);
  const at = tail.length < END.bytes ? -1 : tail.lastIndexOf(END.signature, tail.length - END.bytes);
  if (at < 0) throw damaged("it has no directory");
  const length = tail.readUInt32LE(at + END.directoryLength);
  const size = from + at + END.bytes + tail.readUInt16LE(at + END.commentLength);
  return { size, directoryLength: length === SEE_ZIP64 ? 0 : length };
}

async function* listEntries(zip: OpenZip, directory: ByteSource, directoryEnd: number): AsyncGenerator<ListedEntry> {
  const { archiveEntries } = ADVISORY_LIMITS;
  const declared = zip.entryCount;
  let next: PromiseWithResolvers<Entry>;
  zip.on("entry", (header) => next.resolve(header)).on("error", (error) => next.reject(error));
  // A writer without ZIP64 lets the count overflow, and yauzl would then silently stop short of the directory's end.
  zip.entryCount = Infinity;
  for (let seen = 0; seen < declared || zip.readEntryCursor < directoryEnd; seen++) {
    if (declared > archiveEntries || seen === archiveEntries) {
      throw new SecopsError(`the archive has more than ${archiveEntries} entries`);
    }
    const start = zip.readEntryCursor;
    next = Promise.withResolvers();
    zip.readEntry();
    yield await next.promise.then(
      (header): ListedEntry => ({ name: header.fileNameRaw.toString(), header }),
      (error): ListedEntry => {
        const skipped = measureHeader(directory, start);
        if (!skipped) throw damaged(`entry ${seen + 1} of its directory is missing`, error);
        Object.assign(zip, { emittedError: false, readEntryCursor: skipped.end });
        return { name: skipped.name, header: new SecopsError(`its header cannot be read: ${messageOf(error)}`) };
      },
    );
  }
}

/** The name and end of a header that yauzl has refused, so that the listing can go on after it. */
function measureHeader(directory: ByteSource, start: number): { name: string; end: number } | undefined {
  const fixed = directory.read(start, HEADER.bytes);
  if (fixed.length < HEADER.bytes || fixed.toString("latin1", 0, 4) !== HEADER.signature) return undefined;
  const nameLength = fixed.readUInt16LE(HEADER.nameLength);
  const restLength = fixed.readUInt16LE(HEADER.extraLength) + fixed.readUInt16LE(HEADER.commentLength);
  const name = directory.read(start + HEADER.bytes, nameLength).toString();
  return { name, end: start + HEADER.bytes + nameLength + restLength };
}
