/** How relationships and property values are put into words, in the terminal and on the dashboard. */

import { visible } from "../base/mod.ts";
import type { Relationship, RelationshipType } from "../contracts/mod.ts";

/** The phrase for a relationship as seen from its `from` end, and from its `to` end. */
const PHRASES: Record<RelationshipType, [string, string]> = {
  ACTION_REMEDIATES_FINDING: ["remedies", "remedied by"],
  ACTOR_APPROVED_ACTION: ["approved", "approved by"],
  ACTOR_MADE_DECISION: ["decided", "decided by"],
  ACTOR_OWNS_CASE: ["owns", "owned by"],
  ADVISORY_DESCRIBES_VULNERABILITY: ["describes", "described by"],
  ALERT_DERIVED_FROM_FINDING: ["raised for", "alert"],
  ARTIFACT_DEPLOYED_TO_ASSET: ["deployed to", "runs"],
  ASSET_IN_NETWORK: ["in network", "holds"],
  ASSET_IN_WORKSPACE: ["in workspace", "holds"],
  BUILD_FROM_REPOSITORY: ["built from", "built into"],
  BUILD_PRODUCES_ARTIFACT: ["produced", "produced by"],
  CANDIDATE_ON_VERSION: ["concerns", "candidate"],
  CANDIDATE_PROMOTED_TO_CASE: ["promoted to", "promoted from"],
  CASE_GROUPS_ALERT: ["alert", "in case"],
  CASE_GROUPS_FINDING: ["finding", "in case"],
  CASE_INCLUDES: ["includes", "in case"],
  CASE_SUPPORTED_BY_EVIDENCE: ["evidence", "supports"],
  COMMAND_REQUESTS_RUN: ["requested", "requested by"],
  DECISION_ON_FINDING: ["decision on", "decision"],
  DEPENDENCY_RESOLVES_TO_VERSION: ["resolves to", "resolved from"],
  DEPLOYMENT_OF_ARTIFACT: ["deploys", "deployment"],
  DEPLOYMENT_TO_ASSET: ["deployed to", "deployment"],
  EVIDENCE_FROM_SOURCE: ["read from", "source of"],
  EVIDENCE_REFUTES_HYPOTHESIS: ["refutes", "refuted by"],
  EVIDENCE_SUPPORTS_HYPOTHESIS: ["supports", "supported by"],
  FINDING_HAS_INDICATOR: ["indicator", "named in"],
  FINDING_IN_REPOSITORY: ["found in", "finding"],
  FINDING_ON_ARTIFACT: ["concerns", "finding"],
  FINDING_ON_ASSET: ["found on", "finding"],
  FINDING_ON_VERSION: ["concerns", "finding"],
  FINDING_ON_PACKAGE: ["concerns", "finding"],
  FINDING_SUPPORTED_BY_EVIDENCE: ["evidence", "supports"],
  INDICATOR_REFERS_TO: ["refers to", "named by"],
  MANIFEST_DECLARES_DEPENDENCY: ["declares", "declared in"],
  MANIFEST_ON_ASSET: ["found on", "manifest"],
  OWNED_BY: ["owned by", "owns"],
  OWNER_IN_TEAM: ["member of", "member"],
  PACKAGE_HAS_VERSION: ["version", "version of"],
  PACKAGE_IN_REGISTRY: ["published on", "publishes"],
  REPOSITORY_DEPENDS_ON_VERSION: ["depends on", "used by"],
  REPOSITORY_HAS_MANIFEST: ["manifest", "in repository"],
  RUN_CALLED_SERVER: ["called", "called by"],
  RUN_INSTALLED_PACKAGE: ["installed", "installed by"],
  RUN_PRODUCED_RESULT: ["produced", "produced by"],
  RUN_STARTED_RUN: ["started", "started by"],
  RUN_USED_MODEL: ["used", "used by"],
  RUNS_ON_ASSET: ["ran on", "ran"],
  VERSION_AFFECTED_BY_ADVISORY: ["affected by", "affects"],
  VERSION_HAS_ARTIFACT: ["file", "file of"],
  VERSION_HAS_RELEASE_EVENT: ["release", "release of"],
};

/** `RUNS_ON_ASSET` also joins an agent's MCP server or plugin to the machines that have it. */
function serverPhrases({ type, properties, freshness }: Relationship): [string, string] | undefined {
  if (type !== "RUNS_ON_ASSET" || !properties.runtimes) return undefined;
  return freshness.state === "expired" ? ["removed from", "agents had"] : ["configured on", "agents have"];
}

/** How the other end relates to the entity `near`. A question mark is added if the confidence is below 1. */
export function describeRelationship(relationship: Relationship, near: string): string {
  const { type, from, confidence } = relationship;
  // A newer server may know a type that this build does not.
  const [out, back] = serverPhrases(relationship) ?? PHRASES[type] ?? ["joined to", "joined to"];
  return (from === near ? out : back) + (confidence < 1 ? "?" : "");
}

export function valueText(value: unknown): string {
  if (Array.isArray(value)) return value.map(valueText).join(", ");
  return visible(typeof value === "string" ? value : JSON.stringify(value));
}
