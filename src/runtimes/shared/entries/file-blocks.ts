import type { Attachment } from "../records/attachments.ts";

const OPENING = /<file name="([^"\n]{1,4096})"[^<>\n]{0,300}>\n?/;
const CLOSING = "</file>";
const BETWEEN_FILES = /<\/file>\s{0,100}(?=<file name=")/;

/**
 * Takes the `<file name="…">` blocks out of a prompt. Their content may not be escaped, so everything up to the last
 * closing tag is a file's, and no file can pass its text off as the user's.
 */
export function splitFileBlocks(prompt: string): { text: string; files: Attachment[] } {
  const end = prompt.lastIndexOf(CLOSING);
  const start = end < 0 ? -1 : prompt.search(OPENING);
  if (start < 0 || start > end) return { text: prompt, files: [] };
  const files = prompt
    .slice(start, end)
    .split(BETWEEN_FILES)
    .map((block): Attachment => {
      const opening = OPENING.exec(block);
      return opening?.index === 0 ? { path: opening[1], content: block.slice(opening[0].length) } : { content: block };
    });
  const around = [prompt.slice(0, start).trim(), prompt.slice(end + CLOSING.length).trim()];
  return { text: around.filter(Boolean).join("\n"), files };
}
