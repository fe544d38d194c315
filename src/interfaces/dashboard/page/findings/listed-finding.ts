import type { FindingSummary } from "../../../../contracts/finding-api.ts";
import type { FleetFinding } from "../../../edge/mod.ts";

/** A finding as it appears in a list. Only the edge includes its machine and its pending triage. */
export type ListedFinding = FindingSummary & Partial<FleetFinding>;

/** On the edge, a finding that did not come from a runner is already listed under its full entity ID. */
export function toFindingEntityId(id: string): string {
  return id.startsWith("OCF-") ? `finding:svc:${id}` : id;
}

/** The API filter for findings that are still open and have not been judged harmless or accepted. */
export const NEEDS_ATTENTION = { status: "open,triaged,in_progress", disposition: "unreviewed,true_positive" };
