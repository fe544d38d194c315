import type { Finder } from "./finder.ts";

interface Cue {
  text: string;
  finder: Finder;
}

const SLOTS = 1 << 15;

/** Rolls a character into a hash of the last three. The low five bits of a letter are the same in both cases. */
function roll(hash: number, code: number): number {
  return ((hash << 5) | (code & 31)) & (SLOTS - 1);
}

function hasCueAt(text: string, offset: number, cue: string): boolean {
  for (let i = 0; i < cue.length; i++) {
    if ((text.charCodeAt(offset + i) | 32) !== (cue.charCodeAt(i) | 32)) return false;
  }
  return true;
}

/**
 * Returns a function that lists the finders whose cues occur in a text. It costs one table look-up per character,
 * however many cues there are. A regular expression would try every alternative at every offset.
 */
export function createPrefilter(finders: Finder[]): (text: string) => Finder[] {
  const slots = new Uint16Array(SLOTS);
  const buckets: Cue[][] = [[]];
  for (const finder of finders) {
    for (const text of finder.cues) {
      if (text.length < 3) throw new Error(`Cannot index the cue "${text}": it is shorter than three characters`);
      const hash = [0, 1, 2].reduce((sum, i) => roll(sum, text.charCodeAt(i)), 0);
      slots[hash] ||= buckets.push([]) - 1;
      buckets[slots[hash]]?.push({ text, finder });
    }
  }

  return (text) => {
    const matching: Finder[] = [];
    let hash = 0;
    for (let i = 0; i < text.length; i++) {
      hash = roll(hash, text.charCodeAt(i));
      const slot = slots[hash];
      if (!slot) continue;
      for (const cue of buckets[slot] ?? []) {
        if (hasCueAt(text, i - 2, cue.text) && !matching.includes(cue.finder)) matching.push(cue.finder);
      }
    }
    return matching.length > 1 ? matching.sort((a, b) => finders.indexOf(a) - finders.indexOf(b)) : matching;
  };
}
