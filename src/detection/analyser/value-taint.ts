/**
 * Taint tracking. Values in the analysis are plain strings, and taint is kept in them as private-use characters that
 * index a table of origins. So it survives quoting, pipes and `sh -c`. There are two sorts:
 * - A placeholder stands for text that is not known, such as a file's content, a download or a variable.
 * - A tag stands for no text. It is appended to text that is known, such as a decoded literal.
 */
import type { EffectClass, KnownOrigin } from "../../contracts/mod.ts";
import type { AnalysisState } from "./state.ts";

const FIRST_PLACEHOLDER = 0xe001;
const FIRST_TAG = 0xec80;
const MAX_ENTRIES = FIRST_TAG - FIRST_PLACEHOLDER;
const MAX_ORIGINS = 16;

const ANY_MARKER = /[\ue000-\uf8ff]/;
const EVERY_MARKER = /[\ue000-\uf8ff]/g;
const ANY_PLACEHOLDER = /[\ue000-\uec7f]/;
const EVERY_TAG = /[\uec80-\uf8ff]/g;
const NO_ORIGINS: readonly KnownOrigin[] = [];

/** The placeholder for unknown text that has no taint. */
export const UNKNOWN = "\ue000";

function allocate(state: AnalysisState, displayName: string, origins: readonly KnownOrigin[]): number {
  // When the table is full, its last entry takes every further origin. Tracking gets coarser, but nothing is lost.
  const last = state.taint[MAX_ENTRIES - 1];
  if (!last) return state.taint.push({ displayName, origins }) - 1;
  last.origins = mergeOrigins([...last.origins, ...origins]);
  return MAX_ENTRIES - 1;
}

/** A placeholder for unknown text that comes from these origins. */
export function placeholder(state: AnalysisState, origins: readonly KnownOrigin[], displayName = "…"): string {
  if (origins.length === 0 && displayName === "…") return UNKNOWN;
  return String.fromCharCode(FIRST_PLACEHOLDER + allocate(state, displayName, origins));
}

/** Known text, tagged with these origins. */
export function withTaint(state: AnalysisState, text: string, origins: readonly KnownOrigin[]): string {
  return origins.length === 0 ? text : text + String.fromCharCode(FIRST_TAG + allocate(state, "", origins));
}

/** Unknown text that is made from the given text, such as the output of a filter. */
export function derivedFrom(state: AnalysisState, text: string, ...added: KnownOrigin[]): string {
  return placeholder(state, [...originsOf(state, text), ...added]);
}

/** Unknown text that is a part picked out of the given text, such as one key from a file of many. */
export function extractedFrom(state: AnalysisState, text: string): string {
  const asPicked = (origin: KnownOrigin): KnownOrigin =>
    origin.class.includes("project-secret")
      ? { ...origin, class: [...new Set<EffectClass>([...origin.class, "picked"])] }
      : origin;
  return placeholder(state, originsOf(state, text).map(asPicked));
}

function findEntry(state: AnalysisState, character: string): AnalysisState["taint"][number] | undefined {
  const code = character.charCodeAt(0);
  return state.taint[code - (code >= FIRST_TAG ? FIRST_TAG : FIRST_PLACEHOLDER)];
}

export function originsOf(state: AnalysisState, text: string): readonly KnownOrigin[] {
  if (text.length === 1) return findEntry(state, text)?.origins ?? NO_ORIGINS;
  if (text === "" || !ANY_MARKER.test(text)) return NO_ORIGINS;
  const found: KnownOrigin[] = [];
  for (const character of new Set(text.match(EVERY_MARKER)))
    found.push(...(findEntry(state, character)?.origins ?? NO_ORIGINS));
  return mergeOrigins(found);
}

/**
 * Removes duplicates and limits the list. One origin for each set of classes is kept first, so that many harmless
 * origins cannot push out a sensitive one.
 */
export function mergeOrigins(origins: readonly KnownOrigin[]): readonly KnownOrigin[] {
  if (origins.length < 2) return origins;
  const distinct = [...new Map(origins.map((origin) => [`${origin.class} ${origin.target}`, origin])).values()];
  if (distinct.length <= MAX_ORIGINS) return distinct;
  const oneOfEach = new Map(distinct.map((origin) => [`${origin.class}`, origin])).values();
  return [...new Set([...oneOfEach, ...distinct])].slice(0, MAX_ORIGINS);
}

export function anyHasClass(origins: readonly KnownOrigin[], name: EffectClass): boolean {
  return origins.some((origin) => origin.class.includes(name));
}

export function isKnown(text: string): boolean {
  return !ANY_PLACEHOLDER.test(text);
}

export function startsUnknown(text: string): boolean {
  return !isKnown(text.charAt(0));
}

export function stripTags(text: string): string {
  return ANY_MARKER.test(text) ? text.replace(EVERY_TAG, "") : text;
}

/** The tags of a text, without the text. */
export function tagsIn(text: string): string {
  return ANY_MARKER.test(text) ? (text.match(EVERY_TAG)?.join("") ?? "") : "";
}

/** The text as it is shown to people, with each placeholder replaced by its name, such as `$HOST`. */
export function displayText(state: AnalysisState, text: string): string {
  return ANY_MARKER.test(text)
    ? text.replace(EVERY_MARKER, (character) => findEntry(state, character)?.displayName ?? "…")
    : text;
}

/** The text without its taint. The table of origins lasts for one event, so only such text can be kept longer. */
export function stripTaint(text: string): string {
  return stripTags(text).replace(EVERY_MARKER, UNKNOWN);
}

/** Replaces private-use characters in text from outside, so that they cannot pose as placeholders or tags. */
export function sanitiseInput(text: string): string {
  return ANY_MARKER.test(text) ? text.replace(EVERY_MARKER, "\ufffd") : text;
}
