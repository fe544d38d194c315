/**
 * Finds where any of a few plain words start in a long text, at one table look-up for each character. A regular
 * expression would try each of its alternatives at every offset.
 */
import { lazy } from "../lazy.ts";

/** The low five bits of a letter are the same in both cases. */
const BITS = 5;
const LOW_BITS = (1 << BITS) - 1;
const SLOTS = 1 << (3 * BITS);

export interface FoundCue {
  cue: string;
  index: number;
}

type CueVisitor = (cue: string, index: number) => void;

/** Rolls a character into a hash of the last three. */
function roll(hash: number, code: number): number {
  return ((hash << BITS) | (code & LOW_BITS)) & (SLOTS - 1);
}

/** The hashes that a text can have where the cue starts. A cue of two characters may be followed by any third. */
function hashesOf(cue: string): number[] {
  const start = roll(roll(0, cue.charCodeAt(0)), cue.charCodeAt(1));
  const thirds = cue.length > 2 ? [cue.charCodeAt(2)] : Array.from({ length: LOW_BITS + 1 }, (_, code) => code);
  return thirds.map((code) => roll(start, code));
}

function hashAt(text: string, index: number): number {
  const third = index + 2 < text.length ? text.charCodeAt(index + 2) : 0;
  return roll(roll(roll(0, text.charCodeAt(index)), text.charCodeAt(index + 1)), third);
}

/** The first index from `from` on at which a cue may start, or -1. The last possible one is always returned. */
function nextCandidate(text: string, slots: Uint16Array, from: number): number {
  const { length } = text;
  if (from > length - 2) return -1;
  let hash = roll(roll(0, text.charCodeAt(from)), text.charCodeAt(from + 1));
  for (let at = from + 2; at < length; at++) {
    hash = roll(hash, text.charCodeAt(at));
    if (slots[hash] !== 0) return at - 2;
  }
  return length - 2;
}

function hasCueAt(text: string, index: number, cue: string): boolean {
  for (let at = 0; at < cue.length; at++) {
    const code = text.charCodeAt(index + at);
    if ((code >= 65 && code <= 90 ? code + 32 : code) !== cue.charCodeAt(at)) return false;
  }
  return true;
}

/** Each slot holds the number of the bucket of cues with its hash. Bucket 0 is empty. */
function indexCues(cues: readonly string[]): { slots: Uint16Array; buckets: string[][] } {
  const slots = new Uint16Array(SLOTS);
  const buckets: string[][] = [[]];
  for (const cue of new Set(cues)) {
    for (const hash of hashesOf(cue)) {
      slots[hash] ||= buckets.push([]) - 1;
      buckets[slots[hash]]?.push(cue);
    }
  }
  return { slots, buckets };
}

/**
 * Returns a function that visits the cues in a text, in order, whatever their case there. Give the cues in lower-case
 * ASCII, at least two characters long. It is fastest if their first three characters are rare.
 */
export function createCueSearch(cues: readonly string[]): (text: string, visit: CueVisitor) => void {
  const table = lazy(() => indexCues(cues));
  return (text, visit) => {
    const { slots, buckets } = table();
    for (let index = nextCandidate(text, slots, 0); index >= 0; index = nextCandidate(text, slots, index + 1)) {
      for (const cue of buckets[slots[hashAt(text, index)] ?? 0] ?? [])
        if (hasCueAt(text, index, cue)) visit(cue, index);
    }
  };
}

/** Like `createCueSearch`, but lists what it finds. */
export function createCueFinder(cues: readonly string[]): (text: string) => FoundCue[] {
  const search = createCueSearch(cues);
  return (text) => {
    const found: FoundCue[] = [];
    search(text, (cue, index) => found.push({ cue, index }));
    return found;
  };
}
