const HEADER_BYTES = 32;
const COUNT_AT = 16;
const LENGTH_AT = 20;
const LC_CODE_SIGNATURE = 0x1d;

/**
 * Takes the signature's load command out of a 64-bit Mach-O file, in place. For an Intel Mac, Bun leaves in the
 * runtime's own signature, which is now invalid. Such a Mac runs unsigned programs, but may kill a badly signed one.
 */
export function unsign(binary: Buffer): void {
  const [count, length] = [binary.readUInt32LE(COUNT_AT), binary.readUInt32LE(LENGTH_AT)];
  const end = HEADER_BYTES + length;
  for (let at = HEADER_BYTES; at < end; at += binary.readUInt32LE(at + 4)) {
    if (binary.readUInt32LE(at) !== LC_CODE_SIGNATURE) continue;
    const size = binary.readUInt32LE(at + 4);
    binary.copyWithin(at, at + size, end).fill(0, end - size, end);
    binary.writeUInt32LE(count - 1, COUNT_AT);
    binary.writeUInt32LE(length - size, LENGTH_AT);
    return;
  }
}
