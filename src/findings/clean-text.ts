import { redact } from "../redact/mod.ts";

/** Text from outside, made fit to store. It is redacted before it is cut, so that no half of a secret stays. */
export function cleanText(text: string, length: number): string {
  const redacted = redact(text);
  return (redacted.length > length ? `${redacted.slice(0, length - 1)}…` : redacted).toWellFormed();
}
