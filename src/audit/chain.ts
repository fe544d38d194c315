import { readMeta, type Store, type tables, writeMeta } from "../../db/mod.ts";
import { sha256Json } from "../base/hash/mod.ts";

export type AuditRow = typeof tables.auditEntries.$inferSelect;

/** The end of the chain. It is stored separately from the entries, so that deleting the last entries is detected. */
export interface Head {
  seq: number;
  hash: string;
}

export const GENESIS: Head = { seq: 0, hash: "0".repeat(64) };

export function hashEntry(previous: string, row: Omit<AuditRow, "hash">): string {
  const fields = [previous, row.seq, row.time, row.actor, row.action, row.subject, row.detail];
  return sha256Json(fields);
}

export function readHead(store: Store): Head {
  const [, seq, hash] = /^(\d+):(\w+)$/.exec(readMeta(store, "audit_head") ?? "") ?? [];
  return seq && hash ? { seq: Number(seq), hash } : GENESIS;
}

export function writeHead(store: Store, head: Head): void {
  writeMeta(store, "audit_head", `${head.seq}:${head.hash}`);
}
