/** Risk depends only on the stored data and the time it is judged at. docs/reference/ontology.md has the formula. */
import { compareText, formatTime, ProblemError } from "../../base/mod.ts";
import { type Entity, ONTOLOGY_LIMITS, type Risk } from "../../contracts/mod.ts";
import type { OntologyContext } from "../context.ts";
import { idKey } from "../ids.ts";
import { parseAbsoluteTime } from "../parameters.ts";
import { readEntities } from "../read/entities.ts";
import { walkLineage } from "../read/lineage.ts";
import { findNode, type Node } from "../read/nodes.ts";
import { walk } from "../read/walk.ts";
import { followWhere, isAdvisory } from "../read/walk-filters.ts";
import { computeFactors, isDismissed, type RiskInputs, readExposure } from "./factors.ts";
import { proposalFor } from "./proposal.ts";

const WEIGHTS = { exploitability: 0.3, asset_criticality: 0.25, reachability: 0.25, evidence: 0.1, freshness: 0.1 };
const LEVELS = [
  [80, "CRITICAL"],
  [60, "HIGH"],
  [35, "MEDIUM"],
  [10, "LOW"],
] as const;

const TO_THREATS = followWhere((type, _, far) =>
  far === "to"
    ? type === "VERSION_AFFECTED_BY_ADVISORY" || type === "ADVISORY_DESCRIBES_VULNERABILITY"
    : type === "FINDING_ON_VERSION",
);
const TO_VERSIONS = followWhere(
  (type, _, far) =>
    far === "to" && (type === "MANIFEST_DECLARES_DEPENDENCY" || type === "REPOSITORY_DEPENDS_ON_VERSION"),
);
const MAX_THREAT_SOURCES = 100;
const TO_ASSETS = followWhere((type, _, far) => type === "FINDING_ON_ASSET" && far === "to");

const EVIDENCE = `
  SELECT count(*) AS total FROM (
    SELECT 1 FROM json_each(?2) j CROSS JOIN entities e ON e.n = j.value CROSS JOIN evidence_references r ON r.entity = e.n
    WHERE e.workspace = ?1 LIMIT 100)`;

function isThreat({ type }: Node): boolean {
  return type === "finding" || isAdvisory(type);
}

function isAsset({ type }: Node): boolean {
  return type === "asset" || type === "service";
}

function distinct(nodes: readonly Node[], excluded: Node): Node[] {
  return [...new Map(nodes.map((node) => [node.n, node])).values()]
    .filter(({ n }) => n !== excluded.n)
    .sort((a, b) => compareText(a.id, b.id));
}

function listAdvisories({ properties: { advisories } }: Entity): string[] {
  return Array.isArray(advisories) ? advisories.map((name) => String(name).toUpperCase()) : [];
}

/**
 * Drops the advisories that do not apply. A finding that names its advisories is not affected by the others against its
 * version. And an advisory no longer threatens an entity once all that entity's findings about it are dismissed.
 */
function relevantThreats(subject: Entity, threats: Entity[]): Entity[] {
  const own = listAdvisories(subject);
  const findings = subject.type.startsWith("package") ? [] : threats.filter(({ type }) => type === "finding");
  const dismissed = new Set(findings.filter(isDismissed).flatMap(listAdvisories));
  const undismissed = new Set(findings.filter((finding) => !isDismissed(finding)).flatMap(listAdvisories));
  return threats.filter(({ id, type }) => {
    if (type !== "advisory") return true;
    return own.length > 0 ? own.includes(idKey(id)) : undismissed.has(idKey(id)) || !dismissed.has(idKey(id));
  });
}

/**
 * The versions and advisories that may pass a threat on. A lockfile can list more versions than one walk covers, and in
 * that case those that an advisory affects are picked first.
 */
async function findThreatSources(context: OntologyContext, nodes: Node[], truncated: boolean): Promise<Node[]> {
  const isThreatSource = ({ type }: Node): boolean => type === "package_version" || type === "advisory";
  const reached = nodes.filter(isThreatSource);
  if (!truncated && reached.length <= MAX_THREAT_SOURCES) return reached;
  const lists = nodes.filter(({ type }) => type === "manifest" || type === "repository").slice(0, MAX_THREAT_SOURCES);
  const affected = await walk(context, lists, {
    follow: TO_VERSIONS,
    having: "VERSION_AFFECTED_BY_ADVISORY",
    depth: 1,
    validAt: context.now(),
  });
  const all = new Map([...affected.nodes.filter(isThreatSource), ...reached].map((node) => [node.n, node]));
  return [...all.values()].slice(0, MAX_THREAT_SOURCES);
}

