/** Turns the places where a runtime looks for settings into the files that are there. */
import { globMatcher } from "../glob.ts";
import { baseName, dirName } from "../paths/resolve.ts";
import type { HookLocation, SettingsFile, SettingsSource } from "./hook-format.ts";

/** Replaces each location that has a `*` by the files that it matches. */
export function expandLocations(source: SettingsSource, locations: readonly HookLocation[]): HookLocation[] {
  const expanded = locations.flatMap(({ path, scope }) => {
    if (!baseName(path).includes("*")) return [{ path, scope }];
    const names = source.list(dirName(path)).filter(globMatcher(baseName(path)));
    return names.map((name) => ({ path: `${dirName(path)}/${name}`, scope }));
  });
  return expanded.filter(({ path }, index) => expanded.findIndex((other) => other.path === path) === index);
}

export function readLocations(source: SettingsSource, locations: readonly HookLocation[]): SettingsFile[] {
  return expandLocations(source, locations).flatMap((location) => {
    const text = source.read(location.path);
    return text === undefined ? [] : [{ ...location, text }];
  });
}
