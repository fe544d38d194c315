import type { OutputReader } from "../session/watch-output.ts";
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
};