async function readRiskInputs(context: OntologyContext, root: Node): Promise<RiskInputs & { truncated: boolean }> {
  const validAt = context.now();
  // That a case and a machine have the same owner says nothing about the risk of either.
  const reach = { depth: ONTOLOGY_LIMITS.traversal.hops, without: "ACTOR_OWNS_CASE" } as const;
  const { upstream, downstream, truncated } = await walkLineage(context, root, reach);
  // What threatens a version threatens all that was built from it, but one finding is no threat to another.
  const threatSources = await findThreatSources(context, [root, ...upstream], truncated);
  const inherited = await walk(context, threatSources, { follow: TO_THREATS, depth: 2, validAt, maxNodes: 250 });
  const threats = distinct([...upstream, ...downstream, ...inherited.nodes], root).filter((node) =>
    isThreat(root) ? isAdvisory(node.type) : isThreat(node),
  );
  // An alert or a case is downstream of its findings, and reaches the assets that they reach.
  const above = await walk(
    context,
    isAsset(root) ? [] : upstream.filter(({ type }) => type === "finding").slice(0, 100),
    { follow: TO_ASSETS, depth: 1, validAt, maxNodes: 200 },
  );
  const assets = distinct([...downstream, ...above.nodes], root).filter(isAsset);

  const valid = (entity: Entity): boolean => entity.freshness.state !== "expired";
  const [subject] = await readEntities(context, [root]);
  if (!subject) throw new ProblemError("not_found", "The entity was withdrawn just now");
  const [counted] = await context.sql.query<{ total: number }>(EVIDENCE, [
    context.workspace,
    JSON.stringify([root, ...threats].flatMap((node) => node.members)),
  ]);
  return {
    subject,
    threats: relevantThreats(subject, (await readEntities(context, threats)).filter(valid)),
    assets: [...(isAsset(root) ? [subject] : []), ...(await readEntities(context, assets)).filter(valid)],
    evidence: Math.max(counted?.total ?? 0, downstream.filter(({ type }) => type === "evidence").length),
    truncated: truncated || inherited.truncated || above.truncated,
  };
}

/**
 * Severity sets the maximum score, and half of that is the minimum. The other known factors decide where in between.
 */
function computeScore(factors: Risk["factors"]): number {
  const known = Object.entries(WEIGHTS).flatMap(([name, weight]) => {
    const { value } = factors[name as keyof typeof WEIGHTS];
    return value === null ? [] : [{ value, weight }];
  });
  const mean =
    known.reduce((sum, { value, weight }) => sum + value * weight, 0) /
    known.reduce((sum, { weight }) => sum + weight, 0);
  return Math.round(100 * (factors.severity.value ?? 0) * (0.5 + 0.5 * mean));
}

export async function risk(base: OntologyContext, id: string, query: { as_of?: string } = {}): Promise<Risk> {
  const asOf = parseAbsoluteTime("as_of", query.as_of) ?? base.now();
  const context = { ...base, now: () => asOf };
  const inputs = await readRiskInputs(context, await findNode(context, id));
  const factors = computeFactors(inputs);
  const score = computeScore(factors);
  const missing = Object.entries(factors).flatMap(([name, { value, reason }]) =>
    value === null ? `${name}: ${reason}` : [],
  );
  if (factors.reachability.value !== null && !inputs.assets.some(readExposure))
    missing.push("reachability: No asset that it reaches has an exposure set");
  if (inputs.evidence === 0) missing.push("evidence: No evidence reference supports it");
  if (inputs.truncated) missing.push("It is connected to more than one walk covers, so the factors may be too low");
  return {
    entity_id: inputs.subject.id,
    as_of: formatTime(asOf),
    score,
    level: factors.severity.value === null ? "UNKNOWN" : (LEVELS.find(([floor]) => score >= floor)?.[1] ?? "INFO"),
    factors,
    missing_context: missing,
    proposal: proposalFor(inputs.subject, score > 0),
  };
}
