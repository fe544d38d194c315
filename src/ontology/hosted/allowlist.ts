/**
 * Everything that may leave a machine. A runner builds what it sends from these tables, and the edge checks against
 * them.
 */

import { SEVERITIES } from "../../base/mod.ts";
import {
  ACTION_CLASSES,
  ACTION_STATES,
  ATTACK_TYPES,
  CANDIDATE_REASONS,
  CANDIDATE_STATES,
  CASE_STATUSES,
  CRITICALITIES,
  DISPOSITIONS,
  type EntityType,
  EVENT_KINDS,
  EXPOSURES,
  INVENTORY,
  OUTCOMES,
  OWNER_NAMESPACE,
  REGISTRIES,
  type RelationshipType,
  RUNNER_NAME,
  RUNTIME_NAMES,
  SERVER_KINDS,
  STATUSES,
  UNKNOWN_VERSION,
} from "../../contracts/mod.ts";
import { idKey, idKind } from "../ids.ts";
import { isPackageName, isPlainVersion, isServerName, registrableDomain } from "./names.ts";
import { isBoolean, isCount, isListOf, isOneOf, isOwnerName, isTitle, matches, type Validator } from "./validators.ts";

export type PropertyValidators = Record<string, Validator>;
export type Properties = Record<string, unknown>;

export interface AllowedEntity {
  /** Whether an ID's namespace and key may leave. */
  id(namespace: string, key: string): boolean;
  /** Validates the name that the projection proposes for the edge. */
  name?: Validator;
  /** Builds a name from the properties, if no proposed name is allowed. */
  buildName?(properties: Properties): string;
  /** It can be looked up by its key alone. */
  alias?: true;
  /** Validates the other names that it can be looked up by. */
  otherName?: Validator;
  properties?: PropertyValidators;
}

export interface AllowedEvent {
  properties?: PropertyValidators;
  summary(properties: Properties): string;
}

/** Replaces a runtime or a tool that is not listed. */
export const OTHER = "other";
export const RUNTIMES = [...Object.keys(RUNTIME_NAMES), INVENTORY, OTHER];
/** A model or a plugin can make up any tool name, so only the runtimes' built-in tools are listed. */
const TOOLS = `exec process read write edit apply_patch ls browser web_fetch web_search message cron gateway nodes
  sessions_spawn sessions_send config-audit Bash Read Write Edit MultiEdit NotebookEdit Grep Glob WebFetch WebSearch
  Task Agent shell shell_command exec_command write_stdin`.split(/\s+/);

const FINDING = "OCF-[0-9A-F]{16}";
const ACTION = "ACT-[0-9A-F]{16}";
const ASSET = "[0-9a-f]{32}";
/** A database's prefix with a year and a number, or GitHub's form. */
const ADVISORY = "GHSA(?:-[0-9A-Z]{4}){3}|[A-Z]{2,10}-\\d{4}-\\d{1,9}";
const EVENT = "[0-9a-f]{16}";
export const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;

const matchesWhole = (pattern: string): Validator => matches(new RegExp(`^(?:${pattern})$`));
const runtime = isOneOf(RUNTIMES);
const severity = isOneOf(SEVERITIES);
const outcome = isOneOf(OUTCOMES);
const tool = isOneOf(TOOLS);
const kind = isOneOf(EVENT_KINDS);
const by = isOneOf(["scan", "analyst"]);
const actionKind = matchesWhole("[a-z]{2,16}(?:_[a-z]{2,16})?");
const verdict = isOneOf([...STATUSES, ...DISPOSITIONS]);
const STATE = { severity, status: isOneOf(STATUSES), disposition: isOneOf(DISPOSITIONS), outcome };
const caseStatus = isOneOf(CASE_STATUSES);
const CASE_COUNTS = ["findings", "alerts", "evidence", "hypotheses", "indicators", "tasks", "open_tasks"];
const numberedSession = matchesWhole(`${ASSET}-\\d{1,15}`);

