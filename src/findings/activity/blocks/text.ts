/**
 * Text search. A call's text is cut into words that keep the separator after them, and a block has each word once. Any
 * text is then the end of one word, whole words, and the start of another, so the answer is exact without the events.
 */
import { type Block, free, readColumn } from "./block.ts";
import type { StoredCall } from "./calls.ts";
import { ABSENT, type Dictionary, FOUND, findEntries, findNearby, readDictionary, UNSEARCHED } from "./dictionary.ts";
import { formatPackage } from "./touched.ts";

const WORD = /[^ /\n]*[ /\n]|[^ /\n]+/g;
/** A call of hundreds of files is searched this far. Its files are all found by their paths. */
const MAX_TEXT_LENGTH = 16_000;

/** Composed and in lower case, with one space for any white space. A sigma has two forms, and İ leaves a dot. */
export function foldText(text: string): string {
  return text
    .normalize()
    .toLowerCase()
    .replaceAll("i\u0307", "i")
    .replaceAll("ς", "σ")
    .replace(/\s\s+|[^\S ]/g, " ");
}

/** A line for the tool, the summary, and each name that the summary does not spell out. */
export function searchableText({ tool, summary, hosts, files, packages }: StoredCall): string {
  const said = foldText(summary);
  let text = `${foldText(tool)}\n${said}\n`;
  for (const name of [...hosts, ...packages.map((each) => formatPackage(each).replace(/^\w+:/, "")), ...files]) {
    const folded = foldText(name);
    if (text.length + folded.length > MAX_TEXT_LENGTH) break;
    if (!said.includes(folded[0] === "~" ? folded.slice(1) : folded)) text += `${folded}\n`;
  }
  return text;
}

export function splitWords(text: string): string[] {
  return text.match(WORD) ?? [];
}

/** One part of the text that is looked for, and what is known of each of a block's words. */
interface Part {
  text: Buffer;
  /** Only the first part may start inside a word. */
  isFirst: boolean;
  words: Uint8Array;
}

/** A text that is in more of the words than this is soon met in most calls, so the rest are searched only if needed. */
const COMMON_SHARE = 1 / 4;

/** Undefined if a part is nowhere in the block. */
function findParts(dictionary: Dictionary, [first = "", ...others]: string[]): Part[] | undefined {
  const { bytes, lengths } = dictionary;
  const text = Buffer.from(first);
  const words = findEntries(dictionary, text, { maxFound: lengths.length * COMMON_SHARE });
  if (!words) return undefined;
  const parts = new Map<string, Part>();
  for (const other of new Set(others)) {
    if (!bytes.includes(other)) return undefined;
    parts.set(other, {
      text: Buffer.from(other),
      isFirst: false,
      words: new Uint8Array(lengths.length).fill(UNSEARCHED),
    });
  }
  return [{ text, isFirst: true, words }, ...others.map((other) => parts.get(other) as Part)];
}

/** Where each word starts, and after those where the last one ends. */
function listStarts({ lengths }: Dictionary): Uint32Array {
  const starts = new Uint32Array(lengths.length + 1);
  for (let word = 0, end = 0; word < lengths.length; word++) {
    end += lengths[word] as number;
    starts[word + 1] = end;
  }
  return starts;
}

function isPart({ text, isFirst, words }: Part, word: number, bytes: Buffer, starts: Uint32Array): boolean {
  if (words[word] === UNSEARCHED) {
    const start = starts[word] as number;
    const afterLastStart = (starts[word + 1] as number) - text.length + 1;
    const to = isFirst ? afterLastStart : Math.min(afterLastStart, start + 1);
    words[word] = findNearby(bytes, text, start, to) < 0 ? ABSENT : FOUND;
  }
  return words[word] === FOUND;
}

/** Takes the calls that lack the text out of `selected`. */
export function keepWithText(block: Block, selected: Uint8Array, text: string): void {
  const dictionary = readDictionary(block, "words");
  const parts = findParts(dictionary, splitWords(foldText(text)));
  if (!parts) {
    selected.fill(0);
    return;
  }
  const [words, counts] = [readColumn(block, "entries", "words"), readColumn(block, "counts", "words")];
  const opening = (parts[0] as Part).words;
  const isSearched = parts.length === 1 && opening.at(-1) !== UNSEARCHED;
  const starts = isSearched ? new Uint32Array() : listStarts(dictionary);
  for (let call = 0, start = 0; call < counts.length; call++) {
    const end = start + (counts[call] as number);
    let same = 0;
    for (let at = start, last = selected[call] ? end - parts.length : -1; at <= last; at++) {
      if (opening[words[at] as number] === 0) continue;
      same = 0;
      while (same < parts.length && isPart(parts[same] as Part, words[at + same] as number, dictionary.bytes, starts))
        same++;
      if (same === parts.length) break;
    }
    if (same < parts.length) selected[call] = 0;
    start = end;
  }
  free(starts);
}
