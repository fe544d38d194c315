/** Bun's parsers do not report a line number, so we find it by parsing ever shorter prefixes of the file. */
import { messageOf } from "../mod.ts";

const MAX_LINES = 2000;
/** The total length of those prefixes, which grows with the square of the file's length. */
const MAX_PARSED_CHARACTERS = 64 * 2 ** 20;

/** The first lines of a text: as many as can be searched quickly. */
export function searchableLines(text: string): string[] {
  let [length, work] = [0, 0];
  return text.split("\n", MAX_LINES).filter((line) => {
    length += line.length + 1;
    work += length;
    return work <= MAX_PARSED_CHARACTERS;
  });
}

/**
 * `LINE: reason`, for a text on which `parse` threw `error`. The bad line is the one after the longest prefix that
 * parses.
 */
export function describeParseError(text: string, parse: (text: string) => unknown, error: unknown): string {
  const lines = searchableLines(text);
  let good = Math.max(lines.length - 1, 0);
  while (good > 0 && !parses(lines.slice(0, good).join("\n"), parse)) good--;
  // YAML takes a key with a no-break space after it for plain text, and fails only on the next line.
  if (lines[good - 1]?.includes(":\u00a0")) good--;
  return `${good + 1}: ${explainError(error, lines[good] ?? "", parse)}`;
}

function parses(text: string, parse: (text: string) => unknown): boolean {
  try {
    parse(text);
    return true;
  } catch {
    return false;
  }
}

/** The parser's own message does not help with a character that an editor does not show. */
function explainError(error: unknown, line: string, parse: unknown): string {
  if (error instanceof RangeError) return "it is nested too deeply";
  if (error instanceof TypeError) return "it has a key that is not text";
  if (parse === Bun.YAML.parse && /^ *\t/.test(line)) return "it is indented with a tab, and YAML takes only spaces";
  return line.includes("\u00a0") ? "it holds a no-break space, as text from a web page may" : messageOf(error);
}
