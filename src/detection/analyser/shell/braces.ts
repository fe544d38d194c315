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
 * The words that a brace expression such as `{a,b{c,d}}` expands to. They may need expanding further. A range gives
 * only its first item, since the others would have the same effects.
 */
export function braceAlternatives(text: string): string[] {
  const body = text.slice(1, -1);
  const range = /^(-?\w+)\.\.-?\w+(?:\.\.-?\d+)?$/.exec(body);
  return range ? [range[1] as string] : splitTopLevel(body).slice(0, MAX_ALTERNATIVES);
}
