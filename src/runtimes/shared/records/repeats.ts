import { shortHash } from "./hash.ts";

const MAX_REMEMBERED_KEYS = 256;

/** The hash of a key, how often it has occurred, and the record that it was last seen in. */
export type Repeat = [name: string, count: number, record: string];

/**
 * Makes a repeated key unique by numbering it, as for a second `call_1` with the same command. Every copy of a
 * transcript gets the same numbers. Seeing the same `record` again does not count as a repeat.
 */
export function numberRepeatedKey(repeats: Repeat[], key: string, record = ""): string {
  const name = shortHash(key);
  const index = repeats.findLastIndex((repeat) => repeat[0] === name);
  const [, before = 0, last] = (index < 0 ? undefined : repeats.splice(index, 1)[0]) ?? [];
  const count = record !== "" && record === last ? before : before + 1;
  if (repeats.push([name, count, record]) > MAX_REMEMBERED_KEYS) repeats.shift();
  return count === 1 ? key : `${key}#${count}`;
}
