/** What the runtimes' `hook-format.ts` files have in common. */
import type { HookEnvironment, HookLocation, HookSwitch } from "../../detection/analyser/mod.ts";

export const DISABLE_ALL_HOOKS: HookSwitch = { name: "disableAllHooks", isOff: Boolean, sparesManaged: true };

export function isFalse(value: unknown): boolean {
  return value !== undefined && !value;
}

export function userFile(folder: string, name: string): HookLocation {
  return { path: `${folder.replace(/\/+$/, "")}/${name}`, scope: "user" };
}

export function projectFiles(project: string | undefined, ...names: string[]): HookLocation[] {
  return project ? names.map((name) => ({ ...userFile(project, name), scope: "project" })) : [];
}

export function managedFile(path: string): HookLocation {
  return { path, scope: "managed" };
}

/** The folder of an administrator's settings, from its name under `/etc` and its name on macOS. */
export function systemFolder({ platform }: HookEnvironment, linux: string, macOs: string): string {
  return platform === "darwin" ? `/Library/Application Support/${macOs}` : `/etc/${linux}`;
}
