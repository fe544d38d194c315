/** Reads the part of the graph that an entity's risk can come from, in few enough queries for D1. */
import { type EntityType, ONTOLOGY_LIMITS, type RelationshipType } from "../../contracts/mod.ts";
import type { OntologyContext } from "../context.ts";
import type { Node } from "../read/nodes.ts";
import { type Edge, type Walk, walk } from "../read/walk.ts";
import { followWhere, isAdvisory } from "../read/walk-filters.ts";
import { distinct, search, toFlow } from "./flow.ts";

export interface Surroundings {
  /** What the entity stands for: itself, a package's versions, an owner's assets, a case's findings. */
  anchors: Node[];
  nodes: Node[];
  edges: Edge[];
  /** The findings whose assets were looked up. */
  located: Set<Node["n"]>;
  truncated: boolean;
}

const { hops } = ONTOLOGY_LIMITS.traversal;
const MAX_STARTS = 100;
const HALF = { maxNodes: 250, maxRelationships: 500 };

const RUNS: EntityType[] = ["automation_run", "ci_run", "intelligence_job"];
/** What can hold a threat, or pass one on towards an asset. */
const CARRIERS: EntityType[] = [
  "finding",
  "package_version",
  "dependency",
  "manifest",
  "repository",
  "build",
  "artifact",
  "deployment",
  "service",
  "asset",
];

/** That a case and a machine have the same owner says nothing about the risk of either. */
const IRRELEVANT: RelationshipType[] = ["ACTOR_OWNS_CASE", "PACKAGE_HAS_VERSION"];
const UP = followWhere(
  (type, rule, far) => rule.downstream !== undefined && rule.downstream !== far && !IRRELEVANT.includes(type),
);
const DOWN = followWhere((type, rule, far) => rule.downstream === far && !IRRELEVANT.includes(type));
const DOWN_WITHOUT_EVIDENCE = followWhere(
  (type, rule, far) => rule.downstream === far && !IRRELEVANT.includes(type) && !type.endsWith("_BY_EVIDENCE"),
);
const TO_THREATS = followWhere((type, _, far) =>
  far === "to"
    ? type === "VERSION_AFFECTED_BY_ADVISORY" || type === "ADVISORY_DESCRIBES_VULNERABILITY"
    : type === "FINDING_ON_VERSION",
);
const TO_VERSIONS = followWhere(
  (type, _, far) =>
    far === "to" &&
    (type === "MANIFEST_DECLARES_DEPENDENCY" ||
      type === "REPOSITORY_DEPENDS_ON_VERSION" ||
      type === "PACKAGE_HAS_VERSION"),
);
const TO_ASSETS = followWhere((type, _, far) => type === "FINDING_ON_ASSET" && far === "to");

function ofType(nodes: readonly Node[], ...types: EntityType[]): Node[] {
  return distinct(nodes.filter(({ type }) => types.includes(type)));
}

/** A lockfile or a package can have more versions than one walk covers. Those that an advisory affects come first. */
async function withAffectedFirst(context: OntologyContext, above: Walk): Promise<Walk> {
  if (!above.truncated && ofType(above.nodes, "package_version", "advisory").length < MAX_STARTS) return above;
  const affected = await walk(context, ofType(above.nodes, "manifest", "repository", "package").slice(0, MAX_STARTS), {
    follow: TO_VERSIONS,
    having: "VERSION_AFFECTED_BY_ADVISORY",
    depth: 1,
    validAt: context.now(),
  });
  return {
    nodes: [...above.nodes.slice(0, 1), ...affected.nodes, ...above.nodes],
    edges: [...affected.edges, ...above.edges],
    truncated: above.truncated || affected.truncated,
  };
}

function findAnchors(root: Node, { nodes, edges }: Walk): Node[] {
  if (root.type === "package") return ofType(nodes, "package", "package_version");
  const isCarrier = ({ type }: Node): boolean => CARRIERS.includes(type);
  const { previous } = toFlow(edges);
  const above = search(root, (node) => (isCarrier(node) || RUNS.includes(node.type) ? [] : previous(node)));
  const carriers = [...above.values()].map(({ node }) => node).filter(isCarrier);
  // A repository reaches machines through its manifests.
  const manifests = ofType(ofType(carriers, "repository").flatMap(previous), "manifest");
  return carriers.length > 0 ? [...carriers, ...manifests] : [root];
}

export async function readSurroundings(context: OntologyContext, root: Node): Promise<Surroundings> {
  const validAt = context.now();
  const first = root.type === "package" ? { follow: TO_VERSIONS, depth: 1 } : { follow: UP, depth: hops };
  const above = await withAffectedFirst(context, await walk(context, [root], { ...first, validAt }));
  const anchors = findAnchors(root, above);
  const below = await walk(context, [root, ...anchors.slice(0, MAX_STARTS).filter(({ n }) => n !== root.n)], {
    follow: (type) => (type === root.type ? DOWN : DOWN_WITHOUT_EVIDENCE)(type),
    types: [...CARRIERS, ...RUNS, "evidence"],
    depth: hops,
    validAt,
    ...HALF,
  });
  const sources = ofType(above.nodes, "package_version", "advisory").slice(0, MAX_STARTS);
  const threats = await walk(context, sources, { follow: TO_THREATS, depth: 2, validAt, ...HALF });
  const findings = isAdvisory(root.type) ? [] : ofType([...above.nodes, ...threats.nodes, ...below.nodes], "finding");
  const located = findings.slice(0, MAX_STARTS);
  const places = await walk(context, located, { follow: TO_ASSETS, depth: 1, validAt, ...HALF });
  const walks = [above, below, threats, places];
  return {
    anchors,
    nodes: distinct(walks.flatMap(({ nodes }) => nodes)),
    edges: walks.flatMap(({ edges }) => edges),
    located: new Set(places.truncated ? [] : located.map(({ n }) => n)),
    truncated: anchors.length > MAX_STARTS || walks.some(({ truncated }) => truncated),
  };
}
