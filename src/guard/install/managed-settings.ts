/** The settings with which an administrator puts the guard into every account on a machine. */
import { hookFormatOf } from "../../runtimes/mod.ts";
import { hookArgv, wantedHooks } from "./hook-command.ts";
import type { GuardedRuntime, HookFlags } from "./host.ts";

export interface ManagedSettings {
  path: string;
  settings: object;
}

/** The command names no data folder, so each user's own applies. Undefined for an agent that has no managed hooks. */
export function managedSettings(runtime: GuardedRuntime, flags: HookFlags): ManagedSettings | undefined {
  const format = hookFormatOf(runtime);
  const locations = format?.locate({ env: {}, home: "/", platform: process.platform }) ?? [];
  const paths = locations.flatMap(({ path, scope }) => (scope === "managed" ? path : []));
  // A file of its own needs no merging with the administrator's other settings.
  const path = paths.find((found) => found.includes("*"))?.replace("*", "secops") ?? paths[0];
  if (!format?.entry || path === undefined) return undefined;
  const { required, entries } = wantedHooks(format, { entry: format.entry, argv: hookArgv(runtime, flags) });
  const hooks = Object.fromEntries(Object.entries(entries).map(([event, entry]) => [event, [entry]]));
  return { path, settings: { ...required, hooks } };
}
