/** The little Markdown that the generated parts of the manual need. */

export function code(text: string): string {
  return `\`${text}\``;
}

export function codeList(words: readonly string[]): string {
  return words.map(code).join(", ");
}

/** Makes plain text, such as a flag's help, read the same in Markdown. Code spans in it are left as they are. */
export function escapeText(text: string): string {
  return text
    .trim()
    .replace(/\s+/g, " ")
    .replace(/`[^`]*`|[<*$]/g, (found) => (found.length > 1 ? found : `\\${found}`));
}

/** The cells are Markdown. */
export function table(header: string[], rows: string[][]): string {
  const line = (cells: string[]): string => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [line(header), `|${"---|".repeat(header.length)}`, ...rows.map(line)].join("\n");
}

export function paragraphs(parts: string[]): string {
  return parts.join("\n\n");
}
