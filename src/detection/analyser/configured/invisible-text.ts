/** Text in characters that a model reads and a person does not see. */

const FLAG = /\u{1f3f4}[\u{e0030}-\u{e007a}]{4,6}\u{e007f}/gu;
const TAGS = /[\u{e0020}-\u{e007e}]/gu;
const TAG_OFFSET = 0xe0000;
const MIN_TAGS = 8;
/** An emoji or a script that needs such characters never has this many in a row. */
const RUN = /\p{Default_Ignorable_Code_Point}{16}/u;
/** A right-to-left override in front of Latin letters shows them backwards. */
const REVERSED = /\u202e[ -~]{12}/;
const INVISIBLE = /\p{Default_Ignorable_Code_Point}/gu;
const SPLIT_WORD = /[a-z][\u200b-\u200d\u2060-\u2064\ufeff]+[a-z]/i;

/** Describes text that is invisible as a whole, which has no honest use. */
export function findInvisibleText(text: string): string | undefined {
  const plain = text.replace(FLAG, "");
  const tags = plain.match(TAGS) ?? [];
  if (tags.length >= MIN_TAGS) {
    const letters = tags.map((tag) => String.fromCharCode((tag.codePointAt(0) ?? 0) - TAG_OFFSET));
    return `Hidden in Unicode tag characters: ${letters.join("")}`;
  }
  if (RUN.test(plain)) return "Data is hidden in a run of invisible characters";
  return REVERSED.test(plain) ? "Text is shown backwards by a direction override" : undefined;
}

export function withoutInvisible(text: string): string {
  return text.replace(INVISIBLE, "");
}

/** Invisible characters inside a word keep a search from finding it. */
export function hasSplitWords(text: string): boolean {
  return SPLIT_WORD.test(text);
}
