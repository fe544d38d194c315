/** Finds the runtimes that an account has, whether or not they have been used. */
import { readdirSync } from "node:fs";
import { dirname } from "node:path";
import type { Account } from "./reader.ts";
import { type LoadedReader, loadReaders } from "./readers.ts";
import { RUNTIMES } from "./registry.ts";
import type { Runtime } from "./runtime.ts";
import { showsInstallation } from "./unwatched.ts";

function isEmptyFolder(folder: string): boolean {
  try {
    return readdirSync(folder).length === 0;
  } catch {
    return false;
  }
}

export function listPrograms({ name, profile }: Runtime): string[] {
  return (profile.hookFormat?.launch?.programs ?? name).split(" ");
}

function isInstalled({ runtime, reader }: LoadedReader, account: Account): boolean {
  const format = runtime.profile.hookFormat;
  const folders = reader.defaultLocations(account).map(({ folder }) => folder);
  // A module lies in a subfolder of the runtime's settings, which need not be where its sessions are.
  if (format && !format.entry) folders.push(dirname(dirname(format.locate(account)[0].path)));
  return (
    folders.some((folder) => showsInstallation(folder) || isEmptyFolder(folder)) ||
    listPrograms(runtime).some((program) => Bun.which(program, { PATH: account.env.PATH ?? "" }) !== null)
  );
}

/** By their folders or, since one that was never started has none, by their programs on the PATH. */
export async function findInstalledRuntimes(account: Account): Promise<string[]> {
  const loaded = await loadReaders(RUNTIMES);
  return loaded.filter((found) => isInstalled(found, account)).map(({ runtime }) => runtime.name);
}
