/** Makes text safe and short enough for a WhatsApp reply. */

import { defang, visible } from "../../base/mod.ts";
import { redact } from "../../base/redact/mod.ts";

/** Twilio's limit. It does not document how it counts, so the whole XML document is kept within it, in UTF-16 units. */
const MAX_REPLY_LENGTH = 1600;

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };
const LOOK_ALIKES: Record<string, string> = { "*": "∗", _: "ˍ", "~": "∼", "`": "ˋ", "@": "(at)" };
/** An underscore inside a word formats nothing, and `id_rsa` should stay as it is. */
const MARKUP = /[*~`@]|(?<![a-z\d])_|_(?![a-z\d])/gi;

/** Makes text from telemetry safe to quote in a line: no secrets, formatting, mentions or links. */
export function sanitise(text: string, length: number): string {
  const plain = visible(redact(text))
    .replace(/\p{Noncharacter_Code_Point}/gu, "\ufffd")
    .replace(/[。．｡]/g, ".");
  const safe = defang(plain)
    .replace(/(?<=[^\s./~[])\.(?=\p{L}{2})/gu, "[.]")
    .replace(MARKUP, (character) => LOOK_ALIKES[character] ?? "");
  if (escapeXml(safe).length <= length) return safe;
  let kept = "";
  for (const character of safe) {
    if (escapeXml(kept + character).length >= length) break;
    kept += character;
  }
  return `${kept}…`;
}

/** Twilio's XML response. With no text, Twilio sends no reply. */
export function toTwiml(text?: string): string {
  const message = text === undefined ? "" : `<Message>${escapeXml(text)}</Message>`;
  return `<?xml version="1.0" encoding="UTF-8"?><Response>${message}</Response>`;
}

/** Composes a message with as many of `items` as fit in one reply. */
export function fitInReply(items: string[], compose: (shown: string[]) => string[]): string {
  for (let count = items.length; ; count--) {
    const text = compose(items.slice(0, count)).join("\n");
    if (count === 0 || toTwiml(text).length <= MAX_REPLY_LENGTH) return text;
  }
}

function escapeXml(text: string): string {
  return text.replace(/[&<>]/g, (character) => ENTITIES[character] ?? "");
}
