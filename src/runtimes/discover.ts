/** Finds the files that a scan should read, by asking each runtime's reader. */
import { realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Account, FoundSource, Reader, Search, StateSearch, TextFormat } from "./reader.ts";
import { type LoadedReader, listOtlpFormats, loadReaders } from "./readers.ts";
import { RUNTIMES } from "./registry.ts";
import type { Runtime, RuntimeContext } from "./runtime.ts";
import { createContext } from "./shared/context.ts";
import { listAccounts, withDefaultHome } from "./shared/discovery/accounts.ts";
import type { SourceMemo } from "./shared/discovery/memo.ts";
import { realPathOrResolved } from "./shared/discovery/paths.ts";
import { inReadingOrder } from "./shared/discovery/reading-order.ts";
import { type BuildSource, rebuiltSource } from "./shared/discovery/rebuilt-source.ts";
import { createRecogniser } from "./shared/discovery/recognise.ts";
import { type FileSearch, searchPath } from "./shared/discovery/search.ts";
import { otlpFileFormats } from "./shared/otlp/files.ts";
import { describeReadError, isNotFound } from "./shared/stream/read-errors.ts";
import type { Discovery, Source, UnwatchedAgent } from "./source.ts";
import { findAgentsWithoutReader, findUnreadRuntime } from "./unwatched.ts";

export interface DiscoverOptions extends Account {
  /** Files and folders that a walk skips, such as our own data folder. They are still read when given as a path. */
  exclude?: string[];
  /** Stands in for `/tmp`, where a runtime may keep its logs whatever `$TMPDIR` says. */
  tmp?: string;
  /** Saves work for a caller that searches repeatedly. */
  memo?: SourceMemo;
  /** Defaults to the registry's. */
  runtimes?: readonly Runtime[];
}

interface RuntimeSearch {
  runtime: Runtime;
  reader: Reader;
  state: StateSearch | undefined;
}

/** Finds the sources at the given paths or, if there are none, in every runtime's default locations. */
export async function discover(paths: string[], options: DiscoverOptions): Promise<Discovery> {
  const { memo, runtimes = RUNTIMES } = options;
  const startedAt = Date.now();
  const loaded = await loadReaders(runtimes);
  const search = startSearch(loaded, options);
  const searches = loaded.map((runtime) => ({ ...runtime, state: runtime.reader.startStateSearch?.(search) }));

  const given = [...new Set(paths.map((path) => resolve(path)))];
  for (const path of given) await searchGivenPath(search, searches, path);
  const looked = given.length > 0 ? given : await searchDefaultLocations(search, searches);

  // State comes first: a snapshot has a setting's old value, which a log of changes lacks, and a finding takes its
  // title from its first match.
  const sources: Source[] = [];
  for (const { state } of searches) sources.push(...((await state?.finish()) ?? []));
  memo?.forgetUnseen();
  const finishSource = createSourceFinisher(createContext("", runtimes));
  for (const found of await inReadingOrder(search.found.splice(0))) {
    const source = finishSource(found);
    sources.push(memo?.follow(source) ?? source);
  }
  const { skipped, errors, watched } = search;
  const unread = searches.filter(({ runtime }) => !sources.some((source) => source.runtime === runtime.name));
  return {
    startedAt,
    sources,
    skipped,
    errors,
    looked,
    watched,
    unwatched: findUnwatched(search.account, unread, given),
  };
}

function createSourceFinisher({ findHome }: RuntimeContext): (found: FoundSource) => Source {
  const builders = new Map<TextFormat, BuildSource>();
  const builderOf = (format: TextFormat): BuildSource => {
    return async ({ path, bytes }) => withDefaultHome(await format.createSource({ path, bytes }), findHome);
  };
  return ({ source, format }) =>
    format !== "sqlite" && source.listsWithoutOpening
      ? rebuiltSource(source, builders.getOrInsertComputed(format, builderOf))
      : withDefaultHome(source, findHome);
}

/** A PATH may be a copy of a home, so the agents without a reader are looked for in it too. */
function findUnwatched(ours: Account, unread: RuntimeSearch[], given: string[]): UnwatchedAgent[] {
  const accounts = given.length > 0 ? [ours] : listAccounts(ours);
  const reason = given.length > 0 ? "it is not in the paths that were given" : "no transcript of it was found";
  return [
    ...unread.flatMap(({ runtime, reader }) => {
      const locations = accounts.flatMap((account) => reader.defaultLocations(account));
      return findUnreadRuntime(runtime, locations, reason) ?? [];
    }),
    ...findAgentsWithoutReader([...new Set([...accounts.map(({ home }) => home), ...given])]),
  ];
}

function startSearch(loaded: LoadedReader[], options: DiscoverOptions): FileSearch {
  const { env, home, exclude = [], tmp = "/tmp", memo, runtimes = RUNTIMES } = options;
  const readers = loaded.map(({ reader }) => reader);
  return {
    account: { env, home },
    tmp,
    exclude: exclude.map(realPathOrResolved),
    ignoredFolders: readers.flatMap(({ ignoredFolders = [] }) => ignoredFolders),
    recognise: createRecogniser(readers, {
      common: otlpFileFormats(listOtlpFormats(loaded, runtimes)),
      account: { env, home },
      memo,
    }),
    found: [],
    seen: new Map(),
    watched: new Set(),
    skipped: [],
    errors: [],
  };
}

/** A path that gives nothing to read is an error, since the user expected something there. */
async function searchGivenPath(search: FileSearch, runtimes: RuntimeSearch[], path: string): Promise<void> {
  try {
    if (runtimes.some(({ state }) => state?.addSettingsFile(path))) return;
    const { kinds, files } = await searchPath(search, path);
    const hasState = runtimes.map(({ state }) => state?.addFromPath(path, files)).includes(true);
    if (kinds.has("source") || kinds.has("error") || hasState) return;
    search.errors.push({ locator: path, reason: skipReason(search, path) ?? nothingRecognised(runtimes) });
  } catch (error) {
    search.errors.push({ locator: path, reason: isNotFound(error) ? "does not exist" : describeReadError(error) });
  }
}

function skipReason({ skipped }: Search, path: string): string | undefined {
  const real = realpathSync(path);
  return skipped.find(({ locator }) => locator === real)?.reason;
}

function nothingRecognised(runtimes: RuntimeSearch[]): string {
  const names = runtimes.map(({ runtime }) => runtime.displayName).join(", ");
  return `holds no ${names.replace(/, (?!.*, )/, " or ")} telemetry that this release recognises`;
}

/** Returns the folders that it looked in. */
async function searchDefaultLocations(search: FileSearch, runtimes: RuntimeSearch[]): Promise<string[]> {
  const locations = listAccounts(search.account).flatMap((account) =>
    runtimes.flatMap((runtime) => runtime.reader.defaultLocations(account).map((found) => ({ ...found, runtime }))),
  );
  for (const { folder, entries, watched = [] } of locations) {
    for (const name of watched) search.watched.add(join(folder, name));
    for (const entry of entries) await searchIfPresent(search, join(folder, entry));
  }
  const looked = locations.map(({ folder }) => folder);
  for (const runtime of runtimes) {
    const folders = locations.filter((location) => location.runtime === runtime).map(({ folder }) => folder);
    looked.push(...((await runtime.state?.addFromDefaults(folders)) ?? []));
  }
  return [...new Set(looked)];
}

async function searchIfPresent(search: FileSearch, path: string): Promise<void> {
  try {
    await searchPath(search, path);
  } catch (error) {
    if (!isNotFound(error)) search.skipped.push({ locator: path, reason: describeReadError(error) });
  }
}
