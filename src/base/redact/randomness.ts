/** Tells generated text from names, by how much likelier each character is in the one than in the other. */

import { lazy } from "../mod.ts";

/** For each letter from a to z, the letters that often follow it. These are 97% of the pairs in code and its docs. */
const FOLLOWERS =
  "bcdfgiklmnprstuvwxy aeijlorsu acehiklortuy adegilorsu abcdefgilmnopqrstvwxy aefilortu aehilnorsu aeiortu abcdefglmnoprstvxz aeosu aeins adeilostuvy abeilmopsu acdefgiklnopstuvy abcdfgiklmnoprstuvwx aehiloprstu lu abcdegiklmnorstuvy acehiklopqstuwy acehiloprstuwy abcdegilmnprst aeio aehinors eipt npst aeio";
const commonPairs = lazy(() => {
  const pairs = new Uint8Array(32 * 32);
  for (const [index, followers] of FOLLOWERS.split(" ").entries()) {
    for (const letter of followers) pairs[(index + 1) * 32 + (letter.charCodeAt(0) & 31)] = 1;
  }
  return pairs;
});

const [LOWER, UPPER, DIGIT] = [0, 1, 2];
/** Bits of evidence for randomness in a step between classes of character. The row is the class before the step. */
const STEP_BITS = [-0.95, 1.2, 1.7, -0.6, 0.5, 1.7, 1.6, 0.5, -1.9];
const ONE_CASE_STEP_BITS = [-0.35, 0, 1.8, 0, -0.35, 1.8, 1.2, 1.2, -1.2];
const COMMON_PAIR_BITS = -1.2;
const RARE_PAIR_BITS = 2.8;
/** Between capitals and digits, a name has words: not one small letter, nor several with no vowel. */
const NON_WORD = /(?<![a-z])(?:[a-z]|(?<![AEIOU])[b-df-hj-np-tv-xz]{2,8})(?![a-z])/g;
const NON_WORD_BITS = 1.5;

function classOf(code: number): number {
  return code >= 97 ? LOWER : code >= 65 ? UPPER : DIGIT;
}

export function hasBothCases(text: string): boolean {
  return /[a-z]/.test(text) && /[A-Z]/.test(text);
}

/** For letters and digits with no separator: about +1.5 a character if they are random, and -1.3 if they are a name. */
export function randomnessBits(piece: string): number {
  const pairs = commonPairs();
  const steps = hasBothCases(piece) ? STEP_BITS : ONE_CASE_STEP_BITS;
  let bits = 0;
  for (let at = 1; at < piece.length; at++) {
    const before = piece.charCodeAt(at - 1);
    const code = piece.charCodeAt(at);
    // Padding and rules repeat one character.
    if (code === before && code === piece.charCodeAt(at - 2)) continue;
    const from = classOf(before);
    const to = classOf(code);
    bits += steps[from * 3 + to] ?? 0;
    const isInsideWord = from !== DIGIT && (to === from || to === LOWER);
    if (isInsideWord) bits += pairs[(before & 31) * 32 + (code & 31)] ? COMMON_PAIR_BITS : RARE_PAIR_BITS;
  }
  return steps === STEP_BITS ? bits + NON_WORD_BITS * (piece.match(NON_WORD)?.length ?? 0) : bits;
}

const SEPARATOR = /[^A-Za-z\d]+/;
const JUDGED_LENGTH = 256;
export const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/i;

/** The runs of letters and digits at the start of a text, which is enough to judge it by. */
export function piecesOf(text: string): string[] {
  return text.slice(0, JUDGED_LENGTH).split(SEPARATOR);
}

export function isHex(piece: string): boolean {
  return /^(?:[\da-f]+|[\dA-F]+|0x[\da-fA-F]+)$/.test(piece);
}

/** Whether a value in a place that suggests a key was generated. Here hexadecimal digits and UUIDs count. */
export function looksGenerated(value: string): boolean {
  if (value.length < 12 || /[[\]()]|:\/\//.test(value.slice(0, JUDGED_LENGTH))) return false;
  const pieces = piecesOf(value);
  if (UUID.test(pieces.join("-")) || pieces.some((piece) => piece.length >= 16 && isHex(piece))) return true;
  const random = pieces.filter((piece) => !isHex(piece) && randomnessBits(piece) > 0);
  const text = random.join("");
  const bits = random.reduce((sum, piece) => sum + randomnessBits(piece), 0);
  if (text.length >= 12 && bits >= 4 && (hasBothCases(text) || random.some(({ length }) => length >= 12))) return true;
  return pieces.some((piece) => piece.length >= 16 && (piece.match(/\d[a-z]/gi)?.length ?? 0) >= 3);
}
