import { PAGE_LIMITS } from "../base/mod.ts";

export const SCHEMA_VERSION = "svc.ontology.v1";

export const ENTITY_TYPES = [
  "package",
  "package_version",
  "artifact",
  "registry",
  "release_event",
  "advisory",
  "vulnerability",
  "repository",
  "manifest",
  "dependency",
  "build",
  "ci_run",
  "deployment",
  "asset",
  "service",
  "sensor",
  "network",
  "workspace",
  "owner",
  "team",
  "finding",
  "alert",
  "candidate",
  "research_case",
  "investigation",
  "evidence",
  "ioc",
  "hypothesis",
  "collector",
  "source",
  "automation_run",
  "intelligence_job",
  "task",
  "command",
  "model",
  "triage_decision",
  "remediation_action",
  "approval",
  "publication",
] as const;
export type EntityType = (typeof ENTITY_TYPES)[number];

export interface RelationshipRule {
  from: readonly EntityType[];
  to: readonly EntityType[];
  /** Which end is downstream on the principal paths. Lineage does not follow a type without this. */
  downstream?: "from" | "to";
}

const CASE = ["research_case", "investigation"] as const;
const RUN = ["automation_run", "intelligence_job", "ci_run"] as const;
const ACTOR = ["owner", "team"] as const;

