/** Keys of no known format and with nothing around them to say what they are, recognised by looking generated. */

import { matchAt, textBefore } from "./finder.ts";
import { isNotAKey, isPayload, isPublicData, NAMES_IDENTIFIER } from "./lookalikes.ts";
import { findMixedRuns, type Run } from "./mixed-runs.ts";
import { hasBothCases, isHex, piecesOf, randomnessBits, UUID } from "./randomness.ts";
import type { Span } from "./secret.ts";

const KIND = "random";
const MIN_RUN_LENGTH = 20;
const MIN_RUN_STEPS = 3;
/** Base64's padding, and not the `=` before a value. */
const PADDING = /={1,2}(?![\w$])/y;
const PUBLIC_BLOCK =
  /-----BEGIN (?:[A-Z\d]{1,16} ){0,3}(?:CERTIFICATE|PUBLIC|SIGNATURE|CRL)[A-Z ]{0,16}-----(?:[A-Za-z\d+/=]{1,80}(?=[\r\n"']|\\[nr]| [\w+/]{40}| -|$)|\s|\\{1,4}[nr]){0,512}/g;

/** A prefix that says "key". After it less randomness is needed, and hexadecimal digits will do. */
const KEY_PREFIX =
  /^(?:[A-Za-z\d]{1,16}[_.-]){0,3}?(?:sk|ak|rk|sak|pat|key|apikey|api|tok|tkn|token|sec|secret|live|priv|auth)[_.-]|_secret_/i;
const HEX_KEY = new RegExp(
  String.raw`^(?!.*(?:cache|idempot|commit|sha|build))(?:(?:[a-z\d]{1,16}[_-]){0,2}(?:sk|ak|pat|key|apikey|tok|token|secret|live)[_-]|(?:[a-z\d]{1,16}_){0,2}api_|[a-z]{2,8}_(?:test|prod)_)(?:[a-z\d]{1,8}[_-]){0,2}(?:[\da-f]{24,128}|${UUID.source})$`,
  "i",
);
/** Words that stand before a digest, as in `cache-…` and `pr-…`. */
const DIGEST_LABEL =
  /^(?:sha|md5|blob|tree|git|rev|ref|hash|cache|build|test|image|img|layer|data|node|lock|src|out|log|db|pr|mr|ci|rc|qa|dev|tag|app|web|api|pkg|bin|lib|run|job|v\d*)[_-]/i;
/** Hexadecimal keys in shapes that no digest, UUID or trace ID has. */
const HEX_SHAPES = [
  // A vendor's short prefix, or any prefix before a number of an odd length.
  /^(?:[a-z][a-z\d]{1,4}_(?:v\d_)?|[a-z]{2,3}-|[A-Z]{2,4}[_-]|SK)(?:[\da-f]{32,128}|[\dA-F]{32,128})$/,
  /^[a-z]{2,12}[_-](?:[\da-f]{36}|[\da-f]{42,62})$/,
  // Several numbers, unless they are two digests.
  /^(?!(?:[\da-f]{40}|[\da-f]{64})[_.-](?:[\da-f]{40}|[\da-f]{64})$)(?=.*[\da-f]{32})[\da-f]{16,64}[_.-][\da-f]{16,64}$/,
  /^(?:[a-z\d]{1,8}\.)?(?:[\da-f-]{36}\.)?[\da-f]{32}\.[\da-f]{32}$|^[\da-f]{32}(?:-[\da-f]{8}){2}$/,
  // A number, and a secret half in both cases.
  /^[\da-f]{32}\.(?![A-Z]?[a-z]+(?:[A-Z][a-z]{2,})*\d*$)[A-Za-z\d]{16}$/,
];
const LONG_HEX = /[\da-f]{32}/i;
/** Before the secret half of `id:secret`. */
const KEY_ID = new RegExp(String.raw`(?:${UUID.source}|\b\d\/\d{12,20}|\b[\da-f]{16,24}):$`);
/** Before the value of a variable. With 32 hexadecimal digits it is a key, unless its name says what else it is. */
const VARIABLE =
  /(?:^|[\s"'])(?!\w*(?:ID|HASH|MD5|SUM|SHA|REV|TAG|DIGEST|EXPECTED|ACTUAL|ZONE|ACCOUNT|NAMESPACE|TENANT|PROJECT|TRACE|DB|DATABASE|PAGE|RUN|JOB|BUILD|VERSION|GIST))[A-Z][A-Z\d_]{2,}=["']?$/;
const PREFIX = /^[A-Za-z][A-Za-z\d]{1,15}[_-]/;
const FILE_OR_HOST = /\.(?:[a-z][a-z\d]{0,3}|[a-z]{5,14}|woff2)$/;
const HOST = /^(?:\/\/|(?:[\w-]+\.)+[a-z]{2,}\/|\d{2,5}\/)/;
const FOLDER = /^\.?(?:[A-Z]?[a-z]{2,}(?:[_.-][a-z\d]+)*|\.)$/;
/** After these, a URL names a document, a video or a file. */
const CONTENT_SEGMENT =
  /^(?:d|e|s|p|c|id|u|dp|fi|fo|docs?|documents?|files?|folders?|drives?|items?|design|board|proto|channel|playlist|tracks?|album|artist|episode|show|watch|embed|status|posts?|pages?|photos?|images?|videos?|assets|static|_next|chunks|blobs?|tree|commit|ip[fn]s|tx|address|users?|customers?|orders?|sessions?|deployments?|projects?|artifacts?|runs?|jobs?|messages?|threads?|records?|objects?|events?|spreadsheets|calendars|packages|maps|place)$/;
const CONTENT_HOST =
  /(?:^|[./])(?:github|githubusercontent|gitlab|google|googleusercontent|gstatic|youtube|spotify|vercel|notion|medium|linkedin|twitter|x|amazon|sharepoint|dropbox|stackoverflow|npmjs|imgur|unsplash|cloudfront|\w*cdn|img|images|static|media|paste\w*|transfer|gofile|requestbin)\.[\w.]+$/;

const MIN_LENGTH = { keyPrefix: 16, prefix: 20, bare: 24, bareOneCase: 32 };
const MIN_BITS = { keyPrefix: 0, other: 3 };
const MIN_BITS_EACH = 0.1;

/** The stretch of pieces with the most evidence of randomness, which leaves out the words before and after a key. */
function mostRandomStretch(pieces: string[]): { pieces: string[]; bits: number } {
  const scores = pieces.map((piece) => (isHex(piece) ? 0 : randomnessBits(piece)));
  let best = { from: 0, to: 0, bits: 0 };
  for (let from = 0, to = 0, bits = 0; to < pieces.length; to++) {
    bits += scores[to] ?? 0;
    if (bits < 0) [from, bits] = [to + 1, 0];
    else if (bits >= best.bits) best = { from, to: to + 1, bits };
  }
  // A short piece of a key can read like a word by chance, but is seldom written like one.
  const isOdd = (at: number): boolean =>
    /[a-z\d][A-Z]|[A-Z]{2}[a-z]|\d[a-z]/.test(pieces[at] ?? "") && (scores[at] ?? 0) > -4;
  while (best.bits > 0 && isOdd(best.from - 1)) best.from--;
  while (best.bits > 0 && isOdd(best.to)) best.to++;
  return { pieces: pieces.slice(best.from, best.to), bits: best.bits };
}

function isRandomKey(word: string): boolean {
  if (word.length < MIN_RUN_LENGTH || FILE_OR_HOST.test(word.slice(-15))) return false;
  const head = word.slice(0, 256);
  if (HEX_KEY.test(head)) return true;
  const hasKeyPrefix = KEY_PREFIX.test(head);
  if (isPublicData(head) || (!head.includes("_secret_") && isNotAKey(head, hasKeyPrefix))) return false;

  if (LONG_HEX.test(head) && !DIGEST_LABEL.test(head) && HEX_SHAPES.some((shape) => shape.test(head))) return true;

  const { pieces, bits } = mostRandomStretch(piecesOf(head));
  const letters = pieces.filter((piece) => !isHex(piece));
  const longest = Math.max(0, ...letters.map(({ length }) => length));
  const isMixed = letters.some(hasBothCases);
  // In one case, separators lie between words. In a key of both cases they may be part of its alphabet.
  const length = isMixed ? pieces.join("-").length : longest;
  if (longest < 8 || length / pieces.length < 4) return false;
  if (hasKeyPrefix && length >= MIN_LENGTH.keyPrefix && bits > MIN_BITS.keyPrefix) return true;
  const needed = PREFIX.test(head) && (isMixed || longest >= 24) ? "prefix" : isMixed ? "bare" : "bareOneCase";
  const size = letters.join("").length;
  return size >= 14 && length >= MIN_LENGTH[needed] && bits >= Math.max(MIN_BITS.other, size * MIN_BITS_EACH);
}

function keyAt(start: number, word: string): Span[] {
  return isRandomKey(word) ? [{ start, end: start + word.length, kind: KIND }] : [];
}

/** Judges the names between slashes one by one. `isJudged` gets each with the one before it. */
function keysInSegments(start: number, run: string, isJudged: (segment: string, before: string) => boolean): Span[] {
  let offset = start;
  return run.split("/").flatMap((segment, index, segments) => {
    const at = offset;
    offset += segment.length + 1;
    return segment.length >= MIN_RUN_LENGTH && isJudged(segment, segments[index - 1] ?? "") ? keyAt(at, segment) : [];
  });
}

function isPath(run: string, lead: string): boolean {
  if (/^(?:~|\.\.?)\//.test(run) || /[$}]$/.test(lead) || FILE_OR_HOST.test(run.slice(-15))) return true;
  const folders = run.slice(0, 512).split("/");
  const named = folders.filter((name) => FOLDER.test(name) && (name.length > 2 || name === "."));
  if (named.length === 0) return false;
  // Base64 has a short word between two slashes now and then.
  const isBase64 =
    /^[A-Za-z\d+/]+=*$/.test(run) && (/[+=]/.test(run) || !named.includes(folders[0] || (folders[1] ?? "")));
  return !isBase64 || named.join("").length > run.slice(0, 512).length / 8;
}

function keysInRun(start: number, run: string, lead: string): Span[] {
  if (isHex(run)) {
    const isKey = run.length >= 32 && (KEY_ID.test(lead) || (run.length === 32 && VARIABLE.test(lead)));
    return isKey ? [{ start, end: start + run.length, kind: KIND }] : [];
  }
  const whole = (): Span[] => keyAt(start, run).filter(() => !NAMES_IDENTIFIER.test(lead));
  if (!run.includes("/")) return lead.endsWith("\\") ? [] : whole();
  const hasKeyPrefix = (segment: string): boolean => KEY_PREFIX.test(segment.slice(0, 80));
  const host = HOST.exec(run.slice(0, 256))?.[0];
  if (host !== undefined && (!/^[\d/]+$/.test(host) || lead.endsWith(":"))) {
    const isContent = CONTENT_HOST.test(/^\/*([^/]{0,100})/.exec(run)?.[1] ?? "");
    return keysInSegments(start, run, (segment, before) =>
      before === "" ? false : hasKeyPrefix(segment) || !(isContent || CONTENT_SEGMENT.test(before)),
    );
  }
  // In sed's `s/old/new/`, the slashes only divide.
  if (run.startsWith("s/") && /\/g?$/.test(run.slice(-2))) return keysInSegments(start, run, () => true);
  if (isPath(run, lead)) return keysInSegments(start, run, hasKeyPrefix);
  return whole();
}

function keysAround(text: string, { start: from, end: to }: Run): Span[] {
  const found = text.slice(from, to);
  // An escape such as `\n` or `%3D`, a flag's dashes and a sentence's full stop are no part of the key.
  const skipped = text[from - 1] === "\\" ? /^[nrt]/ : text[from - 1] === "%" ? /^[\dA-F]{2}/ : /^--(?=[a-z]{3})/;
  const start = from + (skipped.exec(found)?.[0].length ?? 0);
  let end = to + (matchAt(text, to, PADDING)?.length ?? 0);
  while (text[end - 1] === ".") end--;
  const [run, lead] = [text.slice(start, end), textBefore(text, start)];
  return isPayload(run, lead, text.slice(end, end + 48)) ? [] : keysInRun(start, run, lead);
}

export function mayBeRandomKey({ start, end, steps }: Run): boolean {
  return end - start >= MIN_RUN_LENGTH && steps >= MIN_RUN_STEPS;
}

export function findRandomKeys(whole: string): Span[] {
  const text = whole.includes("-----BEGIN ") ? whole.replace(PUBLIC_BLOCK, ({ length }) => " ".repeat(length)) : whole;
  return findMixedRuns(text).flatMap((run) => (mayBeRandomKey(run) ? keysAround(text, run) : []));
}
