import { createCueSearch } from "../mod.ts";
import type { Finder } from "./finder.ts";

/** Returns a function that lists, in their given order, the finders whose cues occur in a text. */
export function createPrefilter<T extends Finder>(finders: T[]): (text: string) => T[] {
  const byCue = new Map<string, T[]>();
  for (const finder of finders) {
    for (const text of finder.cues) {
      if (text.length < 3) throw new Error(`Cannot index the cue "${text}": it is shorter than three characters`);
      const cue = text.toLowerCase();
      if (!byCue.get(cue)?.push(finder)) byCue.set(cue, [finder]);
    }
  }
  const search = createCueSearch([...byCue.keys()]);

  return (text) => {
    const matching: T[] = [];
    search(text, (cue) => {
      for (const finder of byCue.get(cue) ?? []) if (!matching.includes(finder)) matching.push(finder);
    });
    return matching.length > 1 ? matching.sort((a, b) => finders.indexOf(a) - finders.indexOf(b)) : matching;
  };
}
