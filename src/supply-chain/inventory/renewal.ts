import { DAY_MS } from "../../base/mod.ts";

/** Much shorter than the week after which the ontology calls an entity stale. */
const RENEW_MS = DAY_MS;

/** Whether an unchanged row should be written again, so that what is still there does not go stale. */
export function needsRenewal(row: { lastSeen: number }, now: number): boolean {
  return now - row.lastSeen >= RENEW_MS;
}
