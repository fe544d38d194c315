/** The `check` use case: is there an open finding of malware or exfiltration, and is the last scan recent? */
import { dirname } from "node:path";
import { readNumber, type Store } from "../../db/mod.ts";
import { formatTime, HOUR_MS } from "../base/mod.ts";
import type { AttackType, Check, Finding, SeverityBreakdown, Warning } from "../contracts/mod.ts";
import { countFindings, emptyBreakdown, listFindings, sumBreakdown } from "../findings/mod.ts";
import { readWarnings } from "../warnings/mod.ts";

export const DEFAULT_CHECK_LIMIT = 20;
const STALE_HOURS = 24;

const MALWARE: AttackType[] = ["malware", "remote_code"];
const EXFIL: AttackType[] = ["exfiltration"];
const ATTACK_TYPES: Record<Check, AttackType[]> = { malware: MALWARE, exfil: EXFIL, both: [...MALWARE, ...EXFIL] };

export interface ScanFreshness {
  last_run: string | null;
  /** The last scan is old, or a warning stands. */
  stale: boolean;
  /** Present only when stale: why the result cannot be relied on. */
  warning?: string;
  /** Present only when a warning stands. */
  warnings?: Warning[];
}

export interface CheckSummary extends ScanFreshness {
  check: Check;
  /** Counts every matching finding, including those that are not listed. */
  total: number;
  severity_breakdown: SeverityBreakdown;
  findings: Pick<Finding, "id" | "severity" | "title">[];
  /** Present when more findings match than are listed. */
  truncated?: true;
}

/** The findings of one kind that still need attention, worst first. `store` is undefined when no store exists yet. */
export function runCheck(
  store: Store | undefined,
  check: Check,
  { limit = DEFAULT_CHECK_LIMIT, now = Date.now() } = {},
): CheckSummary {
  if (!store)
    return { check, total: 0, severity_breakdown: emptyBreakdown(), findings: [], ...readScanFreshness(store, now) };
  const filter = { attackTypes: ATTACK_TYPES[check], needsAttention: true, limit };
  return store.read(() => {
    const breakdown = countFindings(store, filter);
    const total = sumBreakdown(breakdown);
    const listed = total > 0 ? listFindings(store, filter) : [];
    const findings = Array.from(listed, ({ id, severity, title }) => ({ id, severity, title }));
    const truncation = total > findings.length && { truncated: true as const };
    return { check, total, severity_breakdown: breakdown, findings, ...truncation, ...readScanFreshness(store, now) };
  });
}

export function readScanFreshness(store: Store | undefined, now: number): ScanFreshness {
  const freshness = readScanAge(store, now);
  const warnings = store ? readWarnings(store, { dataDir: dirname(store.path), dbPath: store.path }) : [];
  if (warnings.length === 0) return freshness;
  const warning = [freshness.warning ?? [], warnings.map(({ message }) => message)].flat().join(" ");
  return { ...freshness, stale: true, warning, warnings };
}

function readScanAge(store: Store | undefined, now: number): ScanFreshness {
  const lastRunAt = store ? readNumber(store, "last_run_at") : 0;
  if (!lastRunAt) {
    const cause = store ? "No scan has run yet" : "There is no store and no scan has run";
    return { last_run: null, stale: true, warning: `${cause}, so no agent has been checked.` };
  }
  const last_run = formatTime(lastRunAt);
  const hours = (now - lastRunAt) / HOUR_MS;
  if (hours < -1)
    return { last_run, stale: true, warning: "The last scan is dated in the future, so it may be stale." };
  if (hours < STALE_HOURS) return { last_run, stale: false };
  const age = hours < 48 ? `${Math.floor(hours)} hours` : `${Math.floor(hours / 24)} days`;
  return { last_run, stale: true, warning: `The last scan is stale: nothing has been checked for ${age}.` };
}