function idValidator(namespace: Validator, key: string): AllowedEntity["id"] {
  const isValidKey = matchesWhole(key);
  return (given, text) => namespace(given) && isValidKey(text);
}

function numberUpTo(max: number): Validator {
  return (value) => typeof value === "number" && value >= 0 && value <= max;
}

function isIdOfType(...types: EntityType[]): Validator {
  return (value) => typeof value === "string" && types.some((type) => type === hostedType(value));
}

const svc = isOneOf(["svc"]);
const OWNER: AllowedEntity = {
  id: (namespace, key) => namespace === OWNER_NAMESPACE && isOwnerName(key),
  name: isOwnerName,
};
const NUMBERED: AllowedEntity = { id: idValidator(svc, `${ASSET}-\\d{1,15}`) };
const reasons = isListOf(isOneOf(CANDIDATE_REASONS));

function describeReasons(properties: Properties): string {
  return `Suspicious release: ${[properties.reasons ?? "unknown"].flat().join(", ").replaceAll("_", " ")}`;
}

/** Such as `exec call` or `result`. */
export function describeEvidence(properties: Properties): string {
  return [properties.kind !== "result" && properties.tool, properties.kind ?? "event"].filter(Boolean).join(" ");
}

export const ALLOWED_ENTITIES: Partial<Record<EntityType, AllowedEntity>> = {
  asset: {
    id: idValidator(isOneOf(["edge"]), ASSET),
    name: matches(RUNNER_NAME),
    properties: {
      owner: isOwnerName,
      team: isOwnerName,
      criticality: isOneOf(CRITICALITIES),
      exposure: isOneOf(EXPOSURES),
    },
  },
  owner: OWNER,
  team: OWNER,
  repository: NUMBERED,
  manifest: NUMBERED,
  automation_run: {
    id: (namespace, key) => runtime(namespace) && (UUID.test(key) || numberedSession(key)),
    alias: true,
    properties: { runtime, tool_calls: isCount },
  },
  finding: {
    id: idValidator(svc, FINDING),
    name: isTitle,
    alias: true,
    properties: {
      ...STATE,
      runtime,
      rules: isListOf(matches(/^(?=.{1,64}$)[a-z\d]+(?:-[a-z\d]+)*$/)),
      attack_types: isListOf(isOneOf(ATTACK_TYPES)),
      mitre: isListOf(matches(/^T\d{4}(?:\.\d{3})?$/)),
      evidence_total: isCount,
      package: isIdOfType("package", "package_version"),
      advisories: isListOf(matches(new RegExp(`^(?:${ADVISORY})$`, "i"))),
    },
  },
  advisory: {
    id: idValidator(isOneOf(["osv"]), ADVISORY),
    alias: true,
    properties: { severity, cvss: numberUpTo(10), malicious: isBoolean, kev: isBoolean, epss: numberUpTo(1) },
  },
  vulnerability: { id: idValidator(isOneOf(["nvd"]), "CVE-\\d{4}-\\d{4,9}"), alias: true },
  alert: { id: idValidator(svc, `${FINDING}-\\d{1,9}`), name: isTitle, properties: STATE },
  evidence: { id: idValidator(svc, EVENT), buildName: describeEvidence, properties: { kind, tool, outcome } },
  source: { id: idValidator(runtime, ASSET), name: isOneOf(RUNTIMES.map((name) => `${name} telemetry`)) },
  ioc: { id: (namespace, key) => namespace === "domain" && registrableDomain(key) === key },
  service: {
    id: idValidator(isOneOf(["mcp"]), "[0-9a-f]{16}"),
    name: isServerName,
    buildName: () => "MCP server",
    otherName: isServerName,
    properties: {
      kind: isOneOf(SERVER_KINDS),
      domain: (value) => typeof value === "string" && registrableDomain(value) === value,
    },
  },
  package: { id: isPackageName, otherName: isServerName },
  package_version: {
    id: (ecosystem, key) => {
      const [, name = "", version = ""] = /^(.+)@([^@]+)$/.exec(key) ?? [];
      return isPackageName(ecosystem, name) && isPlainVersion(version);
    },
  },
  artifact: {
    id: idValidator(isOneOf(REGISTRIES), "[0-9a-f]{40}|[0-9a-f]{64}|[0-9a-f]{128}"),
    properties: { algorithm: isOneOf(["sha1", "sha256", "sha512"]) },
  },
  registry: { id: idValidator(svc, REGISTRIES.join("|")), name: isOneOf(["npm", "PyPI"]) },
  release_event: {
    id: (ecosystem, key) => hostedType(`pkgver:${ecosystem}:${key}`) !== undefined,
    properties: { published_at: matchesWhole("\\d{4}-\\d\\d-\\d\\dT[\\d:.]{12}Z") },
  },
  candidate: {
    id: idValidator(svc, "CAN-[0-9A-F]{16}"),
    buildName: describeReasons,
    alias: true,
    properties: { severity, state: isOneOf(CANDIDATE_STATES), reasons },
  },
  remediation_action: {
    id: idValidator(svc, ACTION),
    buildName: ({ kind = "unknown" }) => `Action: ${kind}`,
    alias: true,
    properties: { kind: actionKind, class: isOneOf(ACTION_CLASSES), state: isOneOf(ACTION_STATES) },
  },
  approval: { id: idValidator(svc, ACTION) },
  publication: { id: idValidator(svc, ACTION), properties: { state: isOneOf(["published", "withdrawn"]) } },
  research_case: {
    id: idValidator(svc, "CASE-[0-9A-F]{16}"),
    alias: true,
    properties: { status: caseStatus, ...Object.fromEntries(CASE_COUNTS.map((name) => [name, isCount])) },
  },
  triage_decision: {
    id: idValidator(svc, `${FINDING}-\\d{1,9}`),
    buildName: ({ field = "triage", to = "unknown" }) => `${field} set to ${to}`,
    properties: { field: isOneOf(["status", "disposition"]), from: verdict, to: verdict, by },
  },
};

