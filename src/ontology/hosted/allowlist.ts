/** All that may leave a machine. A runner builds what it sends from these tables, and the edge holds it to them. */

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
  STATUSES,
} from "../../contracts/mod.ts";
import { keyOf, kindOf } from "../ids.ts";
import { isPackageName, isPlainVersion, registrableDomain } from "./names.ts";
import { isCount, isFlag, isOwnerName, isTitle, like, listOf, type Shape, wordOf } from "./shapes.ts";

export type Shapes = Record<string, Shape>;
export type Values = Record<string, unknown>;

export interface EntityRow {
  /** Whether an ID's namespace and key may leave. */
  id(namespace: string, key: string): boolean;
  /** A name that the reader offers for the edge. */
  name?: Shape;
  /** Or else one made from the properties. */
  named?(properties: Values): string;
  /** It can be looked up by its key alone. */
  alias?: true;
  properties?: Shapes;
}

export interface EventRow {
  properties?: Shapes;
  summary(properties: Values): string;
}

/** Stands for a runtime or a tool that is not listed. */
export const OTHER = "other";
export const RUNTIMES = ["openclaw", "claude-code", "codex", INVENTORY, OTHER];
/** A tool's name is whatever a model or a plugin made up, so only the runtimes' own are listed. */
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

const whole = (pattern: string): Shape => like(new RegExp(`^(?:${pattern})$`));
const runtime = wordOf(RUNTIMES);
const severity = wordOf(SEVERITIES);
const outcome = wordOf(OUTCOMES);
const tool = wordOf(TOOLS);
const kind = wordOf(EVENT_KINDS);
const by = wordOf(["scan", "analyst"]);
const actionKind = whole("[a-z]{2,16}(?:_[a-z]{2,16})?");
const verdict = wordOf([...STATUSES, ...DISPOSITIONS]);
const STATE = { severity, status: wordOf(STATUSES), disposition: wordOf(DISPOSITIONS), outcome };
const caseStatus = wordOf(CASE_STATUSES);
const CASE_COUNTS = ["findings", "alerts", "evidence", "hypotheses", "indicators", "tasks", "open_tasks"];
const numberedSession = whole(`${ASSET}-\\d{1,15}`);

function keyed(namespace: Shape, key: string): EntityRow["id"] {
  const fits = whole(key);
  return (given, text) => namespace(given) && fits(text);
}

function upTo(most: number): Shape {
  return (value) => typeof value === "number" && value >= 0 && value <= most;
}

function idOf(...types: EntityType[]): Shape {
  return (value) => typeof value === "string" && types.some((type) => type === hostedType(value));
}

const svc = wordOf(["svc"]);
const OWNER: EntityRow = {
  id: (namespace, key) => namespace === OWNER_NAMESPACE && isOwnerName(key),
  name: isOwnerName,
};
const NUMBERED: EntityRow = { id: keyed(svc, `${ASSET}-\\d{1,15}`) };
const reasons = listOf(wordOf(CANDIDATE_REASONS));

function describeReasons(properties: Values): string {
  return `Suspicious release: ${[properties.reasons ?? "unknown"].flat().join(", ").replaceAll("_", " ")}`;
}

/** Such as `exec call` or `result`. */
export function describeEvidence(properties: Values): string {
  return [properties.kind !== "result" && properties.tool, properties.kind ?? "event"].filter(Boolean).join(" ");
}

