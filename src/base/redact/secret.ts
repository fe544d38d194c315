/** The text that replaces a secret. */
export const MASK = "[REDACTED]";

/** Where a secret's value lies in a text, as UTF-16 offsets with `end` excluded, and what sort it is. */
export interface Secret {
  start: number;
  end: number;
  kind: string;
}
