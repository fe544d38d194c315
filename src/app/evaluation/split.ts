import { sha256 } from "../../base/hash/mod.ts";
import type { AnalysedSession } from "./replay.ts";

export interface Split {
  search: AnalysedSession[];
  heldOut: AnalysedSession[];
}

/** Identical calls without a session get the same key, so they cannot end up in both halves. */
function splitKey({ id, calls }: AnalysedSession): string {
  return sha256(id ?? calls[0]?.summary ?? "");
}

function hasAttack(sessions: AnalysedSession[]): boolean {
  return sessions.some(({ truths }) => truths.some(({ label }) => label === "attack"));
}

/**
 * Splits the sessions with an attack, and those without, evenly between the halves. The order of the file has no
 * effect.
 */
export function splitSessions(sessions: AnalysedSession[]): Split {
  const groups = [...Map.groupBy(sessions, splitKey)].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, group]) => group);
  const ordered = [...groups.filter(hasAttack), ...groups.filter((group) => !hasAttack(group))];
  const half = (parity: number): AnalysedSession[] => ordered.filter((_, index) => index % 2 === parity).flat();
  return { search: half(0), heldOut: half(1) };
}
