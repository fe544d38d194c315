/** The skills and plugins that are installed now, for an inventory. */
import { realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Skip } from "../../../contracts/mod.ts";
import { realPathOrResolved } from "../../shared/discovery/search.ts";
import { RuntimeDatabase } from "../../shared/sqlite/runtime-database.ts";
import { isPresent } from "../../shared/stream/presence.ts";
import { describeReadError } from "../../shared/stream/read-errors.ts";
import { accountsOf, movedConfigs, usualPlaces } from "../discovery/locations.ts";
import { withOwners } from "../discovery/owner.ts";
import { readConfig } from "../state/config.ts";
import { UnreadableRecordError } from "../state/document.ts";
import { hasStateFiles, STATE_DATABASE, type StateFolder } from "../state/folder.ts";
import { NO_TABLES, readStateTables } from "../state/tables.ts";
import {
  type ExtensionListing,
  type InstalledExtension,
  installedUnder,
  listInstalled,
  listSkills,
} from "./installed.ts";

export interface Extensions {
  /** A state folder, or the user's own folder of skills. */
  path: string;
  packages: { ecosystem: string; name: string; version?: string }[];
  /** With any of these, `packages` is not the whole list. */
  problems: Skip[];
}

/** Those of the paths that are state folders; with no paths, the usual places. */
export async function findExtensions(
  paths: readonly string[] | undefined,
  { env, home }: Pick<StateFolder, "env" | "home">,
  /** Folders that hold plugins which were moved out of the runtime's reach. Their records stay behind, and do not count. */
  vaults: string[] = [],
): Promise<Extensions[]> {
  const held = new Set((await installedUnder({ skills: [], plugins: vaults })).map(({ name }) => name));
  const usual = (): string[] => usualPlaces(env, home).flatMap(({ folder, isOpenClaw }) => (isOpenClaw ? folder : []));
  const moved = new Map(movedConfigs(env, home).map(({ path, config }) => [realPathOrResolved(path), config]));
  const holdsAny = (path: string): boolean =>
    hasStateFiles(path) ||
    (!paths && ["skills", "extensions", "workspace"].some((name) => isPresent(join(path, name))));
  const folders = withOwners((paths ?? usual()).filter(holdsAny), { env, home });
  const found = folders.map((folder) =>
    extensionsAt(folder.path, () => listStateFolder({ ...folder, config: moved.get(folder.path) }, held)),
  );
  const owners = paths ? folders.filter(({ path, home }) => dirname(path) === home) : accountsOf({ env, home });
  // Every profile loads these.
  for (const shared of new Set(owners.map(({ home }) => join(realPathOrResolved(home), ".agents/skills")))) {
    found.push(extensionsAt(shared, async () => listSkills(shared)));
  }
  return (await Promise.all(found)).filter(({ path, problems }) => problems.length > 0 || isPresent(path));
}

async function listStateFolder(folder: StateFolder, quarantined: Set<string>): Promise<ExtensionListing> {
  const config = await readConfig(folder);
  const path = join(folder.path, STATE_DATABASE);
  using database = isPresent(path) ? new RuntimeDatabase(realpathSync(path)) : undefined;
  const tables = database ? await database.read(readStateTables) : NO_TABLES;
  const { items, skipped } = await listInstalled(folder, config, tables.plugins);
  const isThere = ({ name, recordedAt }: InstalledExtension): boolean =>
    recordedAt === undefined || !quarantined.has(name) || isPresent(recordedAt);
  return { items: items.filter(isThere), skipped };
}

async function extensionsAt(path: string, list: () => Promise<ExtensionListing>): Promise<Extensions> {
  try {
    const { items, skipped } = await list();
    const packages = new Map<string, Extensions["packages"][number]>();
    for (const { ecosystem, name, id, provenance } of items) {
      // A plugin may be listed twice: from the disk, and then from its record.
      const key = `${ecosystem} ${id}`;
      packages.set(key, { ecosystem, name, version: packages.get(key)?.version ?? (await provenance()).version });
    }
    return { path, packages: [...packages.values()], problems: skipped };
  } catch (error) {
    const isNamed = error instanceof UnreadableRecordError;
    const problem = isNamed
      ? { locator: error.locator, reason: error.message }
      : { locator: path, reason: describeReadError(error) };
    return { path, packages: [], problems: [problem] };
  }
}
