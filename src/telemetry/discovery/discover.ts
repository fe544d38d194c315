import { realpathSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { createSessionIndex, type SessionIndex } from "../openclaw/session-index.ts";
import type { Discovery } from "../source.ts";
import { codeOf, unreadable } from "../stream/failure.ts";
import { type Found, inReadingOrder } from "./order.ts";
import { type Recognition, recognise } from "./recognise.ts";
import { usualPlaces } from "./usual-places.ts";
import { filesUnder } from "./walk.ts";

const NOTHING_RECOGNISED = "holds no OpenClaw, Claude Code or Codex telemetry that this release recognises";

export interface DiscoverOptions {
  env: Record<string, string | undefined>;
  home: string;
  /** Files and folders that a walk passes by, such as our own data folder. They are still read when named. */
  exclude?: string[];
}

interface Search extends Pick<Discovery, "skipped" | "errors"> {
  exclude: string[];
  index: SessionIndex;
  found: Found[];
  /** By real path: places may overlap. */
  seen: Map<string, Recognition["kind"]>;
}

/** Finds the sources at the given paths, or with none, in the runtimes' usual places. */
export async function discover(paths: string[], options: DiscoverOptions): Promise<Discovery> {
  const exclude = (options.exclude ?? []).map(realPathIfAny);
  const search: Search = { exclude, index: createSessionIndex(), found: [], seen: new Map(), skipped: [], errors: [] };
  const looked = new Set<string>();
  for (const path of new Set(paths.map((given) => resolve(given)))) {
    looked.add(path);
    await searchGiven(search, path);
  }
  for (const { folder, parts } of paths.length === 0 ? usualPlaces(options.env, options.home) : []) {
    looked.add(folder);
    for (const part of parts) await searchUsual(search, join(folder, part));
  }
  const { found, skipped, errors } = search;
  return { sources: await inReadingOrder(found), skipped, errors, looked: [...looked] };
}

async function searchGiven(search: Search, path: string): Promise<void> {
  try {
    const kinds = await searchPath(search, path);
    if (kinds.has("source") || kinds.has("error")) return;
    const real = realpathSync(path);
    const reason = search.skipped.find(({ locator }) => locator === real)?.reason ?? NOTHING_RECOGNISED;
    search.errors.push({ locator: path, reason });
  } catch (error) {
    search.errors.push({ locator: path, reason: isAbsent(error) ? "does not exist" : unreadable(error) });
  }
}

async function searchUsual(search: Search, path: string): Promise<void> {
  try {
    await searchPath(search, path);
  } catch (error) {
    if (!isAbsent(error)) search.skipped.push({ locator: path, reason: unreadable(error) });
  }
}

/** Gives the kinds of file that it met. */
async function searchPath(search: Search, path: string): Promise<Set<Recognition["kind"]>> {
  // Before anything that might open it: a FIFO would block.
  const stats = statSync(path);
  const named = stats.isFile();
  if (!named && !stats.isDirectory()) throw new Error("not a regular file or a folder");
  const root = realpathSync(path);
  const kinds = new Set<Recognition["kind"]>();
  for (const file of named ? [root] : filesUnder(root, search)) {
    const known = search.seen.get(file);
    kinds.add(known === undefined || (named && known === "other") ? await examine(search, file, named) : known);
  }
  return kinds;
}

async function examine(search: Search, path: string, named: boolean): Promise<Recognition["kind"]> {
  const recognition = await recognise(path, { named, index: search.index });
  search.seen.set(path, recognition.kind);
  if (recognition.kind === "source") search.found.push(recognition);
  if (recognition.kind === "skip") search.skipped.push({ locator: path, reason: recognition.reason });
  if (recognition.kind === "error") search.errors.push({ locator: path, reason: recognition.reason });
  return recognition.kind;
}

function isAbsent(error: unknown): boolean {
  return codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR";
}

function realPathIfAny(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    return resolve(path);
  }
}
