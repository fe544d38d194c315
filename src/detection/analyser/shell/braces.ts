const MAX_ALTERNATIVES = 256;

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

/**
 * The words that a brace expression such as `{a,b{c,d}}` stands for, still to be expanded further.
 * A range gives only its first item: the others would do the same.
 */
export function braceAlternatives(text: string): string[] {
  const body = text.slice(1, -1);
  const range = /^(-?\w+)\.\.-?\w+(?:\.\.-?\d+)?$/.exec(body);
  return range ? [range[1] as string] : splitTopLevel(body).slice(0, MAX_ALTERNATIVES);
}
