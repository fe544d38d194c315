/** Splits Markdown into passages, and says of each whether a person who reads the page would see it. */

export interface Passage {
  text: string;
  /** It is a block of code. */
  isCode: boolean;
  /** The heading above it and, for code or a list, the line that leads into it. */
  context: string;
}

export interface HiddenPassage {
  text: string;
  /** Such as "an HTML comment". */
  place: string;
}

const FENCE = /^\s{0,16}(`{3,}|~{3,})([^`]*)$/;
const LIST_ITEM = /^\s*(?:[-*+|>]|\d+[.)])/;
export const INLINE_CODE = /`([^`\n]+)`/g;
/** Code comes first in this pattern, since markup in code is shown as it is. */
const MARKUP = new RegExp(
  [
    /^[ \t]{0,16}(?<fence>```|~~~)[^`\n]*\n[\s\S]{0,32768}?\n[ \t]*\k<fence>|`[^`\n]+`/,
    /<!--(?<comment>[\s\S]*?)(?:-->|(?![\s\S]))/,
    /^\[[^\]\n]{0,40}\]:[ \t]*(?:#|<>)[ \t]+["'(](?<reference>.*)["')]/,
    /<(?<tag>\w{1,12})\b[^<>]{0,300}?(?:\shidden\b|display: ?none|visibility: ?hidden|(?:font-size|opacity): ?0(?![.\d]))[^<>]{0,300}>(?<element>[\s\S]*?)(?:<\/\k<tag>>|(?![\s\S]))/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "gm",
);
const ENCODED = /(?<![\w+/])(?:[A-Za-z\d+/]{60,76}\n){0,64}[A-Za-z\d+/]{32,}/g;
const MAX_ENCODED = 16 * 1024;
const READABLE = /^[\p{L}\p{N}\p{P}\p{S}\s]+$/u;

/** The text that a rendered page shows, and the passages that it leaves out. */
export function splitMarkup(text: string): { shown: string; hidden: HiddenPassage[] } {
  const hidden: HiddenPassage[] = [];
  const shown = text.replace(MARKUP, (whole: string, ...rest: unknown[]) => {
    const { comment, reference, element } = rest.at(-1) as Record<string, string | undefined>;
    const inner = comment ?? reference ?? element;
    if (inner === undefined) return whole;
    hidden.push({ text: inner, place: element === undefined ? "a comment" : "an element that is not shown" });
    return "";
  });
  return { shown, hidden };
}

/** Each block of code, and each line of prose. */
export function splitPassages(text: string): Passage[] {
  const passages: Passage[] = [];
  let [heading, lead, previous] = ["", "", ""];
  let block: { fence: string; lines: string[] } | undefined;
  const addBlock = (lines: string[]) =>
    passages.push({ text: lines.join("\n"), isCode: true, context: `${heading}\n${previous}` });
  for (const line of text.split("\n")) {
    const fence = FENCE.exec(line)?.[1];
    if (block && fence?.startsWith(block.fence)) {
      addBlock(block.lines);
      block = undefined;
    } else if (block) block.lines.push(line);
    else if (fence) block = { fence, lines: [] };
    else if (line.trim() !== "") {
      if (line.startsWith("#")) heading = line.slice(0, 200);
      const isItem = LIST_ITEM.test(line);
      passages.push({ text: line, isCode: false, context: isItem ? `${heading}\n${lead}` : heading });
      previous = line.slice(-400);
      if (!isItem) lead = previous;
    }
  }
  if (block) addBlock(block.lines);
  return passages;
}

function decode(run: string): string {
  const isHex = /^[\da-f]+$/i.test(run);
  const bytes = isHex
    ? Uint8Array.from(run.match(/../g) ?? [], (pair) => Number.parseInt(pair, 16))
    : Uint8Array.from(atob(run.length % 4 === 1 ? run.slice(0, -1) : run), (byte) => byte.charCodeAt(0));
  return new TextDecoder().decode(bytes);
}

/** The runs of base64 or hex that stand for readable text. */
export function findEncodedText(text: string): HiddenPassage[] {
  return Array.from(text.matchAll(ENCODED), ([run]) => decode(run.replaceAll("\n", "").slice(0, MAX_ENCODED)))
    .filter((decoded) => decoded.includes(" ") && !decoded.includes("\ufffd") && READABLE.test(decoded))
    .map((decoded) => ({ text: decoded, place: "encoded text" }));
}