/** The allowed properties of each relationship type. Both of its ends must be allowed entities. */
export const ALLOWED_RELATIONSHIPS: Partial<Record<RelationshipType, PropertyValidators>> = {
  RUNS_ON_ASSET: {
    runtimes: isListOf(runtime),
    names: isListOf(isServerName),
    versions: isListOf((value) => value === UNKNOWN_VERSION || (typeof value === "string" && isPlainVersion(value))),
    enabled: isBoolean,
  },
  RUN_CALLED_SERVER: { calls: isCount },
  RUN_STARTED_RUN: {},
  RUN_PRODUCED_RESULT: {},
  RUN_INSTALLED_PACKAGE: { outcome, maybe_local: isBoolean },
  PACKAGE_HAS_VERSION: {},
  MANIFEST_DECLARES_DEPENDENCY: { dev: isBoolean, direct: isBoolean },
  MANIFEST_ON_ASSET: {},
  REPOSITORY_HAS_MANIFEST: {},
  REPOSITORY_DEPENDS_ON_VERSION: {},
  OWNED_BY: {},
  PACKAGE_IN_REGISTRY: {},
  VERSION_HAS_RELEASE_EVENT: {},
  VERSION_HAS_ARTIFACT: {},
  CANDIDATE_ON_VERSION: {},
  FINDING_ON_ASSET: {},
  FINDING_ON_VERSION: {},
  FINDING_ON_PACKAGE: {},
  FINDING_IN_REPOSITORY: {},
  VERSION_AFFECTED_BY_ADVISORY: {},
  ADVISORY_DESCRIBES_VULNERABILITY: {},
  FINDING_HAS_INDICATOR: {},
  FINDING_SUPPORTED_BY_EVIDENCE: {},
  EVIDENCE_FROM_SOURCE: {},
  ALERT_DERIVED_FROM_FINDING: {},
  DECISION_ON_FINDING: {},
  CANDIDATE_PROMOTED_TO_CASE: {},
  CASE_GROUPS_FINDING: {},
  CASE_GROUPS_ALERT: {},
  ACTION_REMEDIATES_FINDING: {},
  ACTOR_APPROVED_ACTION: {},
  CASE_INCLUDES: {},
};

