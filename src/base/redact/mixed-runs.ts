/** A cheap first look for generated text. Most texts have none, and need no table of vendors and no test of randomness. */

/** A run of characters that a key can be made of. */
export interface Run {
  start: number;
  end: number;
  /** How often it steps between a letter and a digit, or from a small letter to a capital. */
  steps: number;
}

const MIN_LENGTH = 16;
const MIN_STEPS = 2;
/** Few words are this long, so it may be a key of letters or digits alone. */
const LONG_PIECE = 20;
const [OTHER, SIGN, LOWER, UPPER, DIGIT] = [0, 1, 2, 3, 4];
const CLASSES = new Uint8Array(128).fill(SIGN, 45, 48).fill(DIGIT, 48, 58).fill(UPPER, 65, 91).fill(LOWER, 97, 123);
for (const sign of "+_~") CLASSES[sign.charCodeAt(0)] = SIGN;

function classAt(text: string, at: number): number {
  const code = text.charCodeAt(at);
  return code < 128 ? (CLASSES[code] ?? OTHER) : OTHER;
}

/** Adds the run at `start` to `runs` if it is mixed, and returns its end. */
function readRun(text: string, start: number, runs: Run[]): number {
  let steps = 0;
  let hasLongPiece = false;
  let end = start;
  for (let before = SIGN, piece = 0; end < text.length; end++) {
    const now = classAt(text, end);
    if (now === OTHER) break;
    if (now === SIGN) piece = 0;
    else if (++piece === LONG_PIECE) hasLongPiece = true;
    if (piece > 1 && now !== before && !(before === UPPER && now === LOWER)) steps++;
    before = now;
  }
  if (steps >= MIN_STEPS || hasLongPiece) runs.push({ start, end, steps });
  return end;
}

/**
 * The long runs of letters, digits and `_-+/.~` that are not plain words or a plain path. It looks ahead and reads
 * backwards, so it skips most of an ordinary text, where a regular expression would read each word once for each letter.
 */
export function findMixedRuns(text: string): Run[] {
  const runs: Run[] = [];
  for (let start = 0; start + MIN_LENGTH <= text.length; ) {
    let at = start + MIN_LENGTH - 1;
    while (at >= start && classAt(text, at) !== OTHER) at--;
    start = (at < start ? readRun(text, start, runs) : at) + 1;
  }
  return runs;
}
