import type { Store } from "../../../../db/mod.ts";
import { listWatched, type PackageName, parsePackageName, setWatched } from "../../../supply-chain/mod.ts";
import { invalidRequest, NotAutomatableError } from "../errors.ts";
import type { Executor } from "../executor.ts";
import { withManualFallback } from "./manual-task.ts";

function isOnWatchlist(store: Store, { ecosystem, name }: PackageName): boolean {
  return listWatched(store).some((row) => row.watchlist && row.ecosystem === ecosystem && row.name === name);
}

function parseWatchTarget(target: string): PackageName {
  try {
    return parsePackageName(target);
  } catch {
    throw new NotAutomatableError(
      `watch "${target}"`,
      "only an npm or PyPI package has releases to watch, such as npm:left-pad",
    );
  }
}

const watchPackage: Executor<PackageName> = {
  kind: "watch",
  class: "scanner_change",
  summary:
    "Put an npm or PyPI package on the release watchlist. For any other entity, this opens a case with a task for a person",
  parameters: {},
  async plan({ target }, { store }) {
    const named = parseWatchTarget(target);
    const id = `pkg:${named.ecosystem}:${named.name}`;
    if (isOnWatchlist(store, named)) throw invalidRequest(`Cannot watch ${id}: it is on the watchlist already`);
    return {
      target: id,
      summary: `Watch the releases of ${id}`,
      steps: [`Put ${id} on the watchlist, so that each release check asks its registry about it`],
      rollback: [`Take ${id} off the watchlist`],
      warnings: [],
      entities: [id],
      detail: named,
    };
  },
  inspect: async ({ store, detail }) => ({ state: isOnWatchlist(store, detail) ? "after" : "before" }),
  async execute({ store, detail, actor }) {
    setWatched(store, detail, { to: true, actor });
    return `${detail.name} is on the watchlist`;
  },
  async rollback({ store, detail, actor }) {
    setWatched(store, detail, { to: false, actor });
    return `${detail.name} is off the watchlist`;
  },
};

export const watch = withManualFallback(watchPackage, (id) => `Keep ${id} under watch`);
