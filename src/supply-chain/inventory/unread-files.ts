/** Remembers the dependency files that were found and not read, so that a later "no match" can say what it leaves out. */
import { join, relative } from "node:path";
import { readMeta, type Store, writeMeta } from "../../../db/mod.ts";
import { isWithin } from "../../base/files/mod.ts";
import { redact } from "../../base/redact/mod.ts";
import type { Skip } from "../../contracts/mod.ts";
import { listAssetNames } from "./asset-rows.ts";
import type { Checkout } from "./checkout.ts";
import { isGone, type Recording, type SearchedFolder } from "./manifest-rows.ts";

const MAX_KEPT = 5000;

export interface UnreadFile extends Skip {
  asset: string;
}

interface StoredFile extends UnreadFile {
  /** Its repository's remote and its path there, by which a copy in another folder is recognised. */
  remote: string | undefined;
  file: string;
}

function readStored(store: Store): StoredFile[] {
  return JSON.parse(readMeta(store, "unread_manifests") ?? "[]");
}

/** Replaces what was known of the searched folders and of the files that were tried. */
export function saveUnreadFiles(
  { store, asset, isCopy, seen }: Recording,
  unread: readonly (Skip & { checkout: Checkout })[],
  searched: readonly SearchedFolder[],
): void {
  const found = unread.map(({ locator, reason, checkout: { root, remote } }): StoredFile => {
    return { asset, locator: redact(locator), reason: redact(reason), remote, file: redact(relative(root, locator)) };
  });
  const tried = new Set([...found.map(({ locator }) => locator), ...seen.values().map(({ path }) => redact(path))]);
  const isOutdated = ({ locator, remote, file }: StoredFile): boolean =>
    tried.has(locator) ||
    (!isCopy && isGone(locator)) ||
    searched.some(
      ({ folder, checkout }) =>
        isWithin(locator, folder) ||
        (isCopy && remote !== undefined && remote === checkout.remote && isWithin(join(checkout.root, file), folder)),
    );
  const kept = readStored(store).filter((stored) => stored.asset !== asset || !isOutdated(stored));
  writeMeta(store, "unread_manifests", JSON.stringify([...kept, ...found].slice(-MAX_KEPT)));
}

/** On one asset or on all. */
export function listUnreadFiles(store: Store, assetId?: string): UnreadFile[] {
  const names = new Map(listAssetNames(store).map(({ id, name }) => [id, name]));
  return readStored(store).flatMap(({ asset, locator, reason }) => {
    const name = names.get(asset);
    return name !== undefined && (assetId ?? asset) === asset ? { asset: name, locator, reason } : [];
  });
}
