import type { RuntimeProfile } from "../../detection/analyser/mod.ts";
import type { Runtime } from "../runtime.ts";

const cache = new WeakMap<readonly Runtime[], readonly RuntimeProfile[]>();

/** The same array for the same list of runtimes, because the analyser compiles its tables once for each array. */
export function listProfiles(runtimes: readonly Runtime[]): readonly RuntimeProfile[] {
  const profiles = cache.get(runtimes) ?? runtimes.map(({ profile }) => profile);
  cache.set(runtimes, profiles);
  return profiles;
}
