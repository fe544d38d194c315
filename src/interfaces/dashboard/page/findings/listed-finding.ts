/** The words of triage. The lists are repeated here, since their contracts would bring TypeBox into the bundle. */

import type { FindingSummary } from "../../../../contracts/finding-api.ts";
import type { FleetFinding } from "../../../edge/mod.ts";

/** A finding in a list. Only the edge gives its machine and its pending triage. */
export type ListedFinding = FindingSummary & Partial<FleetFinding>;

/** On the edge, a finding that no runner sent is listed under its whole entity ID. */
export function toFindingEntityId(id: string): string {
  return id.startsWith("OCF-") ? `finding:svc:${id}` : id;
}

export const NEEDS_ATTENTION = { status: "open,triaged,in_progress", disposition: "unreviewed,true_positive" };
