/**
 * Picks the finders whose cues occur in a text. The guard's hook builds this index of several hundred cues on every
 * run, so unlike `createCueSearch` it is built in one loop that allocates nothing for a cue.
 */
import type { Finder } from "./finder.ts";

const SLOTS = 1 << 15;
/** Set in a small letter, and not in its capital. */
const CASE_BIT = 32;

/** Rolls a character into a hash of the last three, whatever their case. */
function roll(hash: number, code: number): number {
  return ((hash << 5) ^ (code | CASE_BIT)) & (SLOTS - 1);
}

function hashAt(text: string, at: number): number {
  return roll(roll(text.charCodeAt(at) | CASE_BIT, text.charCodeAt(at + 1)), text.charCodeAt(at + 2));
}

/** The first index from `from` on at which a cue may start, or -1. */
function nextCandidate(text: string, first: Uint16Array, from: number): number {
  if (from + 3 > text.length) return -1;
  let hash = roll(text.charCodeAt(from) | CASE_BIT, text.charCodeAt(from + 1));
  for (let at = from + 2; at < text.length; at++) {
    hash = roll(hash, text.charCodeAt(at));
    if (first[hash] !== 0) return at - 2;
  }
  return -1;
}

/** A few signs also differ only in the case bit. That may run a finder needlessly, and never skips one. */
function hasCueAt(text: string, index: number, cue: string): boolean {
  if (index + cue.length > text.length) return false;
  for (let at = cue.length - 1; at >= 0; at--) {
    if ((text.charCodeAt(index + at) | CASE_BIT) !== (cue.charCodeAt(at) | CASE_BIT)) return false;
  }
  return true;
}

/** Returns a function that lists, in their given order, the finders whose cues occur in a text. */
export function createPrefilter(finders: Finder[]): (text: string) => Finder[] {
  // The cues with one hash form a chain, from `first` through `next`. Entry 0 ends it.
  const first = new Uint16Array(SLOTS);
  const next = [0];
  const cues = [""];
  const owners = [0];
  for (let owner = 0; owner < finders.length; owner++) {
    for (const cue of finders[owner]?.cues ?? []) {
      if (cue.length < 3) throw new Error(`Cannot index the cue "${cue}": it is shorter than three characters`);
      const hash = hashAt(cue, 0);
      next.push(first[hash] ?? 0);
      owners.push(owner);
      first[hash] = cues.push(cue) - 1;
    }
  }

  return (text) => {
    const matching: number[] = [];
    for (let at = nextCandidate(text, first, 0); at >= 0; at = nextCandidate(text, first, at + 1)) {
      for (let entry = first[hashAt(text, at)]; entry; entry = next[entry]) {
        const owner = owners[entry] ?? 0;
        if (hasCueAt(text, at, cues[entry] ?? "") && !matching.includes(owner)) matching.push(owner);
      }
    }
    return matching.length === 0 ? [] : matching.sort((a, b) => a - b).flatMap((owner) => finders[owner] ?? []);
  };
}
