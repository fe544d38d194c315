/** Text as a chat message may carry it. */

import { defang, visible } from "../../base/mod.ts";
import { redact } from "../../base/redact/mod.ts";

/** Twilio's limit. How it counts is not documented, so the whole document keeps within it, in UTF-16 units. */
const REPLY_LENGTH = 1600;

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };
const LOOK_ALIKES: Record<string, string> = { "*": "∗", _: "ˍ", "~": "∼", "`": "ˋ", "@": "(at)" };
/** An underscore inside a word formats nothing, and `id_rsa` should stay as it is. */
const MARKUP = /[*~`@]|(?<![a-z\d])_|_(?![a-z\d])/gi;

/** Telemetry as part of one line: it holds no secret, and cannot format, mention or link. */
export function inert(text: string, length: number): string {
  const plain = visible(redact(text))
    .replace(/\p{Noncharacter_Code_Point}/gu, "\ufffd")
    .replace(/[。．｡]/g, ".");
  const safe = defang(plain)
    .replace(/(?<=[^\s./~[])\.(?=\p{L}{2})/gu, "[.]")
    .replace(MARKUP, (mark) => LOOK_ALIKES[mark] ?? "");
  if (escapeXml(safe).length <= length) return safe;
  let kept = "";
  for (const character of safe) {
    if (escapeXml(kept + character).length >= length) break;
    kept += character;
  }
  return `${kept}…`;
}

/** With no text, the provider sends no reply. */
export function twiml(text?: string): string {
  const message = text === undefined ? "" : `<Message>${escapeXml(text)}</Message>`;
  return `<?xml version="1.0" encoding="UTF-8"?><Response>${message}</Response>`;
}

/** The message with as many of its `items` as fit. */
export function fitted(items: string[], compose: (shown: string[]) => string[]): string {
  for (let count = items.length; ; count--) {
    const text = compose(items.slice(0, count)).join("\n");
    if (count === 0 || twiml(text).length <= REPLY_LENGTH) return text;
  }
}

function escapeXml(text: string): string {
  return text.replace(/[&<>]/g, (character) => ENTITIES[character] ?? "");
}
