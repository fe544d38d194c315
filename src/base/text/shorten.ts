/** At most `length` code units, ending in `…` if it was cut, and never in half a character. */
export function shorten(text: string, length: number): string {
  return (text.length > length ? `${text.slice(0, length - 1)}…` : text).toWellFormed();
}

/** A text that is longer than `length` loses its middle, which becomes a line break. */
export function bothEnds(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length / 2)}\n${text.slice(-length / 2)}` : text;
}
