/** Writes tar archives. Bun.Archive is not used because it adds timestamps and cannot mark a file as executable. */

export interface Member {
  path: string;
  bytes: Uint8Array;
  mode: number;
}

const BLOCK = 512;
const NAME_BYTES = 100;
/** 2000-01-01, since GNU tar warns of a time of zero. */
const MODIFIED = 946_684_800;

/** Returns a reproducible ustar archive: the owner and the modification time are fixed. */
export function tar(members: Member[]): Buffer<ArrayBuffer> {
  const blocks = members.flatMap((member) => {
    const padding = Buffer.alloc((BLOCK - (member.bytes.length % BLOCK)) % BLOCK);
    return [header(member), member.bytes, padding];
  });
  return Buffer.concat([...blocks, Buffer.alloc(2 * BLOCK)]);
}

function header({ path, bytes, mode }: Member): Buffer {
  if (Buffer.byteLength(path) > NAME_BYTES) throw new Error(`Cannot pack ${path}: it is over ${NAME_BYTES} bytes long`);
  const octal = (value: number, width: number): string => `${value.toString(8).padStart(width - 1, "0")}\0`;
  const block = Buffer.alloc(BLOCK);
  block.write(path);
  const [owner, blankSum, regularFile] = [octal(0, 8), " ".repeat(8), "0"];
  const fields = [octal(mode, 8), owner, owner, octal(bytes.length, 12), octal(MODIFIED, 12), blankSum, regularFile];
  block.write(fields.join(""), NAME_BYTES);
  block.write("ustar\x0000", 257);
  const sum = block.reduce((total, byte) => total + byte, 0);
  block.write(octal(sum, 7), 148);
  return block;
}
