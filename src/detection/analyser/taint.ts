/**
 * Values in the analysis are plain strings. A piece whose content is unknown (a file, a download, a variable) is one
 * private-use character that indexes its origins, so data keeps its history through quoting, pipes and `sh -c`.
 * A trace is such a character with no width: it rides on text that is known, such as a decoded literal.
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

/** Unknown text with no history. */
export const UNKNOWN = "\ue000";

function allocate(state: AnalysisState, displayName: string, origins: readonly KnownOrigin[]): number {
  // With no marks left the last one takes every further origin: the flow gets coarser, but none is lost.
  const last = state.taint[MAX_ENTRIES - 1];
  if (!last) return state.taint.push({ displayName, origins }) - 1;
  last.origins = mergeOrigins([...last.origins, ...origins]);
  return MAX_ENTRIES - 1;
}

/** A piece of unknown text that comes from these origins. */
export function placeholder(state: AnalysisState, origins: readonly KnownOrigin[], displayName = "…"): string {
  if (origins.length === 0 && displayName === "…") return UNKNOWN;
  return String.fromCharCode(FIRST_PLACEHOLDER + allocate(state, displayName, origins));
}

/** Known text, with these origins attached. */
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

/** Drops repeats and bounds the list, keeping one of each sort first so that padding pushes nothing out. */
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

/** Only the traces of a text. */
export function tagsIn(text: string): string {
  return ANY_MARKER.test(text) ? (text.match(EVERY_TAG)?.join("") ?? "") : "";
}

/** The text for a reader: each unknown piece by its name, such as `$HOST`. */
export function displayText(state: AnalysisState, text: string): string {
  return ANY_MARKER.test(text)
    ? text.replace(EVERY_MARKER, (character) => findEntry(state, character)?.displayName ?? "…")
    : text;
}

/** The text with its history removed, fit to outlive this event's marks. */
export function stripTaint(text: string): string {
  return stripTags(text).replace(EVERY_MARKER, UNKNOWN);
}

/** Text from outside, with any private-use character replaced so that it cannot pose as a mark. */
export function sanitiseInput(text: string): string {
  return ANY_MARKER.test(text) ? text.replace(EVERY_MARKER, "\ufffd") : text;
}
