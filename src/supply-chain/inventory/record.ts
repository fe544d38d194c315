import type { Store } from "../../../db/mod.ts";
import { cleanText } from "../../base/redact/mod.ts";
import type { Skip } from "../../contracts/mod.ts";
import { type AssetName, findOrNameAsset, thisMachine, touchAsset } from "./asset-rows.ts";
import { type Build, recordBuild } from "./builds.ts";
import type { Checkout } from "./checkout.ts";
import { type DeclaredPackage, distinctDependencies, replaceDependencies } from "./dependencies.ts";
import { closeMissingManifests, type Recording, type SearchedFolder, upsertManifest } from "./manifest-rows.ts";
import { saveUnreadFiles } from "./unread-files.ts";

const MAX_NAME_LENGTH = 100;

/** Everything that one manifest lists now. */
export interface ManifestContents {
  /** An absolute path. */
  path: string;
  format: string;
  packages: Iterable<DeclaredPackage>;
  /** Absent for a runtime's skills and plugins. */
  checkout?: Checkout;
}

export interface RecordOptions {
  /** A name or an ID. By default, this machine. */
  asset?: string;
  /** The build made from these manifests. If `asset` is given, the build is deployed there. */
  build?: Build;
  /** A manifest that has gone from one of these folders is closed. */
  searched?: readonly SearchedFolder[];
  /** The dependency files that were found and not read. */
  unread?: readonly (Skip & { checkout: Checkout })[];
  now?: number;
}

export interface RecordedManifest {
  id: string;
  repository: string | null;
  path: string;
  format: string;
  packages: number;
  added: number;
  removed: number;
}

export interface RecordedInventory {
  asset: AssetName;
  manifests: RecordedManifest[];
  counts: Record<"repositories" | "manifests" | "packages" | "added" | "removed" | "manifests_gone", number>;
  /** `replaced` is the number of earlier builds that it replaced. */
  build: (Build & { deployed: boolean; replaced: number }) | null;
  /** The entries whose names are not valid. */
  skipped: Skip[];
}

/** Stores what the manifests list now, and closes the dependencies that they no longer list, in one transaction. */
export function recordInventory(
  store: Store,
  read: readonly ManifestContents[],
  options: RecordOptions = {},
): RecordedInventory {
  const { build, searched = [], unread = [], now = Date.now() } = options;
  const normalised = read.map(({ packages, ...manifest }) => ({ ...manifest, ...distinctDependencies(packages) }));
  const skipped = normalised.flatMap(({ path, invalidNames }) =>
    invalidNames.map((name) => ({
      locator: path,
      reason: `"${cleanText(name, MAX_NAME_LENGTH)}" is not a valid package name`,
    })),
  );
  return store.write(() => {
    const asset = findOrNameAsset(store, options.asset);
    const isCopy = build !== undefined || asset.id !== thisMachine(store).id;
    const recording: Recording = { store, asset: asset.id, now, isCopy, seen: new Map() };
    if (read.length > 0) touchAsset(store, asset, now);
    const manifests = normalised.map(({ valid, count, ...manifest }): RecordedManifest => {
      const { id, entity, repository, path, format } = upsertManifest(recording, manifest);
      const changes = replaceDependencies(store, id, { present: valid, now });
      return { id: entity, repository, path, format, packages: count, ...changes };
    });
    const gone = closeMissingManifests(recording, searched);
    saveUnreadFiles(recording, unread, searched);
    const total = (field: "packages" | "added" | "removed"): number =>
      manifests.reduce((sum, manifest) => sum + manifest[field], 0);
    const counts = {
      repositories: new Set(manifests.flatMap(({ repository }) => repository ?? [])).size,
      manifests: manifests.length,
      packages: total("packages"),
      added: total("added"),
      removed: gone.reduce((sum, count) => sum + count, total("removed")),
      manifests_gone: gone.length,
    };
    const deployed = options.asset !== undefined;
    const built = build && counts.repositories > 0;
    return {
      asset,
      manifests,
      counts,
      build: built ? { ...build, deployed, replaced: recordBuild(recording, build, deployed) } : null,
      skipped,
    };
  });
}
