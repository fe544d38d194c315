import { expect, test } from "bun:test";
import { unsign } from "../../scripts/release/unsign.ts";

function machO(commands: number[][], rest: number[]): Buffer {
  const words = commands.flat();
  const header = [0xfeedfacf, 0, 0, 0, commands.length, words.length * 4, 0, 0];
  return Buffer.from(Uint32Array.from([...header, ...words, ...rest]).buffer);
}

test("unsign drops the signature's command, and moves nothing that follows the commands", () => {
  const segment = [0x19, 16, 1, 2];
  const entry = [0x28, 8];
  const binary = machO([segment, [0x1d, 16, 3, 4], entry], [7]);
  const expected = machO([segment, entry], [0, 0, 0, 0, 7]);
  unsign(binary);
  expect(binary).toEqual(expected);
  unsign(binary);
  expect(binary).toEqual(expected);
});
