import { type Finder, matchAt, scan } from "./finder.ts";
import type { Span } from "./secret.ts";

const KIND = "private-key";
const BEGIN = /BEGIN [A-Z0-9 ]{0,24}PRIVATE KEY(?: BLOCK)? ?-{0,5}/g;
const END = /-----END [A-Z0-9 ]{0,24}PRIVATE KEY/g;
const PUTTY = /Private-Lines: \d{1,3}/g;

/** What lies between two lines of a key: line breaks, escaped or not, quoting, line numbers, armour headers. */
const GAP =
  /(?:\\{1,8}[nrt]|[\s"',\\>#]|[+.-](?=[\s"'])|\d{1,6}[\t→:|]|(?:Proc-Type|DEK-Info|Version|Comment): [\w ,.:/()"@-]{0,80}){0,128}/y;
const LINE = /[A-Za-z0-9+/=_]+/y;
const CLOSING = /-{1,5} ?END|Private-MAC|…|$/y;
const FULL_LINE = 20;

/**
 * The key material from `offset` on. It is followed line by line, not up to the END marker, so that a key that was cut
 * off is still found, and a command placed between two markers is not masked.
 */
function bodyAt(text: string, offset: number): Span | undefined {
  const start = offset + (matchAt(text, offset, GAP)?.length ?? 0);
  let end = start;
  // A short line counts only when the key goes on or closes right after it. Otherwise it is the next command.
  for (let at = start, shortLines = 0; shortLines < 3; ) {
    const line = matchAt(text, at, LINE);
    if (!line) break;
    const lineEnd = at + line.length;
    at = lineEnd + (matchAt(text, lineEnd, GAP)?.length ?? 0);
    const closes = matchAt(text, at, CLOSING) !== undefined && (at < text.length || shortLines === 0);
    shortLines = line.length >= FULL_LINE ? 0 : shortLines + 1;
    if (shortLines === 0 || closes) end = lineEnd;
  }
  return end > start ? { start, end, kind: KIND } : undefined;
}

/** Matches backwards from an END marker, for a key whose beginning was cut off, as by `tail`. */
const TAIL = /(?<=((?:[A-Za-z0-9+/=]{40,80}\r?\n){1,128}(?:[A-Za-z0-9+/=]{1,39}\r?\n)?))/y;

function bodyBefore(text: string, offset: number): Span | undefined {
  TAIL.lastIndex = offset;
  const body = TAIL.exec(text)?.[1];
  if (!body) return undefined;
  const start = offset - body.length;
  return { start, end: start + body.trimEnd().length, kind: KIND };
}

/** PEM, OpenSSH, PGP and PuTTY private keys. The markers stay, to say what was there. */
export const PRIVATE_KEYS: Finder[] = [
  { cues: ["PRIVATE KEY"], find: (text) => scan(text, BEGIN, (end) => bodyAt(text, end)) },
  { cues: ["PRIVATE KEY"], find: (text) => scan(text, END, (_, match) => bodyBefore(text, match.index)) },
  { cues: ["Private-Lines"], find: (text) => scan(text, PUTTY, (end) => bodyAt(text, end)) },
];
