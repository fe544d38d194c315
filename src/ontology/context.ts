import type { Sql } from "../base/mod.ts";

/** One workspace's view of one database. */
export interface Context {
  sql: Sql;
  workspace: string;
  /** Epoch milliseconds. */
  now(): number;
}
