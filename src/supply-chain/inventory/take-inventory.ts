import { statSync } from "node:fs";
import { realpath } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import type { Store } from "../../../db/mod.ts";
import { describeFileError } from "../../base/files/mod.ts";
import { SecopsError } from "../../base/mod.ts";
import { redact } from "../../base/redact/mod.ts";
import type { Config } from "../../base/settings/mod.ts";
import type { Skip } from "../../contracts/mod.ts";
import { findManifests, isOptionalFile, readManifest } from "../manifests/mod.ts";
import { type Checkout, findCheckout } from "./checkout.ts";
import { compressList } from "./compress-list.ts";
import { readExtensions } from "./extensions.ts";
import { listManifests } from "./installed.ts";
import { type NotChecked, tallyNotChecked } from "./not-checked.ts";
import { type ManifestContents, type RecordedInventory, type RecordOptions, recordInventory } from "./record.ts";

export interface InventoryOptions extends Pick<RecordOptions, "asset" | "build"> {
  /** By default, the runtimes' default folders and `SECOPS_INVENTORY_PATHS`. */
  paths?: readonly string[];
  /** A remote as `host/path`, which overrides the remote of every checkout. */
  remote?: string;
}

export interface InventoryResult extends RecordedInventory {
  /** The files that could not be read. What was recorded of them before is kept. */
  problems: Skip[];
  /** The files that a search found in a format that we do not read, and the optional ones that it could not read. */
  not_read: Skip[];
  not_checked: NotChecked;
}

/** The paths in `SECOPS_INVENTORY_PATHS`, which are separated by commas. */
function configuredPaths({ setting, home }: Config): string[] {
  const listed = (setting("SECOPS_INVENTORY_PATHS") ?? "").split(",").map((path) => path.trim());
  return listed.filter(Boolean).map((path) => path.replace(/^~(?=\/|$)/, () => home));
}

/** Rereads the paths in `SECOPS_INVENTORY_PATHS`. */
export function refreshInventory(store: Store, config: Config): Promise<InventoryResult> {
  return takeInventory(store, config, { paths: configuredPaths(config) });
}

/** Reads the manifests, skills and plugins under the paths, and records them. */
export async function takeInventory(store: Store, config: Config, options: InventoryOptions): Promise<InventoryResult> {
  const { asset, build, remote } = options;
  const { folders, files, problems } = await resolvePaths(options.paths ?? configuredPaths(config));
  const found = findManifests([...folders, ...files]);
  const failed = [...found.skipped];

  function checkoutFor(folder: string): Checkout {
    if (remote === undefined) return findCheckout(folder);
    const named = folders.find((top) => `${folder}/`.startsWith(join(top, "/")));
    return { root: findCheckout(named ?? folder).root, remote };
  }

  const read: ManifestContents[] = [];
  const skipped: Skip[] = [];
  const notChecked = tallyNotChecked();
  for (const path of found.files) {
    try {
      const manifest = readManifest(path);
      read.push({
        path,
        format: manifest.format,
        checkout: checkoutFor(dirname(path)),
        packages: compressList(manifest.packages),
      });
      notChecked.add(redact(path), manifest);
      skipped.push(...manifest.skipped);
    } catch (error) {
      const isExpected = error instanceof SecopsError;
      const reason = isExpected ? error.message.replace(`Cannot read ${path}: `, "") : describeFileError(error);
      failed.push({ locator: path, reason });
    }
  }
  const isOptional = ({ locator }: Skip): boolean => isOptionalFile(locator) && !files.includes(locator);
  problems.push(...failed.filter((file) => !isOptional(file)));

  const extensions = await readExtensions(config, folders, { includeDefaults: !options.paths });
  read.push(...extensions.read);
  problems.push(...extensions.problems);

  // A runtime's folder that was removed is not found by any search, so it is added here to have its skills closed.
  const former = options.paths ? [] : listManifests(store).filter(({ repository }) => repository === null);
  const searched = [...folders, ...former.map(({ path }) => path)].flatMap((folder) => {
    const inside = read.flatMap(({ path, checkout }) =>
      checkout && path.startsWith(join(folder, "/")) ? checkout : [],
    );
    const checkouts = new Map([checkoutFor(folder), ...inside].map((checkout) => [checkout.root, checkout]));
    return Array.from(checkouts.values(), (checkout) => ({ folder, checkout }));
  });
  const unread = [...found.unread, ...failed].map((file) => ({
    ...file,
    checkout: checkoutFor(dirname(file.locator)),
  }));
  const recorded = recordInventory(store, read, { asset, build, searched, unread });
  const clean = ({ locator, reason }: Skip): Skip => ({ locator: redact(locator), reason: redact(reason) });
  return {
    ...recorded,
    skipped: [...skipped, ...recorded.skipped].map(clean),
    problems: problems.map(clean),
    not_read: [...found.unread, ...failed.filter(isOptional)].map(clean),
    not_checked: notChecked.finish(store),
  };
}

/** Resolves symbolic links to folders, so that two paths to one project count as one project. */
async function resolvePaths(
  paths: readonly string[],
): Promise<{ folders: string[]; files: string[]; problems: Skip[] }> {
  const [folders, files, problems]: [string[], string[], Skip[]] = [[], [], []];
  for (const path of paths.map((given) => resolve(given))) {
    try {
      if (statSync(path).isDirectory()) folders.push(await realpath(path));
      else files.push(join(await realpath(dirname(path)), basename(path)));
    } catch (error) {
      problems.push({ locator: path, reason: describeFileError(error) });
    }
  }
  return { folders, files, problems };
}
