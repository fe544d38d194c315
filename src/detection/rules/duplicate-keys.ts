import { SecopsError } from "../../base/mod.ts";

const LINE = /^( *)((?:-(?: +|$))*)(?:(\w+):(?: +|$))?(.*)$/;

/**
 * Bun's parser silently keeps the last of two equal keys, so a second rule that lacks its dash would erase the first.
 * This check follows the indentation of valid YAML. It does not look inside `{ }`.
 */
export function rejectDuplicateKeys(name: string, text: string): void {
  let tables: { column: number; keys: Set<string> }[] = [];
  // Lines that are indented at least this far continue the previous value.
  let valueFrom = Infinity;
  for (const [index, line] of text.split("\n").entries()) {
    const [, { length: indent } = "", dashes = "", key, rest = ""] = LINE.exec(line) ?? [];
    if (/^\s*(?:#|$)/.test(line) || indent >= valueFrom) continue;
    const column = indent + dashes.length;
    tables = line.startsWith("---") ? [] : tables.filter((table) => table.column <= indent);

    if (rest === "" || rest.startsWith("#") || line.startsWith("---")) valueFrom = Infinity;
    else valueFrom = key ? column + 1 : indent + dashes.trimEnd().length;
    if (!key) continue;

    const table = tables.find((open) => open.column === column);
    if (table?.keys.has(key)) {
      const hint = 'join the two, or start a new entry with "- "';
      throw new SecopsError(`Cannot load ${name}:${index + 1}: \`${key}\` is given twice: ${hint}`);
    }
    if (table) table.keys.add(key);
    else tables.push({ column, keys: new Set([key]) });
  }
}
