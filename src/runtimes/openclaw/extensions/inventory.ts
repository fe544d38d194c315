/** The skills and plugins that are installed now, for an inventory. */
import { realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Skip } from "../../../contracts/mod.ts";
import type { Account } from "../../reader.ts";
import { listAccounts } from "../../shared/discovery/accounts.ts";
import { realPathOrResolved } from "../../shared/discovery/paths.ts";
import { RuntimeDatabase } from "../../shared/sqlite/runtime-database.ts";
import { isPresent } from "../../shared/stream/presence.ts";
import { describeReadError } from "../../shared/stream/read-errors.ts";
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
import { allDefaultStateFolders, toStateFolders } from "./state-folders.ts";

export interface Extensions {
  /** A state folder, or the user's own folder of skills. */
  path: string;
  packages: { ecosystem: string; name: string; version?: string }[];
  /** If there are any, `packages` is incomplete. */
  problems: Skip[];
}

/** Lists the extensions in those of the paths that are state folders or, with no paths, in the default locations. */
export async function findExtensions(
  paths: readonly string[] | undefined,
  { env, home }: Account,
  /** Folders of quarantined plugins. OpenClaw still has install records for those, which must not be counted. */
  quarantineFolders: string[] = [],
): Promise<Extensions[]> {
  const quarantined = new Set(
    (await installedUnder({ skills: [], plugins: quarantineFolders })).map(({ name }) => name),
  );
  const isStateFolder = (path: string): boolean =>
    hasStateFiles(path) ||
    (!paths && ["skills", "extensions", "workspace"].some((name) => isPresent(join(path, name))));
  const folders = toStateFolders((paths ?? allDefaultStateFolders({ env, home })).filter(isStateFolder), { env, home });
  const found = folders.map((folder) => extensionsAt(folder.path, () => listStateFolder(folder, quarantined)));
  const owners = paths ? folders.filter(({ path, home }) => dirname(path) === home) : listAccounts({ env, home });
  // Every profile loads the skills in the user's own folder.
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
  const isInstalled = ({ name, recordedAt }: InstalledExtension): boolean =>
    recordedAt === undefined || !quarantined.has(name) || isPresent(recordedAt);
  return { items: items.filter(isInstalled), skipped };
}

async function extensionsAt(path: string, list: () => Promise<ExtensionListing>): Promise<Extensions> {
  try {
    const { items, skipped } = await list();
    const packages = new Map<string, Extensions["packages"][number]>();
    for (const { ecosystem, name, id, provenance } of items) {
      // A plugin may be listed twice: once from its files, and then from its install record.
      const key = `${ecosystem} ${id}`;
      packages.set(key, { ecosystem, name, version: packages.get(key)?.version ?? (await provenance()).version });
    }
    return { path, packages: [...packages.values()], problems: skipped };
  } catch (error) {
    const hasLocator = error instanceof UnreadableRecordError;
    const problem = hasLocator
      ? { locator: error.locator, reason: error.message }
      : { locator: path, reason: describeReadError(error) };
    return { path, packages: [], problems: [problem] };
  }
}
