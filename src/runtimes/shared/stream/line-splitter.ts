import type { JsonShortener } from "../../../base/large-json/mod.ts";
import { LIMITS } from "../../../base/mod.ts";
import { decodeUtf8, SKIP_REASONS } from "../records/parser.ts";
import { createShortener } from "../records/shorten.ts";

const NEWLINE = 0x0a;
/** The first bytes of a character, followed by a new record or by NULs in place of the rest. */
const CUT_CHARACTER = /(?:[\xC2-\xDF]|[\xE0-\xEF][\x80-\xBF]?|[\xF0-\xF4][\x80-\xBF]{0,2})(?=\{"|\0)/g;

/** How far a stream has been consumed. */
export interface Position {
  /** In bytes. */
  offset: number;
  /** The number of newlines before the offset. */
  lines: number;
  /** True if the offset is inside a line that is too long and has already been reported. */
  discarding: boolean;
}

/** A line's text, or the reason why it could not be read. */
export type Line =
  { number: number; text: string; isCut?: boolean } | { number: number; text?: undefined; problem: string };

/**
 * Splits chunks of bytes into lines. A line of more than `wholeBytes` is shortened as it passes, and if it has several
 * records, as a file with bare CRs does, it is given in parts that have the same number.
 */
export class LineSplitter {
  readonly position: Position;
  #chunk: Buffer = Buffer.alloc(0);
  #at = 0;
  #held: Buffer[] = [];
  /** How much of the line has passed, into `#held` or into the shortener. */
  #heldBytes = 0;
  #shortener: JsonShortener | undefined;
  readonly #wholeBytes: number;

  constructor(
    start: Position = { offset: 0, lines: 0, discarding: false },
    wholeBytes: number = LIMITS.wholeRecordBytes,
  ) {
    this.#wholeBytes = wholeBytes;
    this.position = { ...start };
  }

  /** Supplies the next chunk. The caller may reuse its memory once `next` has returned undefined. */
  push(chunk: Buffer): void {
    this.#chunk = chunk;
    this.#at = 0;
  }

  /** The next whole line, or undefined when the chunk is used up. */
  next(): Line | undefined {
    const { position } = this;
    while (this.#at < this.#chunk.length) {
      const start = this.#at;
      const newline = this.#chunk.indexOf(NEWLINE, start);
      const end = newline < 0 ? this.#chunk.length : newline;
      const number = position.lines + 1;
      const wasDiscarding = position.discarding;
      const dropped = wasDiscarding || this.#heldBytes + end - start > LIMITS.recordBytes;
      const isLarge = !dropped && this.#heldBytes + end - start > this.#wholeBytes;
      const recordEnd = isLarge ? this.#shorten(start, end) : undefined;
      if (recordEnd !== undefined) {
        const part = this.#line(number, start, recordEnd);
        this.#at = recordEnd;
        position.offset += recordEnd - start;
        this.consumeRest();
        return part;
      }
      this.#at = newline < 0 ? end : end + 1;
      if (newline < 0 && !dropped) {
        if (!isLarge) this.#held.push(Buffer.from(this.#chunk.subarray(start)));
        this.#heldBytes += end - start;
        return undefined;
      }
      const line = dropped ? { number, problem: SKIP_REASONS.oversize } : this.#line(number, start, end);
      position.offset += this.#at - start;
      this.consumeRest();
      if (newline >= 0) position.lines++;
      position.discarding = newline < 0;
      if (!wasDiscarding) return line;
    }
    return undefined;
  }

  /** The text after the last newline, if there is any. The position does not move. */
  rest(): Line | undefined {
    return this.#heldBytes === 0 ? undefined : this.#line(this.position.lines + 1, 0, 0);
  }

  /** Moves the position past what follows the last newline. */
  consumeRest(): void {
    this.#shortener = undefined;
    if (this.#heldBytes === 0) return;
    this.position.offset += this.#heldBytes;
    this.#held = [];
    this.#heldBytes = 0;
  }

  /** Passes a range of the chunk to the shortener. If a record ends in it, it stops there and returns that place. */
  #shorten(start: number, end: number): number | undefined {
    const from = this.#shortener ? start : start + this.#wholeBytes - this.#heldBytes;
    this.#shortener ??= createShortener();
    for (const bytes of [...this.#held.splice(0), this.#chunk.subarray(start, from)]) this.#shortener.push(bytes);
    return this.#shortener.pushRecord(this.#chunk.subarray(0, end), from);
  }

  #line(number: number, start: number, end: number): Line {
    const shortener = this.#shortener;
    const text = shortener
      ? decodeLine(shortener.bytes)
      : this.#heldBytes === 0
        ? decodeLine(this.#chunk, start, end)
        : decodeLine(Buffer.concat([...this.#held, this.#chunk.subarray(start, end)]));
    return text === undefined ? { number, problem: SKIP_REASONS.encoding } : { number, text, isCut: shortener?.isCut };
  }
}

/** A record may be cut off inside a character. A NUL takes that character's place, so that what follows is still read. */
function decodeLine(bytes: Buffer, start = 0, end = bytes.length): string | undefined {
  return (
    decodeUtf8(bytes, start, end) ??
    decodeUtf8(Buffer.from(bytes.toString("latin1", start, end).replace(CUT_CHARACTER, "\0"), "latin1"))
  );
}
