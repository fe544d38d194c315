import { realpathSync, statSync } from "node:fs";
import { collectGarbageIfLarge } from "../../../base/memory/mod.ts";
import type { Recognition, Search } from "../../reader.ts";
import { type WalkOptions, walkFiles } from "./walk.ts";

const FILES_PER_MEMORY_CHECK = 200;

export type FileSearch = Search & WalkOptions;

/** Examines a file, or every file under a folder. Returns their real paths, and the kinds that were among them. */
export async function searchPath(
  search: FileSearch,
  path: string,
): Promise<{ files: string[]; kinds: Set<Recognition["kind"]> }> {
  search.watched.add(path);
  // Check the type before anything opens the path, because opening a FIFO would block.
  const stats = statSync(path);
  const isNamed = stats.isFile();
  if (!isNamed && !stats.isDirectory()) throw new Error("not a regular file or a folder");
  const root = realpathSync(path);
  search.watched.add(root);
  const kinds = new Set<Recognition["kind"]>();
  const files = isNamed ? [root] : walkFiles(root, search);
  for (const file of files) {
    const known = search.seen.get(file);
    kinds.add(known === undefined || (isNamed && known === "other") ? await examine(search, file, isNamed) : known);
  }
  return { files, kinds };
}

async function examine(search: Search, path: string, isNamed: boolean): Promise<Recognition["kind"]> {
  const recognition = await search.recognise(path, isNamed);
  search.seen.set(path, recognition.kind);
  if (search.seen.size % FILES_PER_MEMORY_CHECK === 0) collectGarbageIfLarge();
  if (recognition.kind === "source") search.found.push(recognition);
  if (recognition.kind === "skip") search.skipped.push({ locator: path, reason: recognition.reason });
  if (recognition.kind === "error") search.errors.push({ locator: path, reason: recognition.reason });
  return recognition.kind;
}
