/** What the `releases` commands print. */

import { disabledMessage, type RegistryChecks, type WatchlistChange } from "../../../app/releases.ts";
import type { Candidate } from "../../../contracts/mod.ts";
import type { Context } from "../context.ts";
import type { Result } from "../result.ts";
import { MORE_ROWS } from "./limited-list.ts";
import { candidateLines, releaseCheckLine } from "./release-views.ts";

export function watchlistResult({ packages, disabled }: WatchlistChange): Result {
  return {
    value: { packages },
    view: () =>
      packages.map(({ ecosystem, name, watchlist, changed }) => {
        const [now, already] = watchlist ? ["is now on", "was already on"] : ["is now off", "was not on"];
        return `${ecosystem}:${name} ${changed ? now : already} the watchlist`;
      }),
    notes: disabled.length > 0 ? [`${disabledMessage(disabled)}.`] : [],
  };
}

export function registryChecksResult({ screen }: Context, checks: RegistryChecks): Result {
  const { registries, candidates } = checks;
  return {
    value: checks,
    view: () => [
      ...registries.map(releaseCheckLine),
      ...(candidates.length > 0 ? [""] : []),
      ...candidateLines(candidates, screen),
    ],
    warnings: registries
      .filter(({ missing }) => missing.length > 0)
      .map(({ ecosystem, missing }) => `Not in the ${ecosystem} registry: ${missing.join(", ")}`),
    errors: registries.flatMap(({ failures }) => failures.map(({ name, message }) => `${name}: ${message}`)),
  };
}

/** `found` holds one more than `limit` if there are more. */
export function candidateListResult({ screen }: Context, found: Candidate[], limit?: number): Result {
  const candidates = found.slice(0, limit);
  const truncated = found.length > candidates.length;
  return {
    value: { candidates, ...(truncated && { truncated }) },
    view: () => candidateLines(candidates, screen),
    hint: () => (found.length === 0 ? "No candidates to show." : truncated && MORE_ROWS),
  };
}
