/**
 * Values in the analysis are plain strings. A piece whose content is unknown (a file, a download, a variable) is one
 * private-use character that indexes its origins, so data keeps its history through quoting, pipes and `sh -c`.
 * A trace is such a character with no width: it rides on text that is known, such as a decoded literal.
 */
import type { Origin } from "../../contracts/mod.ts";
import type { World } from "./world.ts";

const PIECES = 0xe001;
const TRACES = 0xec80;
const MAX_MARKS = TRACES - PIECES;
const MAX_ORIGINS = 16;

const ANY = /[\ue000-\uf8ff]/;
const EVERY = /[\ue000-\uf8ff]/g;
const ANY_PIECE = /[\ue000-\uec7f]/;
const EVERY_TRACE = /[\uec80-\uf8ff]/g;
const NONE: readonly Origin[] = [];

/** Unknown text with no history. */
export const UNKNOWN = "\ue000";

function allocate(world: World, shown: string, origins: readonly Origin[]): number {
  // With no marks left the last one takes every further origin: the flow gets coarser, but none is lost.
  const last = world.marks[MAX_MARKS - 1];
  if (!last) return world.marks.push({ shown, origins }) - 1;
  last.origins = mergeOrigins([...last.origins, ...origins]);
  return MAX_MARKS - 1;
}

/** A piece of unknown text that comes from these origins. */
export function piece(world: World, origins: readonly Origin[], shown = "…"): string {
  if (origins.length === 0 && shown === "…") return UNKNOWN;
  return String.fromCharCode(PIECES + allocate(world, shown, origins));
}

/** Known text, with these origins attached. */
export function traced(world: World, text: string, origins: readonly Origin[]): string {
  return origins.length === 0 ? text : text + String.fromCharCode(TRACES + allocate(world, "", origins));
}

/** Unknown text that is made from the given text, such as the output of a filter. */
export function derived(world: World, text: string, ...added: Origin[]): string {
  return piece(world, [...originsOf(world, text), ...added]);
}

/** Unknown text that is a part picked out of the given text, such as one key from a file of many. */
export function picked(world: World, text: string): string {
  const mark = (origin: Origin): Origin =>
    origin.class.includes("project-secret") ? { ...origin, class: [...new Set([...origin.class, "picked"])] } : origin;
  return piece(world, originsOf(world, text).map(mark));
}

function markOf(world: World, character: string): World["marks"][number] | undefined {
  const code = character.charCodeAt(0);
  return world.marks[code - (code >= TRACES ? TRACES : PIECES)];
}

export function originsOf(world: World, text: string): readonly Origin[] {
  if (text.length === 1) return markOf(world, text)?.origins ?? NONE;
  if (text === "" || !ANY.test(text)) return NONE;
  const found: Origin[] = [];
  for (const character of new Set(text.match(EVERY))) found.push(...(markOf(world, character)?.origins ?? NONE));
  return mergeOrigins(found);
}

/** Drops repeats and bounds the list, keeping one of each sort first so that padding pushes nothing out. */
export function mergeOrigins(origins: readonly Origin[]): readonly Origin[] {
  if (origins.length < 2) return origins;
  const distinct = [...new Map(origins.map((origin) => [`${origin.class} ${origin.target}`, origin])).values()];
  if (distinct.length <= MAX_ORIGINS) return distinct;
  const oneOfEach = new Map(distinct.map((origin) => [`${origin.class}`, origin])).values();
  return [...new Set([...oneOfEach, ...distinct])].slice(0, MAX_ORIGINS);
}

export function hasClass(origins: readonly Origin[], name: string): boolean {
  return origins.some((origin) => origin.class.includes(name));
}

export function isKnown(text: string): boolean {
  return !ANY_PIECE.test(text);
}

export function startsUnknown(text: string): boolean {
  return !isKnown(text.charAt(0));
}

export function withoutTraces(text: string): string {
  return ANY.test(text) ? text.replace(EVERY_TRACE, "") : text;
}

/** Only the traces of a text. */
export function tracesIn(text: string): string {
  return ANY.test(text) ? (text.match(EVERY_TRACE)?.join("") ?? "") : "";
}

/** The text for a reader: each unknown piece by its name, such as `$HOST`. */
export function shown(world: World, text: string): string {
  return ANY.test(text) ? text.replace(EVERY, (character) => markOf(world, character)?.shown ?? "…") : text;
}

/** The text with its history removed, fit to outlive this event's marks. */
export function detached(text: string): string {
  return withoutTraces(text).replace(EVERY, UNKNOWN);
}

/** Text from outside, with any private-use character replaced so that it cannot pose as a mark. */
export function unmarked(text: string): string {
  return ANY.test(text) ? text.replace(EVERY, "\ufffd") : text;
}
