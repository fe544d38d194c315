import { formatTime } from "../base/mod.ts";
import { type ClaimTimes, claimTimes, observedAt } from "./records.ts";

/** A row that holds for a time. */
export interface ValidityWindow {
  validFrom: number;
  lastSeen: number;
  validTo: number | null;
}

/** The times of what stays true when the row ends: that a package exists, or that a build was made. */
export function permanentTimes({ validFrom, lastSeen, validTo }: ValidityWindow, revision: number): ClaimTimes {
  return claimTimes(observedAt(validTo ?? lastSeen, revision), validFrom, lastSeen);
}

/** The times of what ends with the row. */
export function validityTimes(
  window: ValidityWindow,
  revision: number,
): ClaimTimes & { valid_from: string; valid_to?: string } {
  const { validFrom, validTo } = window;
  const end = validTo === null ? {} : { valid_to: formatTime(validTo) };
  return { ...permanentTimes(window, revision), valid_from: formatTime(validFrom), ...end };
}

/** Selects one window over several rows of a table. It is open while any of theirs is. */
export function selectCombinedWindow(table: string): string {
  return `min(${table}.valid_from) AS validFrom, max(max(${table}.last_seen, coalesce(${table}.valid_to, 0))) AS lastSeen,
    iif(count(${table}.valid_to) = count(*), max(${table}.valid_to), NULL) AS validTo`;
}
