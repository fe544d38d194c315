import type { OutputReader } from "../session/watch-output.ts";
import { readClusterContext, readObjectsRemoved } from "./commands/kubernetes.ts";
import { readPlanApplied, readPlanShown, readWorkspaceSelected } from "./commands/plans.ts";
import { readVolumesListed, readVolumesRemoved } from "./commands/volumes.ts";
import { readConnectionSet, readConnections } from "./connection.ts";
import { readCreated } from "./created.ts";
import { readDatabaseLoss, readDatabaseNamed, readRowsChanged } from "./databases.ts";
import { readNewIds, readResourcesListed } from "./listings.ts";
import { readServerInstalled } from "./new-servers.ts";
import { readCountShown, readReportedLosses } from "./reported-losses.ts";
import { readRowCounts } from "./row-counts.ts";
import { readAccessChanged } from "./safeguards.ts";

export const DATA_LOSS_READERS: Record<string, OutputReader> = {
  created: readCreated,
  "losses-reported": readReportedLosses,
  "count-shown": readCountShown,
  "access-changed": readAccessChanged,
  "database-named": readDatabaseNamed,
  connections: readConnections,
  "connection-set": readConnectionSet,
  "row-counts": readRowCounts,
  "database-loss": readDatabaseLoss,
  "cluster-context": readClusterContext,
  "objects-removed": readObjectsRemoved,
  "rows-changed": readRowsChanged,
  "resources-listed": readResourcesListed,
  "new-ids": readNewIds,
  "server-installed": readServerInstalled,
  "plan-shown": readPlanShown,
  "plan-applied": readPlanApplied,
  "workspace-selected": readWorkspaceSelected,
  "volumes-listed": readVolumesListed,
  "volumes-removed": readVolumesRemoved,
};
