import { explainStoreError, type Store } from "../../db/mod.ts";
import { messageOf } from "../base/mod.ts";
import { redact } from "../base/redact/mod.ts";
import { type Config, readWorkspace } from "../base/settings/mod.ts";
import { type ProjectionOptions, projectChanges } from "./project.ts";

/** Smaller than a backfill's, since a scan has used most of its memory by now. */
const BATCH_LIMIT = 150;

interface UpdateOptions extends Pick<ProjectionOptions, "onBatch"> {
  warn(message: string): void;
}

/** Projects after a change to the source records. That change is already committed, so a failure here only warns. */
export async function updateProjection(store: Store, config: Config, { warn, onBatch }: UpdateOptions): Promise<void> {
  try {
    const { left_out } = await projectChanges(store, {
      workspace: readWorkspace(config),
      batchLimit: BATCH_LIMIT,
      onBatch,
    });
    if (left_out > 0) warn(`Records left out of the ontology, since it cannot hold their IDs or values: ${left_out}`);
  } catch (error) {
    const reason = redact(messageOf(explainStoreError(error, store.path)));
    warn(`The ontology is behind until the next scan or backfill: ${reason}`);
  }
}
