/** What a terminal would obey or a reader could not see: controls, direction marks, zero-width and filler characters. */
const HIDDEN = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu;
const NAMED: Record<string, string> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

/** Text that is safe to print on one line: each hidden character is spelled out, as `\x1b` or `\u202e`. */
export function visible(text: string): string {
  return text.replace(HIDDEN, (character) => NAMED[character] ?? escapeCodePoint(character.codePointAt(0) ?? 0));
}

/** JSON that is safe to print: the same value, with the hidden characters that JSON allows raw escaped as well. */
export function visibleJson(value: unknown, indent = 2): string {
  return JSON.stringify(value, null, indent).replace(HIDDEN, (character) =>
    // A raw line break can only be the indentation's own.
    character === "\n" ? character : character.split("").map(escapeUnit).join(""),
  );
}

function escapeCodePoint(code: number): string {
  const hex = code.toString(16);
  if (code <= 0xff) return `\\x${hex.padStart(2, "0")}`;
  return code <= 0xffff ? `\\u${hex.padStart(4, "0")}` : `\\u{${hex}}`;
}

function escapeUnit(unit: string): string {
  return `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
}
