/** Moves unpacked files into the data folder. It deletes nothing, and doing it again finishes an interrupted run. */
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileStamp, makePrivateFolder } from "../../base/files/mod.ts";
import { matchesFingerprint, moveTree, readTree } from "../../response/actions/mod.ts";
import { ACTION_FOLDERS, CONFIG_FILE, ENV_FILE, POLICY } from "./contents.ts";
import { fsyncPath, pathExists } from "./files.ts";
import { configWithoutSecrets } from "./without-secrets.ts";

const MAX_COMPARED_BYTES = 16 * 1024 * 1024;

export interface Placed {
  /** The names in the data folder that are now as they were in the backup. */
  files: string[];
  /** The folder that holds the files that were in their way; null if there were none. */
  kept_files: string | null;
}

export function placeFiles(unpacked: string, dataDir: string): Placed {
  const keptFolder = join(dataDir, `replaced-${fileStamp(Date.now())}`);
  const hasEnvFile = pathExists(join(dataDir, ENV_FILE));
  const files = readdirSync(unpacked).filter((name) => name !== ENV_FILE || !hasEnvFile);

  function replace(name: string, isSame: (restored: string, present: string) => boolean): void {
    const [restored, present] = [join(unpacked, name), join(dataDir, name)];
    if (pathExists(restored) && pathExists(present) && isSame(restored, present)) return;
    if (pathExists(present)) move(present, join(keptFolder, name));
    if (pathExists(restored)) move(restored, present);
  }

  for (const name of POLICY) replace(name, name === CONFIG_FILE ? isSameConfig : hasSameContent);
  for (const folder of ACTION_FOLDERS.filter((name) => files.includes(name))) {
    for (const name of readdirSync(join(unpacked, folder))) replace(join(folder, name), isSameItem);
  }
  if (files.includes(ENV_FILE)) move(join(unpacked, ENV_FILE), join(dataDir, ENV_FILE));
  return { files: files.sort(), kept_files: existsSync(keptFolder) ? keptFolder : null };
}

/** A folder of the data folder may be a link to another file system. */
function move(from: string, to: string): void {
  const locate = (path: string) => ({ path, temporary: join(dirname(path), ".restore.secops-moving") });
  makePrivateFolder(dirname(to));
  moveTree(locate(from), locate(to), readTree(from).fingerprint);
  fsyncPath(dirname(to));
}

/** Follows links, so that a policy which links into the user's dotfiles, and has not changed, stays linked. */
function hasSameContent(restored: string, present: string): boolean {
  const [ours, theirs] = [restored, present].map((path) => statSync(path, { throwIfNoEntry: false }));
  if (ours?.isFile() && theirs?.isFile()) {
    if (ours.size !== theirs.size || ours.size > MAX_COMPARED_BYTES) return false;
    return readFileSync(restored).equals(readFileSync(present));
  }
  if (!ours?.isDirectory() || !theirs?.isDirectory()) return false;
  const names = readdirSync(restored);
  return (
    names.length === readdirSync(present).length &&
    names.every((name) => hasSameContent(join(restored, name), join(present, name)))
  );
}

/** One that differs only by the secrets that the backup left out stays, and keeps them. */
function isSameConfig(restored: string, present: string): boolean {
  if (hasSameContent(restored, present)) return true;
  try {
    return configWithoutSecrets(present) === readFileSync(restored, "utf8");
  } catch {
    // A file that cannot be read is what a restore is for.
    return false;
  }
}

function isSameItem(restored: string, present: string): boolean {
  return matchesFingerprint(present, readTree(restored).fingerprint);
}
