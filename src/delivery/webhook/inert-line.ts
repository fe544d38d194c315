import { defang, shorten, visible } from "../../base/mod.ts";
import { redact } from "../../base/redact/mod.ts";

/** Signs that read alike, and mean nothing to a chat service. Escapes would differ from one service to the next. */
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
/** One underscore inside a word formats nothing, and file names are full of them. */
const ACTIVE = /[@<>*~`|&#]|(?<![a-z\d])_|_(?![a-z\d])/gi;

/** Hostile text as one redacted line that cannot mention, format or link. */
export function inertLine(text: string, length: number): string {
  const line = defang(visible(redact(text).replace(/\s+/g, " ").trim()))
    .replace(ACTIVE, (sign) => LOOKALIKES[sign] ?? "")
    .replaceAll("](", "] (")
    // The name of an emoji, or a scheme that needs no slashes.
    .replace(/:(?=[a-z+-][\w+-]*:)|(?<=\b(?:mailto|tel|sms)):/gi, "꞉");
  return shorten(line, length);
}
