/** Finds the free text in a stored record, whose values may be JSON, and replaces it without changing the rest. */
import { ENTITY_TYPES } from "../../contracts/mod.ts";

/**
 * `name` is text that is often random and is never a command, such as a locator. `tool` is the name of the tool that the
 * values after it are about. IDs are never changed.
 */
export type Format = "text" | "name" | "tool" | "json";

/** One row or line. */
export type StoredRecord = readonly (readonly [stored: string, format: Format])[];

export interface StoredString {
  text: string;
  isName: boolean;
  /** What stood before it in the command: an effect keeps a program apart from its arguments. */
  lead: string;
  /** The tool that was last named in the record. */
  tool: string;
}

const STRING = /(?:"(\w+)":\s*)?("[^"\\]*(?:\\.[^"\\]*)*")/g;
const ID_KEY =
  /^(?:id|\w+_id|callId|session|thread|call|parent|refers_to|spawned_by|rule|time|\w*hash|digest|seal|revision)$/;
const NAME_KEY = /^(?:locator|tool|session_key|project|model|actor|author)$/;
const FREE_KEY = /^(?:value|reason|summary|text)$/;
const FIXED_WORD = /^[a-z_-]{1,24}$/;
const ENTITY_ID = new RegExp(`^(?:pkg|pkgver|case|${ENTITY_TYPES.join("|")}):[\\w.-]+:\\S+$`);

/** An ID, or a word such as a runtime, a class or a field's name. A password may be the same word. */
function isStructure(key: string, text: string): boolean {
  if (key === "call" && text.includes(" ")) return false;
  return ID_KEY.test(key) || (FIXED_WORD.test(text) && !FREE_KEY.test(key) && key !== "tool");
}

/** Returns the record's new values. */
export function mapStrings(record: StoredRecord, change: (found: StoredString) => string): string[] {
  let [tool, target] = ["", ""];
  const apply = (text: string, isName: boolean, lead = ""): string =>
    ENTITY_ID.test(text) ? text : change({ text, isName, lead, tool });

  function mapLiteral(whole: string, key = "", literal = ""): string {
    const text = parseString(literal);
    if (key === "tool") tool = text;
    if (key === "target") target = text;
    if (isStructure(key, text)) return whole;
    const changed = apply(text, NAME_KEY.test(key), key === "value" ? `${target} ` : "");
    return changed === text ? whole : whole.slice(0, -literal.length) + JSON.stringify(changed);
  }

  return record.map(([stored, format]) => {
    if (format === "tool") tool = stored;
    return format === "json" ? stored.replace(STRING, mapLiteral) : apply(stored, format !== "text");
  });
}

/** A line that was cut short or edited may have a broken escape, and is then searched as it stands. */
function parseString(literal: string): string {
  try {
    return literal.includes("\\") ? JSON.parse(literal) : literal.slice(1, -1);
  } catch {
    return literal.slice(1, -1);
  }
}
