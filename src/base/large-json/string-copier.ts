import { CUT_MARK, parseJson } from "../mod.ts";
import type { Output } from "./output.ts";

const [QUOTE, BACKSLASH] = [0x22, 0x5c];
const STEP_BYTES = 512 * 1024;
/** The least that is worth cutting out. It leaves room for moving each cut to a safe place. */
const MIN_CUT_BYTES = 512;
const OVERLAP_BYTES = 240;
const BINARY_END_BYTES = 512;
const BINARY_START_BYTES = 256;
const BINARY_START = /^(?:data:(?!text\/)[\w.+/-]+;base64,)?[\w+/=\\-]+$/;
const IS_BASE64 = Uint8Array.from({ length: 256 }, (_, byte) => Number(/[\w+/=\\-]/.test(String.fromCharCode(byte))));

/** Returns a short passage of a text that must not be lost, if there is one. */
export type FindPassage = (text: string) => string | undefined;

/** Copies the content of one JSON string after another. Of a long one, it keeps the two ends, and one passage between them. */
export class StringCopier {
  /** Where the string's content begins in the output. */
  start = 0;
  readonly #output: Output;
  #endBytes = 0;
  /** Where the kept start ends, once something after it has been removed. */
  #gap: number | undefined;
  #isEscaped = false;
  #isBinary = false;
  /** Where the bytes begin that have not been checked to be base64. */
  #unchecked = 0;
  #passage: string | undefined;
  readonly #findPassage: FindPassage | undefined;

  constructor(output: Output, findPassage?: FindPassage) {
    this.#findPassage = findPassage;
    this.#output = output;
  }

  /** `endBytes` is how much to keep of each end. `mayBeBinary` says that this is a place for an image. */
  begin(endBytes: number, mayBeBinary: boolean): void {
    this.start = this.#output.length;
    this.#endBytes = endBytes;
    this.#gap = undefined;
    this.#passage = undefined;
    this.#isEscaped = false;
    this.#isBinary = mayBeBinary;
    this.#unchecked = this.start + BINARY_START_BYTES;
  }

  /** Copies some bytes, and returns where it stopped. It never passes the closing quote or a NUL. */
  copy(bytes: Uint8Array, from: number, to: number): number {
    const output = this.#output;
    const full = this.start + 2 * this.#endBytes + STEP_BYTES;
    const end = Math.min(to, from + full - output.length);
    let isEscaped = this.#isEscaped;
    let at = from;
    for (; at < end; at++) {
      const byte = bytes[at];
      if (byte === 0 || (byte === QUOTE && !isEscaped)) break;
      isEscaped = byte === BACKSLASH && !isEscaped;
    }
    this.#isEscaped = isEscaped;
    if (at - from > 64) output.append(bytes.subarray(from, at));
    else for (let index = from; index < at; index++) output.put(bytes[index] as number);
    if (output.length === full) this.#removeMiddle(false);
    return at;
  }

  /** Whether the byte at which `copy` stopped ends the string. */
  endsAt(byte: number): boolean {
    return byte === 0 || (byte === QUOTE && !this.#isEscaped);
  }

  /** Returns true if text was left out. Binary data is not text. */
  finish(): boolean {
    const output = this.#output;
    if (this.#gap === undefined && output.length - this.start < 2 * this.#endBytes + 2 * MIN_CUT_BYTES) return false;
    this.#removeMiddle(true);
    if (!this.#isBinary) return true;
    output.length = output.findCut(this.start, this.start + BINARY_END_BYTES);
    return false;
  }

  #removeMiddle(isLast: boolean): void {
    const output = this.#output;
    this.#isBinary &&= this.#holdsOnlyBase64();
    this.#gap ??= output.findCut(this.start, this.start + this.#endBytes);
    const tail = Math.max(output.length - this.#endBytes, this.#gap + MIN_CUT_BYTES);
    const end = output.findCut(this.#gap, tail);
    if (!this.#isBinary) this.#passage ??= this.#search(this.#gap, end);
    const passage = this.#passage === undefined ? "" : `${JSON.stringify(this.#passage).slice(1, -1)} ${CUT_MARK} `;
    output.replace(this.#gap, end, isLast ? ` ${CUT_MARK} ${passage}` : "");
    this.#unchecked = output.length;
  }

  /** It looks a little past both ends, for a passage that they would split. */
  #search(from: number, to: number): string | undefined {
    if (!this.#findPassage) return undefined;
    const output = this.#output;
    const start = output.findCut(this.start, Math.max(from - OVERLAP_BYTES, this.start));
    const end = output.findCut(to, Math.min(to + OVERLAP_BYTES, output.length - 1));
    const text = parseJson(`"${output.bytes.toString("utf8", start, end)}"`);
    return typeof text === "string" ? this.#findPassage(text) : undefined;
  }

  #holdsOnlyBase64(): boolean {
    const { bytes, length } = this.#output;
    if (!BINARY_START.test(bytes.toString("latin1", this.start, this.start + BINARY_START_BYTES))) return false;
    for (let at = this.#unchecked; at < length; at++) if (!IS_BASE64[bytes[at] as number]) return false;
    return true;
  }
}
