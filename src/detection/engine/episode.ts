import { LIMITS, type Severity, severityRank } from "../../base/mod.ts";

/** Whether a match at this time belongs to the episode whose last match was at the other. */
export function continuesEpisode(lastMatchTime: number, time: number): boolean {
  return time - lastMatchTime <= LIMITS.episodeGapMs;
}

/** The match that gives a finding its title: the first of the most severe. There must be at least one. */
export function leadingMatch<T extends { rule: string; severity: Severity }>(matches: readonly T[]): T {
  return matches.reduce((best, match) => (severityRank(match.severity) > severityRank(best.severity) ? match : best));
}
