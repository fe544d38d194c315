/**
 * Text search. A call's text is cut into words that keep the separator after them, and a block has each word once. Any
 * text is then the end of one word, whole words, and the start of another, so the answer is exact without the events.
 */
import { type Block, readColumn } from "./block.ts";
import type { StoredCall } from "./calls.ts";
import { findEntries, readDictionary } from "./dictionary.ts";
import { formatPackage } from "./touched.ts";

const WORD = /[^ /\n]*[ /\n]|[^ /\n]+/g;
/** A call of hundreds of files is searched this far. Its files are all found by their paths. */
const MAX_TEXT_LENGTH = 16_000;

/** Lower case, with one space for any white space. The form of a sigma depends on what follows it. */
export function foldText(text: string): string {
  return text
    .toLowerCase()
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

/** For each part of the text, the block's words that it can be. Undefined if a part is nowhere. */
function findWords(block: Block, [first = "", ...others]: string[]): Uint8Array[] | undefined {
  const dictionary = readDictionary(block, "words");
  const found = new Map<string, Uint8Array>();
  for (const part of new Set(others)) {
    const words = findEntries(dictionary, Buffer.from(part), (at, start) => at === start);
    if (!words) return undefined;
    found.set(part, words);
  }
  const opening = findEntries(dictionary, Buffer.from(first), () => true);
  return opening && [opening, ...others.map((part) => found.get(part) as Uint8Array)];
}

/** Takes the calls that lack the text out of `selected`. */
export function keepWithText(block: Block, selected: Uint8Array, text: string): void {
  const parts = findWords(block, splitWords(foldText(text)));
  if (!parts) {
    selected.fill(0);
    return;
  }
  const [words, counts] = [readColumn(block, "entries", "words"), readColumn(block, "counts", "words")];
  for (let call = 0, start = 0; call < counts.length; call++) {
    const end = start + (counts[call] as number);
    if (selected[call] && !hasParts(words, parts, start, end)) selected[call] = 0;
    start = end;
  }
}

function hasParts(words: Uint16Array, parts: Uint8Array[], start: number, end: number): boolean {
  const opening = parts[0] as Uint8Array;
  for (let at = start, last = end - parts.length; at <= last; at++) {
    if (opening[words[at] as number] === 0) continue;
    let same = 1;
    while (same < parts.length && (parts[same] as Uint8Array)[words[at + same] as number]) same++;
    if (same === parts.length) return true;
  }
  return false;
}
