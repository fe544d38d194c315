import type { OutputReader } from "../session/watch-output.ts";
import { readClusterContext } from "./commands/kubernetes.ts";
import { readPlanApplied, readPlanShown, readWorkspaceSelected } from "./commands/plans.ts";
import { readVolumesListed, readVolumesRemoved } from "./commands/volumes.ts";
import { readConnectionSet, readConnections } from "./connection.ts";
import { readCreated } from "./created.ts";
import { readDatabaseLoss } from "./databases.ts";
import { readRowCounts } from "./row-counts.ts";

export const DATA_LOSS_READERS: Record<string, OutputReader> = {
  created: readCreated,
  connections: readConnections,
  "connection-set": readConnectionSet,
  "row-counts": readRowCounts,
  "database-loss": readDatabaseLoss,
  "cluster-context": readClusterContext,
  "plan-shown": readPlanShown,
  "plan-applied": readPlanApplied,
  "workspace-selected": readWorkspaceSelected,
  "volumes-listed": readVolumesListed,
  "volumes-removed": readVolumesRemoved,
};
