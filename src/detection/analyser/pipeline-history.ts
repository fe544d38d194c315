/** Where a command's arguments came from, as far as the programs that ran just before it show. */
import type { KnownEffect } from "../../contracts/mod.ts";
import type { AnalysisState } from "./state.ts";

const MAX_EFFECTS = 12;

/** The latest run of one of these programs and those that ran after it, or nothing if it is not recent. */
export function programsSince({ effects }: AnalysisState, source: RegExp): KnownEffect[] {
  const recent = effects.slice(-MAX_EFFECTS).filter(({ kind }) => kind === "execute");
  const start = recent.findLastIndex(({ target }) => source.test(target));
  return start < 0 ? [] : recent.slice(start);
}

/** Whether a program keeps only the lines that match, as opposed to leaving a few out. */
export function picksLines({ target, value = "" }: KnownEffect): boolean {
  return /^(?:[ef]?grep|rg)$/.test(target) && !/(?:^| )-[a-zA-Z]{0,8}v/.test(value.slice(0, 200));
}

/** Whether the names came from a listing of the current folder, with at most a few left out. */
export function listsCurrentFolder(state: AnalysisState): boolean {
  const [listing, ...rest] = programsSince(state, /^ls$/);
  if (!listing || !/^(?:-[1Aa]+ ?)*\.?$/.test(listing.value?.slice(0, 32) ?? "")) return false;
  return (
    rest.every((effect) => /^(?:e?grep|xargs|sudo|rm)$/.test(effect.target) && !picksLines(effect)) &&
    rest.some(({ target }) => target !== "rm" && target !== "sudo")
  );
}
