import { isInPlace, type Store } from "../../db/mod.ts";
import { formatTime } from "../base/mod.ts";
import { type DetailedWarning, WARNING_CODES, WARNING_MESSAGES, type Warning } from "../contracts/mod.ts";
import { findBrokenAudit, SHORT_TRAIL } from "./audit-check.ts";
import { findVanishedSources } from "./expected-sources.ts";
import { isStoreGone, type StoreLocation } from "./lost-store.ts";
import { type Cause, listRaised } from "./raised.ts";
import { findKilledScan } from "./scan-outcome.ts";

const MAX_CAUSES_NAMED = 5;

/** The warnings that stand, one for each code, the gravest first. They hold nothing private. It writes nothing. */
export function readWarnings(store: Store | undefined, config: StoreLocation): Warning[] {
  return readDetailedWarnings(store, config).map(({ code, message, since }) => ({ code, message, since }));
}

/** The same with their causes. An audit trail of up to `auditEntries` is verified now. */
export function readDetailedWarnings(
  store: Store | undefined,
  config: StoreLocation,
  { auditEntries = SHORT_TRAIL } = {},
): DetailedWarning[] {
  const dbPath = store?.path ?? config.dbPath;
  const causes = [...listRaised(dbPath), ...findKilledScan(dbPath)];
  if (store ? !isInPlace(store) : isStoreGone(config)) {
    const detail = store ? `${dbPath} was removed or emptied while it was in use` : `There is no store at ${dbPath}`;
    causes.push({ code: "store_gone", since: Date.now(), detail });
  } else if (store) causes.push(...findBrokenAudit(store, auditEntries), ...findVanishedSources(store));
  return toDetailedWarnings(causes);
}

export function toDetailedWarnings(causes: Cause[]): DetailedWarning[] {
  return WARNING_CODES.flatMap((code) => {
    const own = causes.filter((cause) => cause.code === code);
    if (own.length === 0) return [];
    const since = formatTime(Math.min(...own.map((cause) => cause.since)));
    return { code, message: WARNING_MESSAGES[code], since, detail: joinDetails(own) };
  });
}

function joinDetails(causes: Cause[]): string {
  const details = [...new Set(causes.map(({ detail }) => detail).filter(Boolean))];
  const more = details.length - MAX_CAUSES_NAMED;
  return [...details.slice(0, MAX_CAUSES_NAMED), ...(more > 0 ? [`and ${more} more`] : [])].join("; ");
}

/** The sentence, and then the cause. */
export function describeWarning({ message, detail }: DetailedWarning): string {
  return detail ? `${message} ${detail.replace(/\.$/, "")}.` : message;
}
