const BACKSLASH = 0x5c;
/** The longest escape, `\uXXXX`. */
const ESCAPE_BYTES = 6;
const MAX_WORD_BYTES = 256;
const SURROGATE_PAIR = /^\\ud[89ab]..\\ud[c-f]/i;
const WORD = /[\w+/=.-]/;

/** JSON text that is being written, and can be taken back or have a part of a string removed. */
export class Output {
  bytes = Buffer.allocUnsafe(4096);
  length = 0;

  put(byte: number): void {
    if (this.length === this.bytes.length) this.#reserve(1);
    this.bytes[this.length++] = byte;
  }

  append(bytes: Uint8Array): void {
    this.#reserve(bytes.length);
    this.bytes.set(bytes, this.length);
    this.length += bytes.length;
  }

  /** Puts `text` in the place of the bytes from `start` to `end`. */
  replace(start: number, end: number, text = ""): void {
    const next = start + Buffer.byteLength(text);
    this.#reserve(next - end);
    this.bytes.copyWithin(next, end, this.length);
    this.bytes.write(text, start);
    this.length += next - end;
  }

  /**
   * A place at or shortly before `near` where the string that begins at `start` can be cut: not inside an escape or a
   * character, and if possible not inside a word, since the redactor would miss half of a secret.
   */
  findCut(start: number, near: number): number {
    const { bytes } = this;
    let at = near;
    while (at > start && near - at < MAX_WORD_BYTES && WORD.test(String.fromCharCode(bytes[at - 1] ?? 0))) at--;
    for (let step = 0; step < 3 && (bytes[at] ?? 0) >> 6 === 0b10; step++) at--;
    const from = Math.max(at - ESCAPE_BYTES, start);
    const backslash = from + bytes.subarray(from, at).lastIndexOf(BACKSLASH);
    if (backslash < from) return at;
    const cut = this.#findEscape(start, backslash);
    const before = Math.max(cut - ESCAPE_BYTES, start);
    const splitsPair = SURROGATE_PAIR.test(bytes.toString("latin1", before, Math.min(cut + 4, this.length)));
    return splitsPair ? this.#findEscape(start, before) : cut;
  }

  /** Where the escape that a backslash belongs to begins. The first of a run of backslashes always starts one. */
  #findEscape(start: number, backslash: number): number {
    let first = backslash;
    while (first > start && this.bytes[first - 1] === BACKSLASH) first--;
    return backslash - ((backslash - first) % 2);
  }

  #reserve(count: number): void {
    if (this.length + count <= this.bytes.length) return;
    const larger = Buffer.allocUnsafe(Math.max(this.length + count, 2 * this.bytes.length));
    this.bytes.copy(larger, 0, 0, this.length);
    this.bytes = larger;
  }
}
