import { defang, shorten, visible } from "../../base/mod.ts";
import { redact } from "../../base/redact/mod.ts";

/** Characters that look the same but mean nothing to a chat service. Escaping would differ from service to service. */
const LOOKALIKES: Record<string, string> = {
  "@": "＠",
  "<": "‹",
  ">": "›",
  "*": "∗",
  _: "＿",
  "~": "∼",
  "`": "ˋ",
  "|": "¦",
  "&": "＆",
  "#": "＃",
};
/** A single underscore inside a word is left alone: it formats nothing, and file names are full of them. */
const MARKUP = /[@<>*~`|&#]|(?<![a-z\d])_|_(?![a-z\d])/gi;

/** Turns untrusted text into one redacted line that cannot mention anyone, apply formatting or form a link. */
export function sanitiseLine(text: string, length: number): string {
  const line = defang(visible(redact(text).replace(/\s+/g, " ").trim()))
    .replace(MARKUP, (character) => LOOKALIKES[character] ?? "")
    .replaceAll("](", "] (")
    // Breaks up emoji codes such as `:fire:`, and URL schemes that need no slashes.
    .replace(/:(?=[a-z+-][\w+-]*:)|(?<=\b(?:mailto|tel|sms)):/gi, "꞉");
  return shorten(line, length);
}
