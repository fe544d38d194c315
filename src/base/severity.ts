import { counted } from "./text/counted.ts";

/** Most severe first. */
export const SEVERITIES = ["CRITICAL", "HIGH", "MEDIUM", "LOW", "INFO"] as const;
export type Severity = (typeof SEVERITIES)[number];

/** 4 for `CRITICAL` down to 0 for `INFO`. */
export function severityRank(severity: Severity): number {
  return SEVERITIES.length - 1 - SEVERITIES.indexOf(severity);
}

export function atLeast(severity: Severity, floor: Severity): boolean {
  return severityRank(severity) >= severityRank(floor);
}

/** "1 critical, 2 high". */
export function formatBreakdown(breakdown: Partial<Record<Severity, number>>): string {
  return SEVERITIES.filter((severity) => breakdown[severity])
    .map((severity) => counted(breakdown[severity] ?? 0, severity.toLowerCase(), severity.toLowerCase()))
    .join(", ");
}
