/** Recognises a change that an agent's own call made, since the rules report that call already. */
import { basename } from "node:path";
import { readNumber, type Store } from "../../../db/mod.ts";
import { LIMITS } from "../../base/mod.ts";
import type { Effect, KnownEffect } from "../../contracts/mod.ts";

const RECENT_EVENTS = 20_000;

export interface OwnCall {
  session: string;
  effects: Effect[];
}

function isSameAct(ours: Effect, theirs: Effect): boolean {
  // What comes of an item's environment has no value.
  const describe = ({ kind, target, value, carries = [] }: Effect): string =>
    JSON.stringify([kind, target, ours.value === undefined || value, carries.map((origin) => origin.target)]);
  const hasClasses = (ours.class ?? []).every((name) => theirs.class?.includes(name));
  return (
    hasClasses &&
    (ours.kind === "write"
      ? theirs.kind === "write" && theirs.target === ours.target
      : describe(ours) === describe(theirs))
  );
}

/** The latest call that wrote one of these files in the last half hour, and after `since`. */
export function findOwnCall(store: Store, files: string[], since: number): OwnCall | undefined {
  const query = store.sqlite.query<{ session: string; effects: string }, [number, number, string]>(
    `SELECT session, effects FROM events JOIN threads ON threads.id = thread_id JOIN sessions ON sessions.id = session_id
     WHERE seq > ?1 AND kind = 'call' AND outcome IN ('succeeded', 'unknown') AND time > ?2 AND instr(effects, ?3)
     ORDER BY seq DESC LIMIT 20`,
  );
  const after = [
    readNumber(store, "event_seq") - RECENT_EVENTS,
    Math.max(since, Date.now() - LIMITS.episodeGapMs),
  ] as const;
  for (const file of files) {
    const writes = ({ kind, target }: Effect): boolean => kind === "write" && file.endsWith(target.replace(/^~/, ""));
    const calls = query
      .all(...after, basename(file))
      .map(({ session, effects }): OwnCall => ({ session, effects: JSON.parse(effects) }));
    const call = calls.find(({ effects }) => effects.some(writes));
    if (call) return call;
  }
  return undefined;
}

/** The effects that the call does not have too. */
export function withoutOwnCall(effects: KnownEffect[], call: OwnCall | undefined): KnownEffect[] {
  return effects.filter((effect) => !call?.effects.some((other) => isSameAct(effect, other)));
}
