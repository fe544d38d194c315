import { shorten } from "../mod.ts";
import { redact } from "./redact.ts";

/** Text from outside, made fit to store. It is redacted before it is cut, so that no half of a secret stays. */
export function cleanText(text: string, length: number): string {
  return shorten(redact(text), length);
}
