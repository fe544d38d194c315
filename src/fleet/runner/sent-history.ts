/** What the edge should hold of this machine's history. Each heartbeat asks it whether it still does. */
import { readMeta, type Store, writeMeta } from "../../../db/mod.ts";
import { CONTROL_LIMITS, type HistoryReport } from "../../contracts/mod.ts";

interface SentHistory extends HistoryReport {
  /** How often it has been sent again. This goes into idempotency keys, so that no resend is taken for a replay. */
  resends: number;
}

/** A store that last ran under 1.0 has sent its history, and kept no receipts. */
const WITHOUT_RECEIPTS: SentHistory = { state: "unchecked", receipts: [], resends: 0 };

export function readSentHistory(store: Store): SentHistory {
  const stored = readMeta(store, "edge_history");
  return stored ? JSON.parse(stored) : WITHOUT_RECEIPTS;
}

export function updateSentHistory(store: Store, change: Partial<SentHistory>): void {
  const earlier = readSentHistory(store);
  const history = { ...earlier, ...change };
  if (!Bun.deepEquals(earlier, history)) store.write(() => writeMeta(store, "edge_history", JSON.stringify(history)));
}

/** The receipts, with that of an accepted sync added. A key starts with the runner's name, which the edge knows. */
export function withReceipt(receipts: string[], key: string): string[] {
  return [...receipts, key.slice(key.indexOf(":") + 1)];
}

/** Whether a heartbeat must have them confirmed before another sync is sent. */
export function areReceiptsFull(receipts: string[]): boolean {
  return receipts.length >= CONTROL_LIMITS.receipts;
}
