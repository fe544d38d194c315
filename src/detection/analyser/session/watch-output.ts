/**
 * Lets a model see its call's output. The result may come in a later scan, so the model leaves the name of a reader in
 * the session's memory, and output-readers.ts lists the readers.
 */
import type { KnownEffect, Outcome } from "../../../contracts/mod.ts";
import type { Scrub } from "../scrub.ts";
import type { CallSite } from "../state.ts";
import type { Memory, Watch } from "./memory.ts";

const MAX_WATCHES = 8;

export interface WatchedOutput extends Watch {
  memory: Memory;
  /** The raw output of the whole call, which may have run other programs too. */
  output: string;
  outcome: Outcome;
  callId: string;
  /** Redacts a part of the output, so that it can be kept in a fact. */
  scrub: Scrub;
}

/** Remembers what the output shows, and returns any effects that it proves. The caller redacts those. */
export type OutputReader = (watched: WatchedOutput) => KnownEffect[];

export function watchOutput({ scope }: CallSite, watch: Watch): void {
  const { watches } = scope.state;
  // Keep the latest, since padding comes before the command that it hides.
  if (watches.push(watch) > MAX_WATCHES) watches.shift();
}
