/** The text that replaces a secret. */
export const MASK = "[REDACTED]";

/** Where a secret's value lies in a text, as UTF-16 offsets with `end` excluded, and what sort it is. */
export interface Span {
  start: number;
  end: number;
  kind: string;
}

/** How a secret was recognised: by a known format, by what stands around it, or only because it looks generated. */
export type Basis = "format" | "context" | "randomness";

export interface Secret extends Span {
  basis: Basis;
}
