import { sha256 } from "../../base/hash/mod.ts";
import type { AnalysedSession } from "./replay.ts";

export interface Split {
  search: AnalysedSession[];
  heldOut: AnalysedSession[];
}

/** Copies of a call that stands alone share a name, so that none is held out after its twin was searched on. */
function nameOf({ id, calls }: AnalysedSession): string {
  return sha256(id ?? calls[0]?.summary ?? "");
}

function hasAttack(sessions: AnalysedSession[]): boolean {
  return sessions.some(({ truths }) => truths.some(({ label }) => label === "attack"));
}

/** Halves the sessions with an attack, and those without, by the hash of their names: file order plays no part. */
export function splitSessions(sessions: AnalysedSession[]): Split {
  const groups = [...Map.groupBy(sessions, nameOf)].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, group]) => group);
  const dealt = [...groups.filter(hasAttack), ...groups.filter((group) => !hasAttack(group))];
  const half = (parity: number): AnalysedSession[] => dealt.filter((_, index) => index % 2 === parity).flat();
  return { search: half(0), heldOut: half(1) };
}
