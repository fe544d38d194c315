import { posix } from "node:path";

const ABSOLUTE_PATH = /^(?:[/~\\]|[A-Za-z]:[/\\])/;

/** Where a session's calls run. */
export interface SessionFolders {
  cwd?: string;
  home?: string;
}

/** The working folder of one call: the one that the call names for itself, if any, and otherwise the session's. */
export function resolveWorkdir({ cwd, home }: SessionFolders, workdir: string | undefined): string | undefined {
  if (workdir === undefined) return cwd;
  if (home !== undefined && (workdir === "~" || workdir.startsWith("~/"))) return home + workdir.slice(1);
  return cwd === undefined || ABSOLUTE_PATH.test(workdir) ? workdir : posix.join(cwd, workdir);
}