const finding = isIdOfType("finding");
const findingName = (properties: Properties): string => idKey(String(properties.finding ?? "::A finding"));
const agentEvent: AllowedEvent = { properties: { kind, tool }, summary: describeEvidence };

function findingChangeEvent(field: string, word: Validator): AllowedEvent {
  return {
    properties: { finding, from: word, to: word, by },
    summary: (properties) => `${findingName(properties)} ${field} ${properties.from ?? "?"} → ${properties.to ?? "?"}`,
  };
}

function actionEvent(state: string): [string, AllowedEvent] {
  const summary = ({ action = "::An action" }: Properties): string =>
    `${idKey(String(action))} ${state.replace("_", " ")}`;
  return [`action.${state}`, { properties: { action: isIdOfType("remediation_action"), kind: actionKind }, summary }];
}

export const ALLOWED_EVENTS: Record<string, AllowedEvent> = {
  "session.started": { summary: () => "The session started" },
  "package.installed": {
    properties: { session: isIdOfType("automation_run"), package: isIdOfType("package", "package_version") },
    summary: (properties) => `Installed ${properties.package ?? "a package"}`,
  },
  "release.published": {
    properties: { package: isIdOfType("package_version") },
    summary: (properties) => `Published ${properties.package ?? "a release"}`,
  },
  "candidate.raised": {
    properties: { candidate: isIdOfType("candidate"), severity, reasons },
    summary: describeReasons,
  },
  "case.opened": { properties: { case: isIdOfType("research_case") }, summary: () => "A case was opened" },
  "case.status": {
    properties: { from: caseStatus, to: caseStatus },
    summary: (properties) => `Case status ${properties.from ?? "?"} → ${properties.to ?? "?"}`,
  },
  "finding.created": {
    properties: { finding, to: severity },
    summary: (properties) => `${findingName(properties)} opened as ${properties.to ?? "?"}`,
  },
  "finding.severity": findingChangeEvent("severity", severity),
  "finding.status": findingChangeEvent("status", STATE.status),
  "finding.disposition": findingChangeEvent("disposition", STATE.disposition),
  "finding.note": { summary: () => "A note was added on the machine" },
  "alert.raised": {
    properties: { finding, severity },
    summary: (properties) => `${findingName(properties)} raised an alert at ${properties.severity ?? "?"}`,
  },
  ...Object.fromEntries(ACTION_STATES.map(actionEvent)),
  ...Object.fromEntries(EVENT_KINDS.map((name) => [`agent.${name}`, agentEvent])),
};

/** An event's ID distinguishes events that are otherwise the same. */
export const isEventId = matchesWhole(`${ACTION}-\\d{1,9}|${FINDING}-\\d{1,9}|note-\\d{1,9}|${EVENT}`);

/**
 * A reference only says which event to look up on the machine. It has no content hash, because a hash would let someone
 * confirm a guess at the command.
 */
export const ALLOWED_EVIDENCE = {
  locator: matchesWhole(`event:${EVENT}`),
  properties: { kind, tool },
  summary: matchesWhole(`(?:(?:${TOOLS.join("|")}) )?(?:${EVENT_KINDS.join("|")}|event)`),
};

const TYPE_OF_KIND = new Map((Object.keys(ALLOWED_ENTITIES) as EntityType[]).map((type) => [idKind(type), type]));

/** The entity type of an ID that may leave the machine exactly as it is, and undefined for any other ID. */
export function hostedType(id: string): EntityType | undefined {
  const [, kind = "", namespace = "", key = ""] = /^([a-z_]+):([^:]+):(.{1,200})$/.exec(id) ?? [];
  const type = TYPE_OF_KIND.get(kind);
  return type && ALLOWED_ENTITIES[type]?.id(namespace, key) ? type : undefined;
}
