/** Puts untrusted text into Markdown, so that no renderer treats it as markup. */
import { defang } from "./defang.ts";
import { visible } from "./visible.ts";

/** A run of the characters of a path, host or URL, without the punctuation that may follow it. */
const WORD = /([\p{L}\p{N}_~./:@%+=?&#-]*[\p{L}\p{N}_/])/u;
/** These mean something even in a code span, in a table or to a lax renderer. */
const UNSAFE_IN_CODE = /[`|\\<>[\]]/;

function disableLinks(text: string): string {
  return defang(text)
    .replace(/\bwww\./gi, (start) => `${start.slice(0, -1)}[.]`)
    .replace(/(?<![\p{L}\p{N}])@|@(?=[\w.-]*\.[\d_-]*[a-z])/giu, "[@]");
}

/**
 * Makes one line with no working markup, link, address or mention. It is not safe at the start of a line: see
 * `escapeLineStart`.
 */
export function escapeMarkdown(text: string): string {
  return disableLinks(visible(text))
    .replace(/[\\`*~|$[\]]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|#(?=\s*$)/gu, "\\$&")
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;");
}

/** Keeps a line that is already escaped from starting a list, a heading or a rule. */
export function escapeLineStart(line: string): string {
  return line.replace(/^(\d*)([-+=#.):])/, "$1\\$2");
}

/** Like `escapeMarkdown`, but a word that could become a link, such as a file's name, is left whole in a code span. */
export function quoteMarkdown(text: string): string {
  const parts = visible(text).split(WORD);
  const isLink = (part: string, index: number): boolean => index % 2 === 1 && disableLinks(part) !== part;
  let [quoted, plain] = ["", ""];
  for (const [index, part] of parts.entries()) {
    if (isLink(part, index)) [quoted, plain] = [`${quoted}${escapeMarkdown(plain)}\`${part}\``, ""];
    else plain += part;
  }
  return quoted + escapeMarkdown(plain);
}

/** One code span, or else, if the text could break out of one, what `quoteMarkdown` gives. */
export function markdownCode(text: string): string {
  const line = visible(text).trim();
  return line === "" || UNSAFE_IN_CODE.test(line) ? quoteMarkdown(line) : `\`${line}\``;
}
