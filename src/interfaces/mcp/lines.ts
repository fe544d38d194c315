const NEWLINE = 0x0a;

/** Stands for a line that was over the limit, and was dropped as it arrived. */
export const TOO_LONG = Symbol("too long");

/** The lines of a stream, with a last one that has no line break. At most `maxBytes` of a line are held. */
export async function* splitLines(
  input: AsyncIterable<Uint8Array>,
  maxBytes: number,
): AsyncGenerator<string | typeof TOO_LONG> {
  let pieces: Uint8Array[] = [];
  let size = 0;

  function add(piece: Uint8Array): void {
    size += piece.length;
    if (size <= maxBytes) pieces.push(piece);
  }

  function finish(): string | typeof TOO_LONG {
    const line = size > maxBytes ? TOO_LONG : Buffer.concat(pieces).toString();
    [pieces, size] = [[], 0];
    return line;
  }

  for await (const chunk of input) {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      add(chunk.subarray(start, end));
      yield finish();
      start = end + 1;
    }
    add(chunk.subarray(start));
  }
  if (size > 0) yield finish();
}
