/** The one place that decides how bytes become text. `TextDecoder` does the decoding. */

export type TextEncoding = "utf-8" | "utf-16le" | "utf-16be";

/**
 * UTF-16 is recognised by its byte order mark, or else by the zero byte in its first character, since every format that
 * we read starts with an ASCII one. Anything else is UTF-8. Give `firstCharacter` where a damaged UTF-8 file may have a
 * zero byte at its start: without a mark, only that character then counts.
 *
 * This is not a library call because `TextDecoder` has to be told the encoding, and the libraries that detect one
 * either need the mark (`@exodus/bytes`, `chardet`) or need to be told that the text is UTF-16 (`iconv-lite`).
 */
export function detectEncoding([first, second]: Uint8Array, firstCharacter?: string): TextEncoding {
  const code = firstCharacter?.charCodeAt(0);
  if ((first === 0xfe && second === 0xff) || (first === 0 && second === (code ?? second))) return "utf-16be";
  if ((first === 0xff && second === 0xfe) || (second === 0 && first === (code ?? first))) return "utf-16le";
  return "utf-8";
}

/** The text, with no byte order mark and with `\n` for every line break. Unless `lossy`, an invalid byte throws. */
export function decodeText(bytes: Uint8Array, { lossy = true } = {}): string {
  return new TextDecoder(detectEncoding(bytes), { fatal: !lossy }).decode(bytes).replace(/\r\n?/g, "\n");
}

/**
 * Decodes a stream, in which a character may be split between two chunks. Line breaks are left as they are. An
 * incomplete character at the end is dropped, since the file may still be being written.
 */
export function* decodeChunks(chunks: Iterable<Uint8Array>, encoding: TextEncoding): Generator<string> {
  const decoder = new TextDecoder(encoding);
  for (const chunk of chunks) yield decoder.decode(chunk, { stream: true });
}
