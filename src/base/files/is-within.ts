import { join, sep } from "node:path";

/** Whether an absolute path is the folder itself, or lies under it. Links are not followed. */
export function isWithin(path: string, folder: string): boolean {
  return join(path, sep).startsWith(join(folder, sep));
}
