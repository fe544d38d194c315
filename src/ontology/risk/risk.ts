/** Risk depends only on the stored data and the time it is judged at. docs/reference/ontology.md has the formula. */
import { compareText, formatTime, ProblemError } from "../../base/mod.ts";
import type { Entity, Risk } from "../../contracts/mod.ts";
import type { OntologyContext } from "../context.ts";
import { parseAbsoluteTime } from "../parameters.ts";
import { readEntities } from "../read/entities.ts";
import { findNode, type Node } from "../read/nodes.ts";
import { countEvidence } from "./evidence.ts";
import { computeFactors, type RiskInputs, readExposure } from "./factors.ts";
import { findPaths, isAsset, isThreat } from "./paths.ts";
import { proposalFor } from "./proposal.ts";
import { readSurroundings } from "./surroundings.ts";

const WEIGHTS = { exploitability: 0.3, asset_criticality: 0.25, reachability: 0.25, evidence: 0.1, freshness: 0.1 };
const LEVELS = [
  [80, "CRITICAL"],
  [60, "HIGH"],
  [35, "MEDIUM"],
  [10, "LOW"],
] as const;

interface ScoredPath extends RiskInputs {
  route: string[];
  factors: Risk["factors"];
  /** -1 if it is unknown. */
  severity: number;
  /** The weighted mean of the other factors that are known. */
  mean: number;
  score: number;
}

/** Severity sets the maximum score, and half of that is the minimum. The other known factors decide where in between. */
function scorePath(inputs: RiskInputs, route: string[]): ScoredPath {
  const factors = computeFactors(inputs);
  const known = Object.entries(WEIGHTS).flatMap(([name, weight]) => {
    const { value } = factors[name as keyof typeof WEIGHTS];
    return value === null ? [] : [{ value, weight }];
  });
  const mean =
    known.reduce((sum, { value, weight }) => sum + value * weight, 0) /
    known.reduce((sum, { weight }) => sum + weight, 0);
  const { value } = factors.severity;
  return { ...inputs, route, factors, severity: value ?? -1, mean, score: 100 * (value ?? 0) * (0.5 + 0.5 * mean) };
}

/**
 * Unknown factors do not lower a score, so a path that reaches no asset counts only if it is more severe than all that
 * do.
 */
function pickWorst(paths: readonly ScoredPath[]): ScoredPath {
  const reaching = paths.reduce((worst, path) => (path.assets.length > 0 ? Math.max(worst, path.severity) : worst), -2);
  const compare = (a: ScoredPath, b: ScoredPath): number =>
    b.score - a.score ||
    b.severity - a.severity ||
    b.mean - a.mean ||
    a.route.length - b.route.length ||
    compareText(a.route.join(), b.route.join());
  return paths
    .filter(({ assets, severity }) => assets.length > 0 || severity > reaching)
    .reduce((worst, path) => (compare(path, worst) < 0 ? path : worst));
}

async function findWorstPath(context: OntologyContext, root: Node): Promise<ScoredPath & { truncated: boolean }> {
  const surroundings = await readSurroundings(context, root);
  const others = surroundings.nodes.filter((node) => node.n !== root.n && (isThreat(node) || isAsset(node)));
  const current = (await readEntities(context, [root, ...others])).filter(
    ({ id, freshness }) => id === root.id || freshness.state !== "expired",
  );
  const entities = new Map(current.map((entity) => [entity.id, entity]));
  const subject = entities.get(root.id);
  if (!subject) throw new ProblemError("not_found", "The entity was withdrawn just now");
  const evidenceOf = await countEvidence(context, [root, ...others.filter(isThreat)], surroundings.edges);
  const toEntities = (nodes: Node[]): Entity[] => nodes.flatMap(({ id }) => entities.get(id) ?? []);
  const scored = findPaths(root, surroundings, ({ id }) => entities.get(id)).map((path) => {
    const threats = path.threats.filter(({ n }) => n !== root.n);
    const evidence = [...new Set([root, ...threats, ...path.findings])].map((node) => ({
      id: node.id,
      count: evidenceOf(node),
    }));
    return scorePath({ subject, threats: toEntities(threats), assets: toEntities(path.assets), evidence }, path.route);
  });
  return { ...pickWorst(scored), truncated: surroundings.truncated };
}

export async function risk(base: OntologyContext, id: string, query: { as_of?: string } = {}): Promise<Risk> {
  const asOf = parseAbsoluteTime("as_of", query.as_of) ?? base.now();
  const context = { ...base, now: () => asOf };
  const { subject, assets, factors, route, truncated, ...path } = await findWorstPath(
    context,
    await findNode(context, id),
  );
  const score = Math.round(path.score);
  const missing = Object.entries(factors).flatMap(([name, { value, reason }]) =>
    value === null ? `${name}: ${reason}` : [],
  );
  if (factors.reachability.value !== null && !assets.some(readExposure))
    missing.push(`reachability: ${assets[0]?.id} has no exposure set`);
  if (factors.evidence.value === 0) missing.push(`evidence: ${factors.evidence.reason}`);
  if (truncated) missing.push("It is connected to more than one walk covers, so the factors may be too low");
  return {
    entity_id: subject.id,
    as_of: formatTime(asOf),
    score,
    level: factors.severity.value === null ? "UNKNOWN" : (LEVELS.find(([floor]) => score >= floor)?.[1] ?? "INFO"),
    factors,
    path: route,
    missing_context: missing,
    proposal: proposalFor(subject, score > 0),
  };
}
