import { type SQL, sql } from "drizzle-orm";
import type { SQLiteColumn } from "drizzle-orm/sqlite-core";
import { formatTime } from "../base/mod.ts";
import { type ClaimTimes, claimTimes, observedAt } from "./records.ts";

/** A row that is valid for a period. */
export interface ValidityWindow {
  validFrom: number;
  lastSeen: number;
  validTo: number | null;
}

/** The times for a fact that stays true after the row ends, such as that a package exists or that a build was made. */
export function permanentTimes({ validFrom, lastSeen, validTo }: ValidityWindow, revision: number): ClaimTimes {
  return claimTimes(observedAt(validTo ?? lastSeen, revision), validFrom, lastSeen);
}

/** The times for a fact that ends with the row. */
export function validityTimes(
  window: ValidityWindow,
  revision: number,
): ClaimTimes & { valid_from: string; valid_to?: string } {
  const { validFrom, validTo } = window;
  const end = validTo === null ? {} : { valid_to: formatTime(validTo) };
  return { ...permanentTimes(window, revision), valid_from: formatTime(validFrom), ...end };
}

/** The columns that combine several rows' windows into one, which stays open while any of theirs is. */
export function selectCombinedWindow({ validFrom, lastSeen, validTo }: Record<keyof ValidityWindow, SQLiteColumn>): {
  [Field in keyof ValidityWindow]: SQL<ValidityWindow[Field]>;
} {
  return {
    validFrom: sql<number>`min(${validFrom})`,
    lastSeen: sql<number>`max(max(${lastSeen}, coalesce(${validTo}, 0)))`,
    validTo: sql<number | null>`iif(count(${validTo}) = count(*), max(${validTo}), NULL)`,
  };
}