/** The allowlist of relationships, each with the ends that it may join. */
export const RELATIONSHIPS = {
  PACKAGE_HAS_VERSION: { from: ["package"], to: ["package_version"], downstream: "to" },
  VERSION_AFFECTED_BY_ADVISORY: { from: ["package_version"], to: ["advisory", "vulnerability"], downstream: "to" },
  VERSION_HAS_ARTIFACT: { from: ["package_version"], to: ["artifact"], downstream: "to" },
  REPOSITORY_DEPENDS_ON_VERSION: { from: ["repository"], to: ["package_version"], downstream: "from" },
  MANIFEST_DECLARES_DEPENDENCY: {
    from: ["manifest"],
    to: ["dependency", "package_version", "package"],
    downstream: "from",
  },
  BUILD_PRODUCES_ARTIFACT: { from: ["build", "ci_run"], to: ["artifact"], downstream: "to" },
  ARTIFACT_DEPLOYED_TO_ASSET: { from: ["artifact"], to: ["asset"], downstream: "to" },
  FINDING_ON_VERSION: { from: ["finding"], to: ["package_version"], downstream: "from" },
  FINDING_ON_ASSET: { from: ["finding"], to: ["asset"], downstream: "to" },
  ALERT_DERIVED_FROM_FINDING: { from: ["alert"], to: ["finding"], downstream: "from" },
  CANDIDATE_PROMOTED_TO_CASE: { from: ["candidate"], to: CASE, downstream: "to" },
  CASE_GROUPS_FINDING: { from: CASE, to: ["finding"], downstream: "from" },
  CASE_GROUPS_ALERT: { from: CASE, to: ["alert"], downstream: "from" },
  CASE_SUPPORTED_BY_EVIDENCE: { from: CASE, to: ["evidence"], downstream: "to" },
  EVIDENCE_FROM_SOURCE: { from: ["evidence"], to: ["source", "collector", "sensor"] },
  EVIDENCE_SUPPORTS_HYPOTHESIS: { from: ["evidence"], to: ["hypothesis"], downstream: "to" },
  ACTION_REMEDIATES_FINDING: { from: ["remediation_action"], to: ["finding"], downstream: "from" },
  RUN_PRODUCED_RESULT: {
    from: RUN,
    to: [
      "finding",
      "alert",
      "candidate",
      "evidence",
      "artifact",
      "hypothesis",
      "ioc",
      "release_event",
      "advisory",
      "triage_decision",
      "publication",
      "build",
    ],
    downstream: "to",
  },
  COMMAND_REQUESTS_RUN: { from: ["command"], to: RUN },
  ACTOR_APPROVED_ACTION: { from: [...ACTOR, "approval"], to: ["remediation_action", "publication"] },

  // Connectors: the rest of the principal paths, and what collectors, investigations and jobs record.
  PACKAGE_IN_REGISTRY: { from: ["package"], to: ["registry"] },
  VERSION_HAS_RELEASE_EVENT: { from: ["package_version"], to: ["release_event"], downstream: "to" },
  ADVISORY_DESCRIBES_VULNERABILITY: { from: ["advisory"], to: ["vulnerability"], downstream: "to" },
  DEPENDENCY_RESOLVES_TO_VERSION: { from: ["dependency"], to: ["package_version"], downstream: "from" },
  REPOSITORY_HAS_MANIFEST: { from: ["repository"], to: ["manifest"], downstream: "from" },
  MANIFEST_ON_ASSET: { from: ["manifest"], to: ["asset"], downstream: "to" },
  BUILD_FROM_REPOSITORY: { from: ["build", "ci_run"], to: ["repository", "manifest"], downstream: "from" },
  DEPLOYMENT_OF_ARTIFACT: { from: ["deployment"], to: ["artifact"], downstream: "from" },
  DEPLOYMENT_TO_ASSET: { from: ["deployment"], to: ["asset", "service"], downstream: "to" },
  RUNS_ON_ASSET: {
    from: ["automation_run", "service", "sensor", "collector", "package"],
    to: ["asset"],
    downstream: "to",
  },
  ASSET_IN_NETWORK: { from: ["asset"], to: ["network"] },
  ASSET_IN_WORKSPACE: { from: ["asset"], to: ["workspace"] },
  OWNED_BY: { from: ["asset", "service", "repository"], to: ACTOR, downstream: "to" },
  OWNER_IN_TEAM: { from: ["owner"], to: ["team"], downstream: "to" },
  FINDING_ON_PACKAGE: { from: ["finding"], to: ["package"], downstream: "from" },
  RUN_STARTED_RUN: { from: RUN, to: RUN },
  RUN_INSTALLED_PACKAGE: { from: ["automation_run"], to: ["package", "package_version"], downstream: "from" },
  RUN_USED_MODEL: { from: RUN, to: ["model"] },
  RUN_CALLED_SERVER: { from: ["automation_run"], to: ["service", "package"] },
  FINDING_ON_ARTIFACT: { from: ["finding"], to: ["artifact"], downstream: "from" },
  FINDING_IN_REPOSITORY: { from: ["finding"], to: ["repository", "manifest"], downstream: "to" },
  FINDING_SUPPORTED_BY_EVIDENCE: { from: ["finding"], to: ["evidence"], downstream: "to" },
  FINDING_HAS_INDICATOR: { from: ["finding"], to: ["ioc"] },
  DECISION_ON_FINDING: { from: ["triage_decision"], to: ["finding"] },
  ACTOR_MADE_DECISION: { from: ACTOR, to: ["triage_decision", "approval"] },
  CANDIDATE_ON_VERSION: { from: ["candidate"], to: ["package_version"], downstream: "from" },
  ACTOR_OWNS_CASE: { from: ACTOR, to: CASE, downstream: "to" },
  EVIDENCE_REFUTES_HYPOTHESIS: { from: ["evidence"], to: ["hypothesis"], downstream: "to" },
  INDICATOR_REFERS_TO: { from: ["ioc"], to: ["ioc", "package", "package_version"] },
  CASE_INCLUDES: {
    from: CASE,
    to: ["hypothesis", "ioc", "task", "investigation", "remediation_action", "publication"],
    downstream: "to",
  },
} as const satisfies Record<string, RelationshipRule>;
export type RelationshipType = keyof typeof RELATIONSHIPS;
export const RELATIONSHIP_TYPES = Object.keys(RELATIONSHIPS) as RelationshipType[];

export const ONTOLOGY_LIMITS = {
  batch: { entities: 500, relationships: 1000, evidence: 500, events: 500, merges: 500, withdrawals: 1000 },
  batchBytes: 1024 * 1024,
  idLength: 512,
  aliases: 32,
  properties: { keys: 32, bytes: 4096, levels: 3 },
  summaryLength: 500,
  page: PAGE_LIMITS,
  traversal: { hops: 4, nodes: 500, relationships: 1000 },
  receiptDays: 30,
  /** A record that no source has seen for longer is stale. */
  freshDays: 7,
} as const;
