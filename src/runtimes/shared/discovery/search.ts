import { realpathSync, statSync } from "node:fs";
import { resolve } from "node:path";
import type { SessionIndex } from "../../openclaw/session-index.ts";
import type { StateFolder } from "../../openclaw/state/folder.ts";
import type { StateOptions } from "../../openclaw/state/source.ts";
import type { Discovery } from "../../source.ts";
import type { SourceMemo } from "./memo.ts";
import type { Found } from "./reading-order.ts";
import { type Recognition, recognise } from "./recognise.ts";
import { walkFiles } from "./walk.ts";

/** What one discovery has met so far. */
export interface Search extends Pick<Discovery, "skipped" | "errors" | "watched">, Pick<StateFolder, "home" | "env"> {
  exclude: string[];
  index: SessionIndex;
  memo: SourceMemo | undefined;
  found: Found[];
  /** By their configuration's identity. */
  states: Map<string, StateFolder & StateOptions>;
  /** By real path: places may overlap. */
  seen: Map<string, Recognition["kind"]>;
}

/** Gives the files that it met, and their kinds. */
export async function searchPath(
  search: Search,
  path: string,
): Promise<{ files: string[]; kinds: Set<Recognition["kind"]> }> {
  search.watched.add(path);
  // Before anything that might open it: a FIFO would block.
  const stats = statSync(path);
  const named = stats.isFile();
  if (!named && !stats.isDirectory()) throw new Error("not a regular file or a folder");
  const root = realpathSync(path);
  search.watched.add(root);
  const kinds = new Set<Recognition["kind"]>();
  const files = named ? [root] : walkFiles(root, search);
  for (const file of files) {
    const known = search.seen.get(file);
    kinds.add(known === undefined || (named && known === "other") ? await examine(search, file, named) : known);
  }
  return { files, kinds };
}

async function examine(search: Search, path: string, named: boolean): Promise<Recognition["kind"]> {
  const recognition = await recognise(path, { named, index: search.index, memo: search.memo });
  search.seen.set(path, recognition.kind);
  if (recognition.kind === "source") search.found.push(recognition);
  if (recognition.kind === "skip") search.skipped.push({ locator: path, reason: recognition.reason });
  if (recognition.kind === "error") search.errors.push({ locator: path, reason: recognition.reason });
  return recognition.kind;
}

export function realPathOrResolved(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    return resolve(path);
  }
}
