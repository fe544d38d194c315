/** Reads values out of parsed JSON without trusting their types. */

import type { Fields } from "../../../base/mod.ts";
import { fieldsOf, listOf } from "../../../base/mod.ts";

/** The value if it is a non-empty string. */
export function stringOf(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

/** The non-empty strings in a value that is either one string or a list. */
export function stringsOf(value: unknown): string[] {
  return [value].flat().filter((item): item is string => stringOf(item) !== undefined);
}

/** The value of the first of these fields that holds a non-empty string. */
export function firstString(fields: Fields, names: readonly string[]): string | undefined {
  for (const name of names) {
    const value = stringOf(fields[name]);
    if (value !== undefined) return value;
  }
  return undefined;
}

/** The text of a message's content, which is a string or a list of blocks. */
export function contentText(content: unknown): string {
  if (typeof content === "string") return content;
  let text = "";
  for (const block of listOf(content)) {
    const part = stringOf(block) ?? stringOf(fieldsOf(block).text);
    if (part !== undefined) text = text === "" ? part : `${text}\n${part}`;
  }
  return text;
}
