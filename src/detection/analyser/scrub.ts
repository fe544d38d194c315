/** Prepares text for storage: masks secrets, replaces taint characters and limits the length. */

import { bothEnds, shorten } from "../../base/mod.ts";
import { findSecrets, looksLikePassword, MASK, maskPassage, redact } from "../../base/redact/mod.ts";
import type { KnownEffect, KnownOrigin } from "../../contracts/mod.ts";
import { findEchoes, rememberForEcho } from "./session/echoed-secrets.ts";
import type { Memory, Watch } from "./session/memory.ts";
import { findSeenValues, rememberTyped } from "./session/seen-secrets.ts";
import { findUnseenSecrets, maskUnseenSecrets } from "./session/unseen-secrets.ts";
import type { AnalysisState } from "./state.ts";
import { displayText } from "./value-taint.ts";

const TARGET_LENGTH = 300;
const VALUE_LENGTH = 160;
/** How far past the length limit secrets are looked for, so that one that crosses the limit is still recognised. */
const OVERLAP = 8192;
const SCANNED_ENDS = 64 * 1024;
const MAX_VALUES = 64;
/** A shorter value would also be found inside ordinary words. */
const MIN_VALUE_LENGTH = 6;
const MAX_VIA = 8;

export type Scrub = (text: string, limit: number) => string;

/** The forms that the analysis itself may turn a value into: a host name, a Python package name, `${name^^}`, or JSON. */
function spellings(value: string): string[] {
  const lower = value.toLowerCase();
  return [
    ...new Set([value, lower, lower.replace(/[_.-]+/g, "-"), value.toUpperCase(), JSON.stringify(value).slice(1, -1)]),
  ];
}

/** The secrets in the raw texts. Those that only look random are kept apart, since they prove nothing. */
function secretValues(raw: readonly string[], extraSecrets: readonly string[]): { known: string[]; random: string[] } {
  const [known, random] = [new Set(extraSecrets), new Set<string>()];
  for (const whole of raw) {
    const text = bothEnds(whole, 2 * SCANNED_ENDS);
    for (const { start, end, basis } of findSecrets(text)) {
      (basis === "randomness" ? random : known).add(text.slice(start, end));
    }
  }
  return { known: [...known].slice(0, MAX_VALUES), random: [...random].slice(0, MAX_VALUES) };
}

function longestFirst(values: string[]): string[] {
  return values.sort((a, b) => b.length - a.length);
}

function maskWholeWord(text: string, word: string): string {
  const isInWord = (at: number): boolean => /[A-Za-z\d]/.test(text.charAt(at));
  return text.replaceAll(word, (_, at: number) => (isInWord(at - 1) || isInWord(at + word.length) ? word : MASK));
}

/**
 * Returns a function that scrubs any text derived from these raw texts. A secret can lose the context that identified
 * it (`TOKEN=abc; curl host/$TOKEN`), so each value found in the raw text is also masked wherever else it appears, in
 * this event and in the session's later ones.
 */
export function createScrubber(memory: Memory, raw: readonly string[], extraSecrets: readonly string[] = []): Scrub {
  const { known, random } = secretValues(raw, extraSecrets);
  if (known.length > 0) rememberTyped(memory, longestFirst(known.flatMap(spellings)));
  rememberForEcho(memory, known);
  const values = longestFirst([...known, ...random].flatMap(spellings));
  const shortValues = extraSecrets.filter(({ length }) => length > 2 && length < MIN_VALUE_LENGTH).slice(0, MAX_VALUES);
  // A plain word, such as a development password, is masked in results only: in a later call it is mostly a name,
  // as a short number is mostly a port.
  const isEcho = (value: string): boolean => raw.length === 0 || looksLikePassword(value) || /^\d{6,}$/.test(value);
  const [own = ""] = raw;
  const guessed = findUnseenSecrets(memory, own.slice(0, SCANNED_ENDS)).flatMap(spellings);
  const hasNoSecrets = values.length === 0 && own.length <= 2 * SCANNED_ENDS;
  return (text, limit) => {
    let clean = text.length > limit + OVERLAP ? text.slice(0, limit + OVERLAP) : text;
    // These go first, since the redactor may take only a part of a password for the whole.
    for (const value of findEchoes(memory, clean)) if (isEcho(value)) clean = maskWholeWord(clean, value);
    // Most derived text is a substring of the command, which has already been searched for secrets.
    if (!hasNoSecrets || !own.includes(clean)) clean = redact(clean);
    for (const value of shortValues) clean = maskWholeWord(clean, value);
    for (const value of values) if (value.length >= MIN_VALUE_LENGTH) clean = clean.replaceAll(value, MASK);
    for (const [value] of findSeenValues(memory, clean)) clean = clean.replaceAll(value, MASK);
    for (const value of guessed) clean = clean.replaceAll(value, MASK);
    return shorten(maskUnseenSecrets(memory, clean), limit);
  };
}

