import type { Sql } from "../base/mod.ts";

/** One workspace's view of one database. */
export interface OntologyContext {
  sql: Sql;
  workspace: string;
  /** Epoch milliseconds. */
  now(): number;
}
