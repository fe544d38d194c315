/** CI jobs and sandboxes often have their home folder in a temporary one. Its files are then no scratch files. */
import { dirName, isInside } from "./resolve.ts";

const TEMPORARY = /^(?:\/private)?\/(?:tmp|var\/tmp|var\/folders|dev\/shm)(?:\/|$)/;
const NAMED_HOME = /^.*?\/home(?=\/|$)/;

export function isTemporary(path: string): boolean {
  return TEMPORARY.test(path);
}

/** The home that a working folder such as `/tmp/job-7/home/app` lies in. */
export function findTemporaryHome(cwd: string): string | undefined {
  return isTemporary(cwd) ? NAMED_HOME.exec(cwd)?.[0] : undefined;
}

/**
 * The home that a hidden file belongs to, when the project is in a temporary folder: one above the project, or one
 * named `home` beside it. A project elsewhere has no such home, since its tests make them by the dozen.
 */
export function findHomeOfHiddenFile(project: string, path: string): string | undefined {
  const end = isTemporary(project) ? path.indexOf("/.") : -1;
  const folder = path.slice(0, Math.max(end, 0));
  if (!isTemporary(folder) || isInside(folder, project)) return undefined;
  const named = NAMED_HOME.exec(folder)?.[0];
  const isBeside =
    named !== undefined && [folder, dirName(folder)].includes(named) && isInside(project, dirName(named));
  return isBeside || isInside(project, folder) ? folder : undefined;
}
