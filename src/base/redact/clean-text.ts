import { shorten } from "../mod.ts";
import { redact, redactIdentifier } from "./redact.ts";

/** Redacts and shortens text from outside. It is redacted first, since half of a secret would not be recognised. */
export function cleanText(text: string, length: number): string {
  return shorten(redact(text), length);
}

/** Like `cleanText`, for an ID, a session's name or a locator. */
export function cleanIdentifier(text: string, length: number): string {
  return shorten(redactIdentifier(text), length);
}
