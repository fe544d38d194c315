/** Whether a scan reads each runtime's sessions. */
import { type Store, tables } from "../../../db/mod.ts";
import type { Config } from "../../base/settings/mod.ts";
import { discover, RUNTIMES, runtimeVersion } from "../../runtimes/mod.ts";
import { cleanPath } from "./capabilities.ts";

export interface Watch {
  /** Something of it can be read. */
  isRead: boolean;
  /** Why what was found cannot be. */
  problem?: string;
  version?: string;
}

/** A search opens every transcript, so it is made only for a runtime that the last scans did not read. */
export async function checkWatched(store: Store | undefined, config: Config, name: string): Promise<Watch> {
  const places =
    store?.db
      .select()
      .from(tables.sourcePlaces)
      .all()
      .filter(({ runtimes }) => name in runtimes) ?? [];
  if (places.some(({ readAt, triedAt }) => readAt === triedAt)) return { isRead: true };
  const problem = places.find((place) => place.problem)?.problem;
  if (problem) return { isRead: false, problem };

  const { env, home, dataDir } = config;
  const runtimes = RUNTIMES.filter((runtime) => runtime.name === name);
  const { sources, errors, skipped } = await discover([], { env, home, exclude: [dataDir], runtimes });
  const [unread] = [...errors, ...skipped];
  return {
    isRead: sources.length > 0,
    problem: unread && sources.length === 0 ? cleanPath(`${unread.locator}: ${unread.reason}`) : undefined,
    version: (await runtimeVersion(name, sources))?.version,
  };
}
