import { visible } from "../../base/mod.ts";

/** Safe in an element and in a quoted attribute. Hidden characters are spelled out. */
export function escapeHtml(text: string): string {
  return Bun.escapeHTML(visible(text));
}
