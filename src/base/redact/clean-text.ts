import { shorten } from "../mod.ts";
import { redact } from "./redact.ts";

/** Redacts and shortens text from outside. It is redacted first, since half of a secret would not be recognised. */
export function cleanText(text: string, length: number): string {
  return shorten(redact(text), length);
}