export const ENTITIES: Partial<Record<EntityType, EntityRow>> = {
  asset: {
    id: keyed(wordOf(["edge"]), ASSET),
    name: like(RUNNER_NAME),
    properties: {
      owner: isOwnerName,
      team: isOwnerName,
      criticality: wordOf(CRITICALITIES),
      exposure: wordOf(EXPOSURES),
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
    id: keyed(svc, FINDING),
    name: isTitle,
    alias: true,
    properties: {
      ...STATE,
      runtime,
      rules: listOf(like(/^(?=.{1,64}$)[a-z\d]+(?:-[a-z\d]+)*$/)),
      attack_types: listOf(wordOf(ATTACK_TYPES)),
      mitre: listOf(like(/^T\d{4}(?:\.\d{3})?$/)),
      evidence_total: isCount,
      package: idOf("package", "package_version"),
      advisories: listOf(like(new RegExp(`^(?:${ADVISORY})$`, "i"))),
    },
  },
  advisory: {
    id: keyed(wordOf(["osv"]), ADVISORY),
    alias: true,
    properties: { severity, cvss: upTo(10), malicious: isFlag, kev: isFlag, epss: upTo(1) },
  },
  vulnerability: { id: keyed(wordOf(["nvd"]), "CVE-\\d{4}-\\d{4,9}"), alias: true },
  alert: { id: keyed(svc, `${FINDING}-\\d{1,9}`), name: isTitle, properties: STATE },
  evidence: { id: keyed(svc, EVENT), named: describeEvidence, properties: { kind, tool, outcome } },
  source: { id: keyed(runtime, ASSET), name: wordOf(RUNTIMES.map((name) => `${name} telemetry`)) },
  ioc: { id: (namespace, key) => namespace === "domain" && registrableDomain(key) === key },
  package: { id: isPackageName },
  package_version: {
    id: (ecosystem, key) => {
      const [, name = "", version = ""] = /^(.+)@([^@]+)$/.exec(key) ?? [];
      return isPackageName(ecosystem, name) && isPlainVersion(version);
    },
  },
  artifact: {
    id: keyed(wordOf(REGISTRIES), "[0-9a-f]{40}|[0-9a-f]{64}|[0-9a-f]{128}"),
    properties: { algorithm: wordOf(["sha1", "sha256", "sha512"]) },
  },
  registry: { id: keyed(svc, REGISTRIES.join("|")), name: wordOf(["npm", "PyPI"]) },
  release_event: {
    id: (ecosystem, key) => hostedType(`pkgver:${ecosystem}:${key}`) !== undefined,
    properties: { published_at: whole("\\d{4}-\\d\\d-\\d\\dT[\\d:.]{12}Z") },
  },
  candidate: {
    id: keyed(svc, "CAN-[0-9A-F]{16}"),
    named: describeReasons,
    alias: true,
    properties: { severity, state: wordOf(CANDIDATE_STATES), reasons },
  },
  remediation_action: {
    id: keyed(svc, ACTION),
    named: ({ kind = "unknown" }) => `Action: ${kind}`,
    alias: true,
    properties: { kind: actionKind, class: wordOf(ACTION_CLASSES), state: wordOf(ACTION_STATES) },
  },
  approval: { id: keyed(svc, ACTION) },
  publication: { id: keyed(svc, ACTION), properties: { state: wordOf(["published", "withdrawn"]) } },
  research_case: {
    id: keyed(svc, "CASE-[0-9A-F]{16}"),
    alias: true,
    properties: { status: caseStatus, ...Object.fromEntries(CASE_COUNTS.map((name) => [name, isCount])) },
  },
  triage_decision: {
    id: keyed(svc, `${FINDING}-\\d{1,9}`),
    named: ({ field = "triage", to = "unknown" }) => `${field} set to ${to}`,
    properties: { field: wordOf(["status", "disposition"]), from: verdict, to: verdict, by },
  },
};

/** Each with its properties. Both ends must be listed entities. */
export const LINKS: Partial<Record<RelationshipType, Shapes>> = {
  RUNS_ON_ASSET: {},
  RUN_STARTED_RUN: {},
  RUN_PRODUCED_RESULT: {},
  RUN_INSTALLED_PACKAGE: { outcome, maybe_local: isFlag },
  PACKAGE_HAS_VERSION: {},
  MANIFEST_DECLARES_DEPENDENCY: { dev: isFlag, direct: isFlag },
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

const finding = idOf("finding");
const subject = (properties: Values): string => keyOf(String(properties.finding ?? "::A finding"));
const agentEvent: EventRow = { properties: { kind, tool }, summary: describeEvidence };

function change(field: string, word: Shape): EventRow {
  return {
    properties: { finding, from: word, to: word, by },
    summary: (properties) => `${subject(properties)} ${field} ${properties.from ?? "?"} → ${properties.to ?? "?"}`,
  };
}

function actionEvent(state: string): [string, EventRow] {
  const summary = ({ action = "::An action" }: Values): string => `${keyOf(String(action))} ${state.replace("_", " ")}`;
  return [`action.${state}`, { properties: { action: idOf("remediation_action"), kind: actionKind }, summary }];
}

export const EVENTS: Record<string, EventRow> = {
  "session.started": { summary: () => "The session started" },
  "package.installed": {
    properties: { session: idOf("automation_run"), package: idOf("package", "package_version") },
    summary: (properties) => `Installed ${properties.package ?? "a package"}`,
  },
  "release.published": {
    properties: { package: idOf("package_version") },
    summary: (properties) => `Published ${properties.package ?? "a release"}`,
  },
  "candidate.raised": { properties: { candidate: idOf("candidate"), severity, reasons }, summary: describeReasons },
  "case.opened": { properties: { case: idOf("research_case") }, summary: () => "A case was opened" },
  "case.status": {
    properties: { from: caseStatus, to: caseStatus },
    summary: (properties) => `Case status ${properties.from ?? "?"} → ${properties.to ?? "?"}`,
  },
  "finding.created": {
    properties: { finding, to: severity },
    summary: (properties) => `${subject(properties)} opened as ${properties.to ?? "?"}`,
  },
  "finding.severity": change("severity", severity),
  "finding.status": change("status", STATE.status),
  "finding.disposition": change("disposition", STATE.disposition),
  "finding.note": { summary: () => "A note was added on the machine" },
  "alert.raised": {
    properties: { finding, severity },
    summary: (properties) => `${subject(properties)} raised an alert at ${properties.severity ?? "?"}`,
  },
  ...Object.fromEntries(ACTION_STATES.map(actionEvent)),
  ...Object.fromEntries(EVENT_KINDS.map((name) => [`agent.${name}`, agentEvent])),
};

/** Tells apart events that are otherwise alike. */
export const isEventId = whole(`${ACTION}-\\d{1,9}|${FINDING}-\\d{1,9}|note-\\d{1,9}|${EVENT}`);

/** A reference says which event to look up on the machine. It has no hash, which would confirm a guessed command. */
export const EVIDENCE = {
  locator: whole(`event:${EVENT}`),
  properties: { kind, tool },
  summary: whole(`(?:(?:${TOOLS.join("|")}) )?(?:${EVENT_KINDS.join("|")}|event)`),
};

const TYPE_OF_KIND = new Map((Object.keys(ENTITIES) as EntityType[]).map((type) => [kindOf(type), type]));

/** The type of an ID that may leave just as it is spelled. */
export function hostedType(id: string): EntityType | undefined {
  const [, kind = "", namespace = "", key = ""] = /^([a-z_]+):([^:]+):(.{1,200})$/.exec(id) ?? [];
  const type = TYPE_OF_KIND.get(kind);
  return type && ENTITIES[type]?.id(namespace, key) ? type : undefined;
}
