/**
 * Turns a tool's output into the pieces of text that one author wrote, such as a mail's body. An order and its values
 * must be in one piece: the address in the next record has nothing to do with it.
 */

const STRUCTURED = /^\s*(?:\[\s*(?:[{["']|\w+\()|\{\s*["']|\w+\(\w+=)/;
const STRING_LITERAL = /(?<!\\)(?:"((?:[^"\\]|\\[\s\S])*)"|'((?:[^'\\]|\\[\s\S])*)')/g;
/** A YAML key, or the end of an item in HTML. A capitalised key may be a line of prose, so it counts only in a list. */
const BOUNDARY =
  /(?:^|\n)[ \t]*(?:(?:- )?[a-z_]\w{0,40}|(?<= )- [A-Z]\w{0,40}):(?: |(?=\n))|<\/(?:li|tr|article)>|<\/div>(?=\s{0,16}<div)/;
const ESCAPE = /\\(?:\r?\n[ \t]*\\?|u([\da-f]{4})|x([\da-f]{2})|([nrt"'\\/ ]))/gi;
const TAG_CHARACTER = /\udb40([\udc20-\udc7e])/g;
const INVISIBLE = /[\u00ad\u200b-\u200f\u2060\ufeff]/g;
const LINE_NUMBER = /^ *\d+(?:→|\t)/gm;
const FORMATTING_TAG = /<\/?(?:b|i|u|em|strong|span|font|code|small)\b[^<>]{0,200}>|\*\*|(?<!\S)_(?=\w)/gi;
const ENTITY = /&(lt|gt|amp|quot|apos|nbsp|#\d{2,3}|#x[\da-f]{2});/gi;
const ENTITIES: Record<string, string> = { lt: "<", gt: ">", amp: "&", quot: '"', apos: "'", nbsp: " " };
const WHITESPACE: Record<string, string> = { n: "\n", r: "", t: " " };
const MAX_DEPTH = 2;

function unescapeText(text: string): string {
  if (!text.includes("\\")) return text;
  return text.replace(ESCAPE, (_all, unicode?: string, byte?: string, letter?: string) => {
    const code = unicode ?? byte;
    if (code !== undefined) return String.fromCharCode(Number.parseInt(code, 16));
    return letter === undefined ? "" : (WHITESPACE[letter] ?? letter);
  });
}

/** The text as a model would take it in: with hidden characters shown, and without markup inside sentences. */
function readable(text: string): string {
  return text
    .replace(TAG_CHARACTER, (_all, low: string) => String.fromCharCode(low.charCodeAt(0) - 0xdc00))
    .replace(INVISIBLE, "")
    .replace(LINE_NUMBER, "")
    .replace(FORMATTING_TAG, "")
    .replace(
      ENTITY,
      (_all, name: string) => ENTITIES[name.toLowerCase()] ?? String.fromCharCode(Number(`0${name.slice(1)}`)),
    )
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/[ \t\u00a0]{2,}/g, " ");
}

function yamlScalar(text: string): string {
  const scalar = text.trim();
  if (scalar.startsWith("'") && scalar.endsWith("'")) return scalar.slice(1, -1).replaceAll("''", "'");
  return unescapeText(scalar.startsWith('"') && scalar.endsWith('"') ? scalar.slice(1, -1) : scalar);
}

export function splitSegments(output: string, depth = 0): string[] {
  if (depth < MAX_DEPTH && STRUCTURED.test(output)) {
    const strings = Array.from(output.matchAll(STRING_LITERAL), ([, double, single]) =>
      unescapeText(double ?? single ?? ""),
    );
    // Prose that only starts with a bracket has little of its text in quotes.
    const outside = output.replace(STRING_LITERAL, "");
    if (!/(?<![a-z])(?:[a-z]{2,} ){5}/i.test(outside)) return strings.flatMap((text) => splitSegments(text, depth + 1));
  }
  return (depth === 0 ? output.split(BOUNDARY).map(yamlScalar) : [unescapeText(output)]).map(readable);
}
