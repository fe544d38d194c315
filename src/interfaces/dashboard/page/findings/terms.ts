/** The words of triage. The lists are repeated here, since their contracts would bring TypeBox into the bundle. */

import type { Severity } from "../../../../base/severity.ts";
import type { FindingSummary } from "../../../../contracts/finding-api.ts";
import type { Disposition, Status } from "../../../../contracts/mod.ts";
import type { FleetFinding } from "../../../edge/mod.ts";

/** A finding in a list. Only the edge gives its machine and its pending triage. */
export type Listed = FindingSummary & Partial<FleetFinding>;

export const SEVERITIES: Severity[] = ["CRITICAL", "HIGH", "MEDIUM", "LOW", "INFO"];

export const STATUS_KEYS: Record<Status, string> = { open: "o", triaged: "t", in_progress: "p", closed: "c" };

export const DISPOSITION_KEYS: Record<Disposition, string> = {
  unreviewed: "0",
  true_positive: "1",
  false_positive: "2",
  expected: "3",
  accepted_risk: "4",
};

/** On the edge, a finding that no runner sent is listed under its whole entity ID. */
export function entityOf(id: string): string {
  return id.startsWith("OCF-") ? `finding:svc:${id}` : id;
}
