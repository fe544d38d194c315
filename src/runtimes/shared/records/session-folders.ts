import { posix } from "node:path";
import { stringOf } from "./json.ts";

const MAX_PATH_LENGTH = 4096;
const ABOVE_STATE = /^(.+?)[/\\]\.(?:openclaw|clawdbot|moldbot)(?:-[^/\\]+)?(?:[/\\]|$)/;
const ABOVE_RUNTIME = /^(.+?)\/\.(?:(?:openclaw|clawdbot|moldbot)(?:-[^/]+)?|claude|codex)(?:\/|$)/;
const STANDARD_HOME = /^(\/(?:var\/)?home\/[^/]+|\/Users\/[^/]+|\/root|[A-Za-z]:\\Users\\[^\\]+)(?:[/\\]|$)/;
const ABSOLUTE_PATH = /^(?:[/~\\]|[A-Za-z]:[/\\])/;

/** Where a session's calls run. */
export interface SessionFolders {
  cwd?: string;
  home?: string;
}

/** Follows a recorded working folder. The home comes from it: ours may be another account's or machine's. */
export function moveTo(folders: SessionFolders, recorded: unknown): void {
  const cwd = stringOf(recorded);
  if (cwd === undefined || cwd === folders.cwd || cwd.length > MAX_PATH_LENGTH) return;
  folders.cwd = cwd;
  folders.home = ABOVE_STATE.exec(cwd)?.[1] ?? folders.home ?? STANDARD_HOME.exec(cwd)?.[1];
}

/** The home that one of a runtime's own files or folders lies in, if its path shows one. */
export function homeAround(path: string): string | undefined {
  return ABOVE_RUNTIME.exec(path)?.[1] ?? STANDARD_HOME.exec(path)?.[1];
}

/** The folder of one call, which may name its own. */
export function resolveWorkdir({ cwd, home }: SessionFolders, workdir: string | undefined): string | undefined {
  if (workdir === undefined) return cwd;
  if (home !== undefined && (workdir === "~" || workdir.startsWith("~/"))) return home + workdir.slice(1);
  return cwd === undefined || ABSOLUTE_PATH.test(workdir) ? workdir : posix.join(cwd, workdir);
}
