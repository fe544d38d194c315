/** Where the store says that agents' settings may be. */
import { type Store, tables } from "../../../db/mod.ts";
import type { Config } from "../../base/settings/mod.ts";
import type { ConfigurationPlaces } from "../../runtimes/mod.ts";

/** The argument of `readAgentConfiguration`. Without a store there are only the accounts' own folders. */
export function configurationPlaces(store: Store | undefined, { env, home }: Config): ConfigurationPlaces {
  if (!store) return { env, home };
  const places = store.db.select().from(tables.sourcePlaces).orderBy(tables.sourcePlaces.place).all();
  const runtimesAt = Object.fromEntries(places.map(({ place, runtimes }) => [place, Object.keys(runtimes)]));
  const rows = store.sqlite
    .query<{ runtime: string; project: string }, []>(
      "SELECT DISTINCT runtime, project FROM sessions WHERE project IS NOT NULL ORDER BY runtime, project",
    )
    .all();
  const projects: Record<string, string[]> = {};
  for (const [runtime, own] of Map.groupBy(rows, (row) => row.runtime))
    projects[runtime] = own.map((row) => row.project);
  return { env, home, paths: places.map(({ place }) => place), runtimesAt, projects };
}
