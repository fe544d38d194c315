/** Verifies the audit trail at a bounded cost: a short one whenever it is asked about, and a long one now and then. */
import { readNumber, type Store, writeMeta } from "../../db/mod.ts";
import { findNewAuditBreak, readHead } from "../audit/mod.ts";
import { type Cause, setWarning } from "./raised.ts";

/** A trail of up to this many entries is verified at every reading of the warnings. */
export const SHORT_TRAIL = 2000;
/** Scans wait this long for each entry of a longer trail before they verify it again. */
const WAIT_MS_PER_ENTRY = 1;

function findBreak(store: Store): string | undefined {
  const problem = findNewAuditBreak(store);
  return problem && `Its ${problem}`;
}

/** For a scan. */
export function checkAuditIfDue(store: Store): void {
  const { seq } = readHead(store);
  const age = Date.now() - readNumber(store, "audit_checked_at");
  if (seq > SHORT_TRAIL && age >= 0 && age < seq * WAIT_MS_PER_ENTRY) return;
  setWarning(store.path, "audit_broken", findBreak(store));
  if (seq > SHORT_TRAIL) store.write(() => writeMeta(store, "audit_checked_at", Date.now()));
}

/** Nothing for a trail of more than `maxEntries`: what the scans found stands for it. */
export function findBrokenAudit(store: Store, maxEntries: number): Cause[] {
  const detail = readHead(store).seq > maxEntries ? undefined : findBreak(store);
  return detail ? [{ code: "audit_broken", since: Date.now(), detail }] : [];
}
