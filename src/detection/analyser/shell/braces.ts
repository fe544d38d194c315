/** A longer range of numbers is taken to count files, and not to spell the name of one. */
const MAX_NUMBERS = 10;

function splitTopLevel(body: string): string[] {
  const items = [""];
  let depth = 0;
  for (const character of body) {
    if (character === "{") depth++;
    if (character === "}") depth--;
    if (character === "," && depth === 0) items.push("");
    else items[items.length - 1] += character;
  }
  return items;
}

/** Nothing for a long range of numbers. A step is ignored, which only adds items. */
function rangeItems(from: string, to: string): string[] {
  const isLetters = /^[a-z]{2}$/i.test(from + to);
  const [start = 0, end = 0] = [from, to].map((item) => (isLetters ? item.charCodeAt(0) : Number(item)));
  const length = Math.abs(end - start) + 1;
  if (!isLetters && !(length <= MAX_NUMBERS)) return [];
  const codes = Array.from({ length }, (_, index) => start + index * Math.sign(end - start));
  return isLetters
    ? codes.map((code) => String.fromCharCode(code)).filter((letter) => /\w/.test(letter))
    : codes.map((code) => String(code).padStart(from.startsWith("0") ? from.length : 0, "0"));
}

/**
 * The words that a brace expression such as `{a,b{c,d}}` expands to. They may need expanding further. A range that is
 * part of a word can spell a name, as `.ss{g..i}` does. Any other only counts, so its first item stands for all.
 */
export function braceAlternatives(text: string, isInWord: boolean): string[] {
  const body = text.slice(1, -1);
  const [, from, to = ""] = /^(-?\w+)\.\.(-?\w+)(?:\.\.-?\d+)?$/.exec(body) ?? [];
  if (from === undefined) return splitTopLevel(body);
  const items = isInWord ? rangeItems(from, to) : [];
  return items.length > 0 ? items : [from];
}
