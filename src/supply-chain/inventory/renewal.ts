/** Well inside the ontology's week of freshness. */
const RENEW_MS = 86_400_000;

/** Whether an unchanged row should be written again, so that what is still there does not go stale. */
export function needsRenewal(row: { lastSeen: number }, now: number): boolean {
  return now - row.lastSeen >= RENEW_MS;
}
