/** Reads the records that OpenClaw overwrites in a state folder, as the changes since our last snapshot. */

import { realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { fieldsOf } from "../../../base/mod.ts";
import type { RuntimeProfile } from "../../../detection/analyser/mod.ts";
import { RuntimeDatabase } from "../../shared/sqlite/runtime-database.ts";
import { failedBatch } from "../../shared/stream/batch.ts";
import { isPresent } from "../../shared/stream/presence.ts";
import { describeReadError } from "../../shared/stream/read-errors.ts";
import type { Batch, CursorLookup, Source } from "../../source.ts";
import { newExtensions } from "../extensions/additions.ts";
import { listInstalled, listSkills } from "../extensions/installed.ts";
import { OPENCLAW } from "../runtime-name.ts";
import { configuredAgents, type OpenClawConfig, readConfig } from "./config.ts";
import { UnreadableRecordError } from "./document.ts";
import { configIdentity, findConfigPath, STATE_DATABASE, type StateFolder } from "./folder.ts";
import { jobChanges } from "./jobs.ts";
import { missingTranscripts } from "./ledger.ts";
import { approvalChanges, settingChanges } from "./setting-changes.ts";
import { NO_TABLES, readStateTables } from "./tables.ts";

export interface StateOptions {
  /** True if the user asked for the configuration file alone. */
  settingsOnly?: boolean;
  /** True if it is one of its owner's default state folders, and so also loads that user's own skills. */
  isDefaultLocation?: boolean;
}

/**
 * A record that cannot be read is reported as a skip. Its snapshot is left unchanged, as are those that depend on it.
 */
export function stateSource(
  folder: StateFolder,
  profiles: readonly RuntimeProfile[],
  options: StateOptions = {},
): Source {
  async function* read(cursors: CursorLookup): AsyncIterable<Batch> {
    const batches: Batch[] = [];

    async function attempt<T>(locator: string, step: () => Promise<T>): Promise<T | undefined> {
      try {
        return await step();
      } catch (error) {
        const hasLocator = error instanceof UnreadableRecordError;
        batches.push(
          hasLocator ? failedBatch(error.locator, error.message) : failedBatch(locator, describeReadError(error)),
        );
        return undefined;
      }
    }

    async function compare(locator: string, step: () => Batch | Promise<Batch>): Promise<void> {
      await attempt(locator, async () => batches.push(await step()));
    }

    async function compareRest(config: OpenClawConfig | undefined): Promise<void> {
      const { path } = folder;
      const databasePath = join(path, STATE_DATABASE);
      using database = isPresent(databasePath) ? new RuntimeDatabase(realpathSync(databasePath)) : undefined;
      const tables = database ? await attempt(databasePath, () => database.read(readStateTables)) : NO_TABLES;
      if (tables === undefined) return;
      await compare(path, () => approvalChanges(path, tables, { cursors, profiles }));
      await compare(path, () => jobChanges({ folder: path, config, tables }, cursors));
      if (config === undefined) return;
      const owner = { folder: path, identity: configIdentity(folder) };
      await compare(path, async () =>
        newExtensions(await listInstalled(folder, config, tables.plugins), owner, cursors),
      );
      // If the user chose another session store, a transcript that is not in this folder is not missing.
      if (database === undefined || fieldsOf(config.fields.session).store !== undefined) return;
      const agentFolders = config.paths(Object.values(configuredAgents(config)).map(({ agentDir }) => agentDir));
      await compare(`${databasePath}#audit_events`, () =>
        missingTranscripts({ folder: path, database, agentFolders }, cursors),
      );
    }

    const config = await attempt(findConfigPath(folder), () => readConfig(folder));
    if (config) await compare(config.path, () => settingChanges(folder, config, { cursors, profiles }));
    if (!options.settingsOnly) await compareRest(config);
    if (!options.settingsOnly && (options.isDefaultLocation || dirname(folder.path) === folder.home)) {
      // Every profile loads the user's own skills, so those have a separate snapshot.
      const root = join(folder.home, ".agents/skills");
      await compare(root, () => newExtensions(listSkills(root), { folder: root, identity: root }, cursors));
    }
    yield* batches.filter(({ cursors, skipped }) => cursors.size + skipped.length > 0);
  }

  return { runtime: OPENCLAW, path: findConfigPath(folder), bytes: 0, read };
}
