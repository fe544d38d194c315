/**
 * A transcript or an OTLP export may leave out an attachment's content, a call's output, or a whole call, so a secret
 * that the agent was shown cannot be recognised by its value when it is typed out later. In such a session, whatever
 * looks like a secret is masked.
 */
import { MASK } from "../../../base/redact/mod.ts";
import type { KnownOrigin } from "../../../contracts/mod.ts";
import type { Memory } from "./memory.ts";

const RUN = /[A-Za-z\d+/_!#%^*~-]{8,}={0,2}/g;
const PIECE = /[^/_-]+/g;
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
const HEX = /^[\da-f]+$/;
/** The pieces of a name: `parseHTTPResponse2` has four. Random text has about one for every two characters. */
const WORD = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|[^A-Za-z\d]/g;
/** Words that are joined by their capitals, perhaps with an abbreviation or a number among them. */
const NAME = /^(?=.{1,64}$)[a-z]*(?:[A-Z]{1,6}[a-z]{2,}\d{0,4}(?![a-z\d]))+[A-Z]{0,5}$|^[a-z]{2,}[A-Z]{1,5}$/;
const MAX_MEAN_WORD_LENGTH = 2.75;
const MIN_LENGTH = { possible: 16, certain: 8 };
const MIN_SCATTERED_LENGTH = { possible: 20, certain: 10 };
const MAX_VALUES = 64;
/** Longer than most services' IDs, and with both cases, which digests and UUIDs lack. */
const KEY = /^(?=.*\d)(?=.*[a-z])(?=.*[A-Z]).{32,128}$/;
const MAX_SCANNED = 64 * 1024;

type Level = NonNullable<Memory["unseenSecrets"]>;

function looksRandom(text: string, level: Level): boolean {
  if (text.length < MIN_LENGTH[level]) return false;
  // Commit IDs and digests are everywhere, and say what was done. They give way only once a secret was read.
  if (HEX.test(text) || UUID.test(text)) return level === "certain" && text.length >= MIN_LENGTH.possible;
  const words = text.match(WORD)?.length ?? 0;
  if (words > 3 && text.length / words <= MAX_MEAN_WORD_LENGTH) return true;
  return level === "certain" && text.length >= MIN_LENGTH.possible && words > 2 && /\d/.test(text);
}

/** Separators may be part of a key or lie between the names of a path, so a run is masked piece by piece. */
function maskRun(run: string, level: Level): string {
  if (UUID.test(run)) return looksRandom(run, level) ? MASK : run;
  const pieces = [...run.matchAll(PIECE)];
  const random = pieces.filter(([piece]) => looksRandom(piece, level));
  const isScattered =
    random.length === 0 &&
    looksScattered(
      pieces.map(([piece]) => piece),
      level,
    );
  if (random.length === 0 && !isScattered) return run;
  const secret = pieces.filter((piece) => random.includes(piece) || !/^(?:[A-Z]?[a-z]{3,}|v?\d{1,4})$/.test(piece[0]));
  const [first, last] = [secret[0], secret.at(-1)];
  return first && last ? run.slice(0, first.index) + MASK + run.slice(last.index + last[0].length) : run;
}

/** A key whose separators happen to cut it into pieces that are each too short. */
function looksScattered(pieces: string[], level: Level): boolean {
  const odd = pieces.filter((piece) => /[a-z]/.test(piece) && /[A-Z]/.test(piece) && !NAME.test(piece));
  return odd.join("").length >= MIN_SCATTERED_LENGTH[level];
}

export function maskUnseenSecrets({ unseenSecrets: level }: Memory, text: string): string {
  return level ? text.replace(RUN, (run) => maskRun(run, level)) : text;
}

/** The part of a run that is masked, if any. */
function secretIn(run: string, level: Level): string | undefined {
  const [before = "", after] = maskRun(run, level).split(MASK);
  return after === undefined ? undefined : run.slice(before.length, run.length - after.length);
}

/** The values in a text that `maskUnseenSecrets` would mask. */
export function findUnseenSecrets({ unseenSecrets: level }: Memory, text: string): string[] {
  if (!level) return [];
  const found: string[] = [];
  for (const [run] of text.matchAll(RUN)) {
    const secret = secretIn(run, level);
    if (secret !== undefined && found.push(secret) === MAX_VALUES) break;
  }
  return found;
}

/** The agent was shown this secret, and nothing records its value. */
export function rememberUnseen(memory: Memory, origin: KnownOrigin): void {
  memory.unseenSecrets = "certain";
  // Agents read a project's own secrets all the time, so a key that follows those says little.
  if (origin.class.includes("credential-store")) memory.unseenCredentials = origin;
}

/** A key that is typed out after credentials were shown and not recorded is taken to be one of them. */
export function presumedOrigins({ unseenCredentials: origin }: Memory, text: string): KnownOrigin[] {
  if (origin === undefined) return [];
  const runs = Array.from(text.slice(0, MAX_SCANNED).matchAll(RUN));
  const hasKey = runs.some(([run]) => KEY.test(secretIn(run, "possible") ?? ""));
  return hasKey ? [{ ...origin, label: `${origin.label ?? origin.target} (presumed)` }] : [];
}
