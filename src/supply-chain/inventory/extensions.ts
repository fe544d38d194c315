/** The skills and plugins of agent runtimes, which the inventory records as it does a manifest's packages. */
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { Store } from "../../../db/mod.ts";
import type { Config } from "../../base/settings/mod.ts";
import type { Skip } from "../../contracts/mod.ts";
import { findExtensions } from "../../runtimes/mod.ts";
import { thisMachine } from "./asset-rows.ts";
import { listManifests } from "./installed.ts";
import { type ManifestContents, recordInventory } from "./record.ts";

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

export async function readExtensions(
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
