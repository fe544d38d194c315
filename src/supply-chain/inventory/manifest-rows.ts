import { statSync } from "node:fs";
import { join, relative } from "node:path";
import { and, eq, isNull, max } from "drizzle-orm";
import { incrementCounter, readMeta, type Store, tables } from "../../../db/mod.ts";
import { isWithin } from "../../base/files/mod.ts";
import { sha256 } from "../../base/hash/mod.ts";
import { codeOf } from "../../base/mod.ts";
import type { Checkout } from "./checkout.ts";
import { replaceDependencies } from "./dependencies.ts";
import { needsRenewal } from "./renewal.ts";

const { manifests, repositories } = tables;

/** The format of an agent's settings file, whose servers and plugins are fetched when the agent starts. */
export const AGENT_SETTINGS = "agent-settings";

export type ManifestRow = typeof manifests.$inferSelect;

/** The state of one `recordInventory` call, while its transaction is open. */
export interface Recording {
  store: Store;
  asset: string;
  now: number;
  /** The files are a copy, such as a CI job's, so their path says nothing about what is on the asset. */
  isCopy: boolean;
  /** The manifests that it has recorded so far. */
  seen: Map<number, ManifestRow>;
}

/**
 * A repository is identified by its remote, wherever it is checked out. Without a remote, it is identified by this
 * machine and its folder.
 */
function identifyRepository(store: Store, { root, remote }: Checkout): { entity: string; name: string } {
  if (remote) return { entity: `repository:${remote.replace("/", ":")}`, name: remote };
  const key = sha256(`${readMeta(store, "asset_key")} ${root}`, 16);
  return { entity: `repository:local:${key}`, name: root };
}

/** True only if the file does not exist, and not if it merely cannot be read. */
export function isGone(path: string): boolean {
  try {
    statSync(path);
    return false;
  } catch (error) {
    return ["ENOENT", "ENOTDIR"].includes(codeOf(error));
  }
}

/** Finds or creates a manifest's row, and records that the file is there. */
export function upsertManifest(
  { store, asset, now, isCopy, seen }: Recording,
  { path, format, checkout }: { path: string; format: string; checkout?: Checkout },
): ManifestRow {
  const project = checkout && identifyRepository(store, checkout);
  if (project) store.db.insert(repositories).values(project).onConflictDoNothing().run();
  const [repository, file] = [project?.entity ?? null, checkout ? relative(checkout.root, path) : path];
  const inProject = repository === null ? isNull(manifests.repository) : eq(manifests.repository, repository);
  const sameFile = store.db
    .select()
    .from(manifests)
    .where(and(eq(manifests.asset, asset), inProject, eq(manifests.file, file)))
    .all();
  // A checkout that has moved keeps its row. A second checkout of the same remote gets its own, since it may be on
  // another branch.
  const row =
    sameFile.find((other) => other.path === path) ??
    sameFile.find((other) => !seen.has(other.id) && (isCopy || isGone(other.path)));
  const isSame = row?.path === path && row.format === format && row.validTo === null && !needsRenewal(row, now);
  const lastSeen = Math.max(now, row?.validTo ?? 0, row?.lastSeen ?? 0);
  const changes = isSame
    ? row
    : { path, format, lastSeen, validTo: null, revision: incrementCounter(store, "revision") };
  const id =
    row?.id ??
    (store.db
      .select({ last: max(manifests.id) })
      .from(manifests)
      .get()?.last ?? 0) + 1;
  // The ID is a number and not a hash of the path: it is sent to the edge, where a hash would let someone confirm a
  // guessed path.
  const entity = `manifest:svc:${readMeta(store, "asset_key")}-${id}`;
  const saved = { id, entity, repository, asset, file, firstSeen: now, ...row, ...changes, checkedAt: now };
  store.db.insert(manifests).values(saved).onConflictDoUpdate({ target: manifests.id, set: saved }).run();
  seen.set(id, saved);
  return saved;
}

/** A folder that was searched, and the work tree that it is in or that was found in it. */
export interface SearchedFolder {
  folder: string;
  checkout: Checkout;
}

/** Closes the manifests that are no longer in the searched folders, and returns how many dependencies each had. */
export function closeMissingManifests(recording: Recording, searched: readonly SearchedFolder[]): number[] {
  const { store, asset, now, isCopy, seen } = recording;
  const places = searched.map((place) => ({ ...place, repository: identifyRepository(store, place.checkout).entity }));
  const paths = new Set([...seen.values()].map(({ path }) => path));

  function isMissing({ path, file, repository }: ManifestRow): boolean {
    // A path that was just recorded under another repository has changed its remote.
    if (!isCopy && paths.has(path)) return true;
    if (!isCopy && !isGone(path)) return false;
    return places.some(({ folder, checkout, repository: searchedRepository }) => {
      const here = join(checkout.root, file);
      if (repository === searchedRepository && isWithin(here, folder) && isGone(here)) return true;
      return !isCopy && isWithin(path, folder);
    });
  }

  const open = store.db
    .select()
    .from(manifests)
    .where(and(eq(manifests.asset, asset), isNull(manifests.validTo)))
    .all();
  return open.filter((row) => !seen.has(row.id) && isMissing(row)).map((row) => closeManifest(store, row, now));
}

/** Returns how many dependencies it had. Call it inside `store.write`. */
export function closeManifest(store: Store, { id, lastSeen }: ManifestRow, now: number): number {
  const closed = { validTo: Math.max(now, lastSeen), revision: incrementCounter(store, "revision") };
  store.db.update(manifests).set(closed).where(eq(manifests.id, id)).run();
  return replaceDependencies(store, id, { present: [], now }).removed;
}
