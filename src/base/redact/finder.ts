import type { Span } from "./secret.ts";

/** Finds one family of secrets. */
export interface Finder {
  /** Strings of three characters or more, in any letter case. A text that holds none of them is not searched. */
  cues: string[];
  find(text: string): Span[];
}

/**
 * Calls `read` for each match of the global `pattern`, with the offset at which the match ends. The search resumes
 * after each secret, so that a long one is read only once.
 */
export function scan(
  text: string,
  pattern: RegExp,
  read: (end: number, match: RegExpExecArray) => Span | Span[] | undefined,
): Span[] {
  const secrets: Span[] = [];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const found = read(pattern.lastIndex, match);
    if (!found) continue;
    for (const secret of Array.isArray(found) ? found : [found]) {
      secrets.push(secret);
      pattern.lastIndex = Math.max(pattern.lastIndex, secret.end);
    }
  }
  return secrets;
}

/** A global pattern for `shape` at the start of a word, which `\b` would miss after an escape such as `\n` or `%3D`. */
export function wordPattern(shape: RegExp): RegExp {
  return new RegExp(String.raw`(?<=^|[^A-Za-z0-9]|\\[nrt]|%[0-9A-F]{2})(?:${shape.source})`, `g${shape.flags}`);
}

/** What the sticky `pattern` matches at `offset`. */
export function matchAt(text: string, offset: number, pattern: RegExp): string | undefined {
  pattern.lastIndex = offset;
  return pattern.exec(text)?.[0];
}

/** The few characters before `offset`: enough to judge a context, and bounded so that time stays linear. */
export function textBefore(text: string, offset: number): string {
  return text.slice(Math.max(0, offset - 48), offset);
}
