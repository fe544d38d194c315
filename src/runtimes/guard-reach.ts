import type { Account } from "./reader.ts";
import { RUNTIMES } from "./registry.ts";
import { createContext } from "./shared/context.ts";
import { realPathOrResolved } from "./shared/discovery/paths.ts";

/** The calls that an installed guard should judge. */
export interface GuardReach {
  tools: RegExp;
  /** The real paths of the folders that hold their transcripts. */
  folders: string[];
}

/** `files` are those that hold the hook. Undefined for a runtime that this release does not know. */
export async function findGuardReach(name: string, files: string[], account: Account): Promise<GuardReach | undefined> {
  const runtime = RUNTIMES.find((known) => known.name === name);
  const guarded = (await runtime?.loadReader())?.createReader(createContext(name, RUNTIMES)).guarded;
  if (!guarded) return undefined;
  const folders = files.flatMap((file) => guarded.folders(file, account));
  return { tools: guarded.tools, folders: folders.map(realPathOrResolved) };
}
