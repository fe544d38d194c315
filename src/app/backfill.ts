/** Projecting the source records that the ontology does not have yet. */
import { readWorkspace } from "../base/settings/mod.ts";
import { type Projected, type ProjectionOptions, projectChanges, resetCheckpoints } from "../projection/mod.ts";
import type { App } from "./app.ts";
import type { Backup } from "./backup/mod.ts";

export interface BackfillOptions extends Pick<ProjectionOptions, "batchLimit" | "onBatch"> {
  /** Start from the first row instead of from the checkpoints. */
  rebuild?: boolean;
  /** Back up the store first, to `path` or else into the data folder. If the backup fails, nothing is projected. */
  backup?: { path?: string; onDone(backup: Backup): void };
}

export interface BackfillResult extends Projected {
  workspace: string;
  backup?: Backup;
}

/** It does not call `afterChange`, because it changes no source record and so puts nothing else out of date. */
export async function backfillOntology(
  app: Pick<App, "store" | "config">,
  options: BackfillOptions,
): Promise<BackfillResult> {
  const { rebuild, batchLimit, onBatch } = options;
  const workspace = readWorkspace(app.config);
  const backup = options.backup && (await takeBackup(app, options.backup.path));
  if (backup) options.backup?.onDone(backup);

  if (rebuild) resetCheckpoints(app.store, workspace);
  return { workspace, ...(await projectChanges(app.store, { workspace, batchLimit, onBatch })), backup };
}

async function takeBackup({ store, config }: Pick<App, "store" | "config">, path: string | undefined): Promise<Backup> {
  // Loaded on first use, because the runner backfills without a backup.
  const { backUp, backUpToDataFolder } = await import("./backup/mod.ts");
  return await (path ? backUp(store, path, config.dataDir) : backUpToDataFolder(store, config.dataDir));
}
