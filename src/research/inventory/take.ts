import { statSync } from "node:fs";
import { realpath } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import type { Store } from "../../../db/mod.ts";
import { type Config, whyUnreadable } from "../../config/mod.ts";
import { SecopsError, type Skip } from "../../contracts/mod.ts";
import { redact } from "../../redact/mod.ts";
import { findExtensions } from "../../telemetry/mod.ts";
import { findManifests, readManifest } from "../manifests/mod.ts";
import { type Checkout, checkoutOf } from "./checkout.ts";
import { listManifests } from "./installed.ts";
import { type ManifestContents, type Recorded, type RecordOptions, recordInventory } from "./record.ts";

export interface InventoryOptions extends Pick<RecordOptions, "asset" | "build"> {
  /** With none, the runtime's usual places and `SECOPS_INVENTORY_PATHS`. */
  paths?: readonly string[];
  /** As `host/path`, in place of the remote of every checkout. */
  remote?: string;
}

export interface Inventoried extends Recorded {
  /** What could not be read. What was known of it stands. */
  problems: Skip[];
}

/** The paths in the setting, which has commas between them. */
function configuredPaths({ setting, home }: Config): string[] {
  const listed = (setting("SECOPS_INVENTORY_PATHS") ?? "").split(",").map((path) => path.trim());
  return listed.filter(Boolean).map((path) => path.replace(/^~(?=\/|$)/, () => home));
}

/** Rereads the paths in `SECOPS_INVENTORY_PATHS`. Follow it with `matchPackages` and `keepUp`. */
export function refreshInventory(store: Store, config: Config): Promise<Inventoried> {
  return takeInventory(store, config, { paths: configuredPaths(config) });
}

/** Reads the manifests, skills and plugins under the paths, and records them. */
export async function takeInventory(store: Store, config: Config, options: InventoryOptions): Promise<Inventoried> {
  const { asset, build, remote } = options;
  const { folders, files, problems } = await resolvePaths(options.paths ?? configuredPaths(config));
  const found = findManifests([...folders, ...files]);
  problems.push(...found.skipped);

  function checkoutFor(folder: string): Checkout {
    if (remote === undefined) return checkoutOf(folder);
    const named = folders.find((top) => `${folder}/`.startsWith(join(top, "/")));
    return { root: checkoutOf(named ?? folder).root, remote };
  }

  const read: ManifestContents[] = [];
  const skipped: Skip[] = [];
  for (const path of found.files) {
    try {
      const manifest = readManifest(path);
      read.push({ path, format: manifest.format, packages: manifest.packages, checkout: checkoutFor(dirname(path)) });
      skipped.push(...manifest.skipped);
    } catch (error) {
      const isNamed = error instanceof SecopsError;
      const reason = isNamed ? error.message.replace(`Cannot read ${path}: `, "") : whyUnreadable(error);
      problems.push({ locator: path, reason });
    }
  }

  const runtimes = [
    ...(await findExtensions(folders, config)),
    ...(options.paths ? [] : await findExtensions(undefined, config)),
  ];
  for (const { path, packages, problems: unread } of new Map(runtimes.map((at) => [at.path, at])).values()) {
    if (unread.length === 0) read.push({ path, format: "openclaw", packages });
    problems.push(...unread);
  }

  // A runtime's folder that was removed is in no search, yet its skills are gone.
  const former = options.paths ? [] : listManifests(store).filter(({ repository }) => repository === null);
  const searched = [...folders, ...former.map(({ path }) => path)].flatMap((folder) => {
    const inside = read.flatMap(({ path, checkout }) =>
      checkout && path.startsWith(join(folder, "/")) ? checkout : [],
    );
    const checkouts = new Map([checkoutFor(folder), ...inside].map((checkout) => [checkout.root, checkout]));
    return Array.from(checkouts.values(), (checkout) => ({ folder, checkout }));
  });
  const recorded = recordInventory(store, read, { asset, build, searched });
  const clean = ({ locator, reason }: Skip): Skip => ({ locator: redact(locator), reason: redact(reason) });
  return { ...recorded, skipped: [...skipped, ...recorded.skipped].map(clean), problems: problems.map(clean) };
}

/** Without links in their folders, so that two ways to one project are one project. */
async function resolvePaths(
  paths: readonly string[],
): Promise<{ folders: string[]; files: string[]; problems: Skip[] }> {
  const [folders, files, problems]: [string[], string[], Skip[]] = [[], [], []];
  for (const path of paths.map((given) => resolve(given))) {
    try {
      if (statSync(path).isDirectory()) folders.push(await realpath(path));
      else files.push(join(await realpath(dirname(path)), basename(path)));
    } catch (error) {
      problems.push({ locator: path, reason: whyUnreadable(error) });
    }
  }
  return { folders, files, problems };
}
