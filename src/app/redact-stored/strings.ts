/** Finds the free text in a stored value, which may be JSON, and replaces it without changing the rest. */
import { ENTITY_TYPES } from "../../contracts/mod.ts";

/** `name` is text that is often random and is never a command, such as a locator. IDs are never changed. */
export type Format = "text" | "name" | "json";

export interface StoredString {
  text: string;
  isName: boolean;
  /** What stood before it in the command: an effect keeps a program apart from its arguments. */
  lead: string;
}

const STRING = /(?:"(\w+)":\s*)?("[^"\\]*(?:\\.[^"\\]*)*")/g;
const ID_KEY =
  /^(?:id|\w+_id|callId|session|thread|call|parent|refers_to|spawned_by|rule|kind|time|\w*hash|digest|seal|revision)$/;
const NAME_KEY = /^(?:locator|tool|session_key|project|model|actor|author)$/;
const ENTITY_ID = new RegExp(`^(?:pkg|pkgver|case|${ENTITY_TYPES.join("|")}):[\\w.-]+:\\S+$`);

export function mapStrings(stored: string, format: Format, change: (found: StoredString) => string): string {
  const apply = (found: StoredString): string => (ENTITY_ID.test(found.text) ? found.text : change(found));
  if (format !== "json") return apply({ text: stored, isName: format === "name", lead: "" });
  let target = "";
  return stored.replace(STRING, (whole, key: string = "", literal: string) => {
    if (ID_KEY.test(key)) return whole;
    const text = parseString(literal);
    const changed = apply({ text, isName: NAME_KEY.test(key), lead: key === "value" ? `${target} ` : "" });
    if (key === "target") target = text;
    return changed === text ? whole : whole.slice(0, -literal.length) + JSON.stringify(changed);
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
