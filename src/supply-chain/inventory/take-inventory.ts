import { existsSync, readdirSync, statSync } from "node:fs";
import { realpath } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import type { Store } from "../../../db/mod.ts";
import { whyUnreadable } from "../../base/files/mod.ts";
import { SecopsError } from "../../base/mod.ts";
import { redact } from "../../base/redact/mod.ts";
import type { Config } from "../../base/settings/mod.ts";
import type { Skip } from "../../contracts/mod.ts";
import { findExtensions } from "../../runtimes/mod.ts";
import { findManifests, readManifest } from "../manifests/mod.ts";
import { thisMachine } from "./asset-rows.ts";
import { type Checkout, checkoutOf } from "./checkout.ts";
import { listManifests } from "./installed.ts";
import { type ManifestContents, type RecordedInventory, type RecordOptions, recordInventory } from "./record.ts";

export interface InventoryOptions extends Pick<RecordOptions, "asset" | "build"> {
  /** With none, the runtime's usual places and `SECOPS_INVENTORY_PATHS`. */
  paths?: readonly string[];
  /** As `host/path`, in place of the remote of every checkout. */
  remote?: string;
}

export interface InventoryResult extends RecordedInventory {
  /** What could not be read. What was known of it stands. */
  problems: Skip[];
}

/** The paths in the setting, which has commas between them. */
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

  const runtimes = await readExtensions(config, folders, { includeDefaults: !options.paths });
  read.push(...runtimes.read);
  problems.push(...runtimes.problems);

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

/** Rereads the skills and plugins of the runtimes that this machine's inventory holds. */
export async function refreshExtensions(store: Store, config: Config): Promise<void> {
  const listed = listManifests(store, thisMachine(store).id).filter(({ format }) => format === "openclaw");
  const known = listed.map(({ path }) => path);
  if (known.length === 0) return;
  const { read } = await readExtensions(config, known, { includeDefaults: true });
  recordInventory(
    store,
    read.filter(({ path }) => known.includes(path)),
  );
}

export function quarantineFolder({ dataDir }: Config): string {
  return join(dataDir, "quarantine");
}

async function readExtensions(
  config: Config,
  folders: string[],
  { includeDefaults }: { includeDefaults: boolean },
): Promise<{ read: ManifestContents[]; problems: Skip[] }> {
  const quarantine = quarantineFolder(config);
  const quarantined = existsSync(quarantine) ? readdirSync(quarantine).map((action) => join(quarantine, action)) : [];
  const found = [
    ...(await findExtensions(folders, config, quarantined)),
    ...(includeDefaults ? await findExtensions(undefined, config, quarantined) : []),
  ];
  const runtimes = [...new Map(found.map((at) => [at.path, at])).values()];
  return {
    read: runtimes.flatMap(({ path, packages, problems }) =>
      problems.length > 0 ? [] : { path, format: "openclaw", packages },
    ),
    problems: runtimes.flatMap(({ problems }) => problems),
  };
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
