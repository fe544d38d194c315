/** Splits the rest of a command line into its words, as far as finding secrets needs. */

import { matchAt } from "./finder.ts";
import { readValue, type Value } from "./value.ts";

export interface Word {
  /** In `name=value` and `--flag=value`, what stands before the `=`. */
  name?: string;
  value: Value;
}

const MAX_WORDS = 40;
const GAP = /(?:[ \t]|\\\r?\n|\\\\\\n){1,64}/y;
const NAME = /(?:--from-literal[= ])?[\w./:[\]-]{1,100}=(?![=\s]|$)/y;
const BARE = /(?:[^\s"'`\\;&|<>)]|\\[^\s"'\\nrt]){1,8192}/y;

/** The words from `offset` to the end of the command, and the offset after the last. */
export function readWords(text: string, offset: number): { words: Word[]; end: number } {
  const words: Word[] = [];
  let end = offset;
  while (words.length < MAX_WORDS) {
    const gap = matchAt(text, end, GAP);
    if (gap === undefined) break;
    const name = matchAt(text, end + gap.length, NAME);
    const value = readValue(text, end + gap.length + (name?.length ?? 0), BARE);
    if (!value || (!value.quote && value.text.startsWith("#"))) break;
    words.push({ name: name?.slice(0, -1), value: { ...value, continuation: undefined } });
    end = value.next;
  }
  return { words, end };
}

export function isFlag({ name, value }: Word): boolean {
  return name === undefined && !value.quote && /^--?[A-Za-z][A-Za-z-]{0,30}$|^--?\d?$/.test(value.text);
}

export interface Arguments {
  /** Each flag with the word after it. Flags that are known to take nothing are left out. */
  options: [flag: string, value: Value][];
  /** `name=value` */
  pairs: [name: string, value: Value][];
  operands: Value[];
  /** A flag says that the value is a secret. */
  isMarkedSecret: boolean;
}

const SWITCH =
  /^(?:--?|--(?:no-[\w-]+|force|global|local|yes|quiet|silent|verbose|relogin|verify|cloud|secret|sensitive|plaintext|secure|masked|protected|overwrite|stage|prod|json|raw|stdin|add-to-git-credential)|-[gqy16])$/;

export function sortWords(words: Word[]): Arguments {
  const isMarkedSecret = words.some(({ value }) => /^--(?:secret|sensitive|masked|secure)$/.test(value.text));
  const sorted: Arguments = { options: [], pairs: [], operands: [], isMarkedSecret };
  let flag: string | undefined;
  for (const word of words) {
    const { name, value } = word;
    if (name?.startsWith("--from-literal") && name.length > 15) sorted.pairs.push([name.slice(15), value]);
    else if (name !== undefined) (name.startsWith("-") ? sorted.options : sorted.pairs).push([name, value]);
    else if (!isFlag(word)) {
      if (flag === undefined) sorted.operands.push(value);
      else sorted.options.push([flag, value]);
    }
    flag = isFlag(word) && !SWITCH.test(value.text) ? value.text : undefined;
  }
  return sorted;
}
