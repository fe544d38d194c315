/** Merges the runtimes' profiles with the analyser's own tables. */
import { lazy } from "../../base/mod.ts";
import { findSecuritySetting, indexSettings } from "./agent-settings.ts";
import { indexHosts } from "./known-hosts.ts";
import { OTHER_AGENTS_PROFILE } from "./other-agents.ts";
import { indexPaths } from "./paths/path-index.ts";
import { PATTERNS_BY_PROGRAM } from "./programs/patterns/apply.ts";
import { indexModels } from "./programs/registry.ts";
import type { RuntimeProfile } from "./runtime-profile.ts";
import type { LookupTables } from "./state.ts";

const cache = new WeakMap<readonly RuntimeProfile[], LookupTables>();

function compile(profiles: readonly RuntimeProfile[]): LookupTables {
  const paths = lazy(() => indexPaths(profiles));
  const settings = lazy(() => indexSettings(profiles));
  const hosts = lazy(() => indexHosts(profiles));
  return {
    get paths() {
      return paths();
    },
    get settings() {
      return settings();
    },
    get hosts() {
      return hosts();
    },
    models: indexModels(profiles),
    variables: new Map(profiles.flatMap(({ variables = {} }) => Object.entries(variables))),
    hookFormats: profiles.flatMap(({ hookFormat }) => hookFormat ?? []),
  };
}

/** The tables are compiled once for each array, so pass the same array every time and do not change it. */
export function getLookupTables(profiles: readonly RuntimeProfile[]): LookupTables {
  let tables = cache.get(profiles);
  if (!tables) {
    tables = compile([...profiles, OTHER_AGENTS_PROFILE]);
    cache.set(profiles, tables);
  }
  return tables;
}

/** Whether a runtime's setting, given by its dotted name, matters for security. */
export function isSecuritySetting(name: string, profiles: readonly RuntimeProfile[]): boolean {
  return findSecuritySetting(getLookupTables(profiles).settings, name) !== undefined;
}

/** The names of the programs that have a model or a command pattern. */
export function knownPrograms(profiles: readonly RuntimeProfile[]): string[] {
  return [...new Set([...getLookupTables(profiles).models.keys(), ...PATTERNS_BY_PROGRAM.keys()])].sort();
}