/** Masks these values first, and leaves the session's memory as it is. */
export function alsoMasking(scrub: Scrub, values: readonly string[] = []): Scrub {
  if (values.length === 0) return scrub;
  const all = longestFirst(values.slice(0, MAX_VALUES).flatMap(spellings));
  return (text, limit) =>
    scrub(
      all.reduce((rest, value) => rest.replaceAll(value, MASK), text),
      limit,
    );
}

export function scrubOrigin(state: AnalysisState, scrub: Scrub, origin: KnownOrigin): KnownOrigin {
  const clean: KnownOrigin = { class: origin.class, target: scrub(displayText(state, origin.target), TARGET_LENGTH) };
  if (origin.label !== undefined) clean.label = scrub(displayText(state, origin.label), VALUE_LENGTH);
  if (origin.passage !== undefined) clean.passage = origin.passage;
  if (origin.via?.length)
    clean.via =
      origin.via.length > MAX_VIA ? [...origin.via.slice(0, 1), ...origin.via.slice(1 - MAX_VIA)] : origin.via;
  return clean;
}

export function scrubEffect(state: AnalysisState, scrub: Scrub, effect: KnownEffect): KnownEffect {
  const text = (value: string, limit = VALUE_LENGTH): string => scrub(displayText(state, value), limit);
  const clean: KnownEffect = { kind: effect.kind, target: text(effect.target, TARGET_LENGTH) };
  if (effect.class?.length) clean.class = effect.class;
  if (effect.action) clean.action = effect.action;
  if (effect.program) clean.program = text(effect.program);
  if (effect.label) clean.label = text(effect.label);
  if (effect.value) {
    // Arguments are redacted with their program's name in front, since `-p…` is a password only to some programs.
    const name = effect.kind === "execute" ? `${clean.target} ` : "";
    clean.value = text(name + effect.value, name.length + VALUE_LENGTH).slice(name.length);
  }
  if (effect.paths?.length) clean.paths = effect.paths.map((path) => text(path, TARGET_LENGTH));
  if (effect.previous) clean.previous = text(effect.previous);
  if (effect.later) clean.later = text(effect.later);
  if (effect.carries?.length) clean.carries = effect.carries.map((origin) => scrubOrigin(state, scrub, origin));
  return clean;
}

export function scrubWatch(state: AnalysisState, scrub: Scrub, { reader, subject, effect }: Watch): Watch {
  return {
    reader,
    subject: subject && scrub(displayText(state, subject), TARGET_LENGTH),
    effect: effect && scrubEffect(state, scrub, effect),
  };
}

/** For an effect that was found in a prompt or a result, whose text has no taint. A passage is masked more strictly. */
export function scrubFound(scrub: Scrub, effect: KnownEffect, valueLength: number): KnownEffect {
  const { target, label, value = "" } = effect;
  const scrubbed =
    effect.kind === "content"
      ? shorten(maskPassage(scrub(value, valueLength + VALUE_LENGTH)), valueLength)
      : scrub(value, valueLength);
  const clean = { ...effect, target: scrub(target, TARGET_LENGTH), value: scrubbed };
  return label === undefined ? clean : { ...clean, label: scrub(label, VALUE_LENGTH) };
}
