/** Writes the zip archives that the benchmark and the tests import. */

export interface ZipInput {
  name: string;
  text: string;
  stored?: boolean;
  /** A false size to write in the headers. */
  claimed?: number;
}

type Field = [bytes: 2 | 4 | 8, value: number];

function packFields(...fields: Field[]): Buffer {
  const buffer = Buffer.alloc(fields.reduce((sum, [bytes]) => sum + bytes, 0));
  let at = 0;
  for (const [bytes, value] of fields) {
    at = bytes === 8 ? buffer.writeBigUInt64LE(BigInt(value), at) : buffer.writeUIntLE(value, at, bytes);
  }
  return buffer;
}

/** Yields the archive a piece at a time. With `zip64`, the archive and each of its entries use that extension. */
export function* zipChunks(entries: Iterable<ZipInput>, { zip64 = false } = {}): Generator<Uint8Array> {
  const directory: Buffer[] = [];
  let offset = 0;
  for (const { name, text, stored, claimed } of entries) {
    const [label, content] = [Buffer.from(name), Buffer.from(text)];
    const data = stored ? content : Bun.deflateSync(content);
    const size = claimed ?? content.length;
    const field32 = (value: number): Field => [4, zip64 ? 0xffffffff : value];
    const kind = packFields([2, 45], [2, 0], [2, stored ? 0 : 8], [4, 0x210000], [4, Bun.hash.crc32(content)]);
    const sizes = packFields([4, data.length], [4, size], [2, label.length], [2, 0]);
    const local = Buffer.concat([packFields([4, 0x04034b50]), kind, sizes, label, data]);
    const extra = zip64 ? packFields([2, 1], [2, 24], [8, size], [8, data.length], [8, offset]) : Buffer.alloc(0);
    const lengths = packFields(field32(data.length), field32(size), [2, label.length], [2, extra.length]);
    const location = packFields([2, 0], [8, 0], field32(offset));
    directory.push(Buffer.concat([packFields([4, 0x02014b50], [2, 45]), kind, lengths, location, label, extra]));
    offset += local.length;
    yield local;
  }
  yield* directory;
  const length = directory.reduce((sum, header) => sum + header.length, 0);
  const count = directory.length;
  if (zip64) {
    yield packFields(
      [4, 0x06064b50],
      [8, 44],
      [2, 45],
      [2, 45],
      [8, 0],
      [8, count],
      [8, count],
      [8, length],
      [8, offset],
    );
    yield packFields([4, 0x07064b50], [4, 0], [8, offset + length], [4, 1]);
  }
  const count16: Field = [2, zip64 ? 0xffff : count];
  yield packFields([4, 0x06054b50], [4, 0], count16, count16, [4, length], [4, zip64 ? 0xffffffff : offset], [2, 0]);
}
