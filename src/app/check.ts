import { readNumber, type Store } from "../../db/mod.ts";
import { formatTime, HOUR_MS } from "../base/mod.ts";
import type { AttackType, Check, Finding, SeverityBreakdown } from "../contracts/mod.ts";
import { countFindings, emptyBreakdown, listFindings } from "../findings/mod.ts";

export const CHECK_LIMIT = 20;
const STALE_HOURS = 24;

const MALWARE: AttackType[] = ["malware", "remote_code"];
const EXFIL: AttackType[] = ["exfiltration"];
const TYPES: Record<Check, AttackType[]> = { malware: MALWARE, exfil: EXFIL, both: [...MALWARE, ...EXFIL] };

export interface Freshness {
  last_run: string | null;
  stale: boolean;
  /** Only when stale: why the answer cannot be relied on. */
  warning?: string;
}

export interface CheckResult extends Freshness {
  check: Check;
  /** Of all that match, however few are listed. */
  total: number;
  severity_breakdown: SeverityBreakdown;
  findings: Pick<Finding, "id" | "severity" | "title">[];
}

/** The findings of a kind that still need attention, worst first. `store` is undefined where there is none. */
export function runCheck(
  store: Store | undefined,
  check: Check,
  { limit = CHECK_LIMIT, now = Date.now() } = {},
): CheckResult {
  if (!store)
    return { check, total: 0, severity_breakdown: emptyBreakdown(), findings: [], ...freshnessOf(store, now) };
  const filter = { attackTypes: TYPES[check], needsAttention: true, limit };
  return store.read(() => {
    const breakdown = countFindings(store, filter);
    const total = Object.values(breakdown).reduce((sum, count) => sum + count);
    const listed = total > 0 ? listFindings(store, filter) : [];
    const findings = Array.from(listed, ({ id, severity, title }) => ({ id, severity, title }));
    return { check, total, severity_breakdown: breakdown, findings, ...freshnessOf(store, now) };
  });
}

export function freshnessOf(store: Store | undefined, now: number): Freshness {
  const scanned = store ? readNumber(store, "last_run_at") : 0;
  if (!scanned) {
    const cause = store ? "No scan has run yet" : "There is no store and no scan has run";
    return { last_run: null, stale: true, warning: `${cause}, so no agent has been checked.` };
  }
  const last_run = formatTime(scanned);
  const hours = (now - scanned) / HOUR_MS;
  if (hours < -1)
    return { last_run, stale: true, warning: "The last scan is dated in the future, so it may be stale." };
  if (hours < STALE_HOURS) return { last_run, stale: false };
  const age = hours < 48 ? `${Math.floor(hours)} hours` : `${Math.floor(hours / 24)} days`;
  return { last_run, stale: true, warning: `The last scan is stale: nothing has been checked for ${age}.` };
}
