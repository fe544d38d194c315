/** Bounds on what is analysed. One that could hide an effect must say so, since a guard that fails closed goes by that. */
import { type CallSite, emitOpaque } from "./state.ts";

/** The start of a text or a list. If there is more, `what` is reported as too long. */
export function clip<Whole extends string | readonly unknown[]>(
  site: CallSite,
  whole: Whole,
  max: number,
  what: string,
): Whole {
  if (whole.length <= max) return whole;
  emitOpaque(site, "limit", `${what} of more than ${max} ${typeof whole === "string" ? "characters" : "items"}`);
  return whole.slice(0, max) as Whole;
}

const MAX_TURNS = 256;

/** The items that a loop is run for. Those past the limit are visited together, which finds some of their effects. */
export function loopItems(site: CallSite, items: readonly string[]): readonly string[] {
  const first = clip(site, items, MAX_TURNS, "a loop");
  return first === items ? items : [...first, items.slice(MAX_TURNS).join(" ")];
}

/** A text in pieces that overlap by half, for a search that is slow on a long text. */
export function windowsOf(text: string, size: number): string[] {
  const count = Math.max(1, Math.ceil(text.length / (size / 2)) - 1);
  return Array.from({ length: count }, (_, index) => text.slice((index * size) / 2, (index * size) / 2 + size));
}
