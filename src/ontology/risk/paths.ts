/** The real paths by which one threat concerns an entity and reaches one asset. */
import type { Entity } from "../../contracts/mod.ts";
import { idKey } from "../ids.ts";
import type { Node } from "../read/nodes.ts";
import { isAdvisory } from "../read/walk-filters.ts";
import { isDismissed } from "./factors.ts";
import { distinct, type Flow, routeTo, search, toFlow, type Visit } from "./flow.ts";
import type { Surroundings } from "./surroundings.ts";

export interface RiskPath {
  /** One finding or advisory, then the advisories and vulnerabilities that describe the same flaw. */
  threats: Node[];
  /** One asset, or a service and one asset that it runs on. Empty if the threat is not known to reach any. */
  assets: Node[];
  /** The findings that the advisory raised there, which are evidence for it. */
  findings: Node[];
  /** The IDs along the path. */
  route: string[];
}

type Place = Pick<RiskPath, "assets" | "route">;

interface Graph extends Flow, Pick<Surroundings, "located"> {
  /** Undefined for a threat or an asset that has expired. */
  entity(node: Node): Entity | undefined;
}

/** A threat that concerns an anchor, and the node after which they go the same way. */
interface Concern {
  threat: Node;
  route: string[];
  via: Node;
}

export function isAsset({ type }: Node): boolean {
  return type === "asset" || type === "service";
}

export function isThreat({ type }: Node): boolean {
  return type === "finding" || isAdvisory(type);
}

function isFinding({ type }: Node): boolean {
  return type === "finding";
}

function isSoftware({ type }: Node): boolean {
  return type === "package_version" || type === "artifact";
}

function namedAdvisories(graph: Graph, finding: Node): string[] {
  const advisories = graph.entity(finding)?.properties.advisories;
  return Array.isArray(advisories) ? advisories.map((name) => String(name).toUpperCase()) : [];
}

/** An attempt that was denied put nothing on its machine. */
function passesOn(graph: Graph, node: Node): boolean {
  return !isFinding(node) || graph.entity(node)?.properties.outcome !== "denied";
}

/** A finding that names no asset and no advisory is about the software itself, wherever that is. */
function appliesEverywhere(graph: Graph, finding: Node): boolean {
  return (
    graph.located.has(finding.n) && !graph.next(finding).some(isAsset) && namedAdvisories(graph, finding).length === 0
  );
}

/** The findings about a node itself, or about an artifact that is its own. */
function findingsAbout(graph: Graph, node: Node): Node[] {
  const hasArtifacts = node.type === "package_version" || node.type === "build" || node.type === "ci_run";
  const artifacts = hasArtifacts ? graph.next(node).filter(({ type }) => type === "artifact") : [];
  return [node, ...artifacts].flatMap(graph.next).filter(isFinding);
}

function findConcerns(graph: Graph, anchor: Node): Concern[] {
  if (isFinding(anchor)) return [{ threat: anchor, route: [anchor.id], via: anchor }];
  // A session passes on what it installed, but a finding passes on only the software that it is about.
  const sources = (node: Node): Node[] =>
    passesOn(graph, node) ? graph.previous(node).filter((source) => !isFinding(node) || isSoftware(source)) : [];
  const inherited = [...search(anchor, sources).values()].flatMap((visit): Concern[] => {
    const { node } = visit;
    const route = routeTo(visit).reverse();
    if (isThreat(node)) return [{ threat: node, route, via: anchor }];
    if (!isSoftware(node)) return [];
    return graph
      .next(node)
      .filter((next) => isAdvisory(next.type) || (isFinding(next) && appliesEverywhere(graph, next)))
      .map((threat) => ({ threat, route: [threat.id, ...route], via: anchor }));
  });
  const inRepository = anchor.type === "repository" || anchor.type === "manifest" ? graph.previous(anchor) : [];
  // A finding about an advisory lists all the assets that have the version, from any repository.
  const placed = inRepository.filter((node) => isFinding(node) && namedAdvisories(graph, node).length === 0);
  const ranOnAsset = anchor.type === "automation_run" && graph.next(anchor).some(isAsset);
  const own = [...findingsAbout(graph, anchor), ...placed].map((threat) => ({
    threat,
    route: [anchor.id, threat.id],
    via: !ranOnAsset && graph.next(threat).some(isAsset) ? threat : anchor,
  }));
  return [...inherited, ...own];
}

/** The assets downstream of a node. A service comes with each asset that it runs on. */
function findPlaces(graph: Graph, start: Node): Place[] {
  const isLiveAsset = (node: Node): boolean => isAsset(node) && graph.entity(node) !== undefined;
  const step = (node: Node): Node[] =>
    isAsset(node) || (node.n !== start.n && !passesOn(graph, node)) ? [] : graph.next(node);
  const toPlaces = (visit: Visit): Place[] => {
    const route = routeTo(visit);
    const hosts = graph.next(visit.node).filter(isLiveAsset);
    if (hosts.length === 0) return [{ assets: [visit.node], route }];
    return hosts.map((host) => ({ assets: [visit.node, host], route: [...route, host.id] }));
  };
  return [...search(start, step).values()].filter(({ node }) => isLiveAsset(node)).flatMap(toPlaces);
}

/** A finding that names its advisories is not affected by the others against its version. */
function describeFlaw(graph: Graph, threat: Node): Node[] {
  const advisoriesOf = (node: Node): Node[] => graph.next(node).filter(({ type }) => isAdvisory(type));
  if (!isFinding(threat)) return [threat, ...advisoriesOf(threat)];
  const entity = graph.entity(threat);
  if (entity && isDismissed(entity)) return [threat];
  const named = namedAdvisories(graph, threat);
  const advisories = graph
    .previous(threat)
    .filter(({ type }) => type === "package_version")
    .flatMap(advisoriesOf)
    .filter(({ id }) => named.length === 0 || named.includes(idKey(id)));
  return [threat, ...advisories, ...advisories.flatMap(advisoriesOf)];
}

/** If either is on no known asset, the finding may be about the same place. */
function isAt(graph: Graph, finding: Node, assets: readonly Node[]): boolean {
  const places = graph.next(finding).filter(isAsset);
  return places.length === 0 || assets.length === 0 || places.some(({ n }) => assets.some((asset) => asset.n === n));
}

function areAllDismissed(graph: Graph, findings: readonly Node[]): boolean {
  return findings.length > 0 && findings.map(graph.entity).every((entity) => entity && isDismissed(entity));
}

function orNowhere(places: Place[]): Place[] {
  return places.length > 0 ? places : [{ assets: [], route: [] }];
}

function memoize<T>(compute: (node: Node) => T): (node: Node) => T {
  const known = new Map<number, T>();
  return (node) => known.get(node.n) ?? (known.set(node.n, compute(node)).get(node.n) as T);
}

/** There is always at least one path. It has no threat only if none concerns the entity. */
export function findPaths(root: Node, surroundings: Surroundings, entity: Graph["entity"]): RiskPath[] {
  const { anchors, nodes, edges, located } = surroundings;
  const graph: Graph = { ...toFlow(edges), located, entity };
  const placesOf = memoize((node) => findPlaces(graph, node));
  const flawOf = memoize((threat) => distinct(describeFlaw(graph, threat)));
  const findingsOf = memoize(({ id }) =>
    nodes.filter((node) => isFinding(node) && namedAdvisories(graph, node).includes(idKey(id))),
  );
  // A version stays dangerous, however its findings were triaged.
  const ignoresTriage = root.type.startsWith("package") || isAdvisory(root.type);

  const concerns = anchors
    .flatMap((anchor) => findConcerns(graph, anchor))
    .filter(({ threat }) => entity(threat) !== undefined)
    .filter(
      ({ threat }) => !isAdvisory(root.type) || (!isFinding(threat) && flawOf(threat).some(({ n }) => n === root.n)),
    );
  const paths = concerns.flatMap(({ threat, route, via }) => {
    const threats = flawOf(threat).filter((node) => entity(node) !== undefined);
    return orNowhere(placesOf(via))
      .map(({ assets, route: rest }) => ({
        threats,
        assets,
        findings: findingsOf(threat).filter((finding) => isAt(graph, finding, assets)),
        route: [...new Set([...route, ...rest])],
      }))
      .filter(({ findings }) => ignoresTriage || !areAllDismissed(graph, findings));
  });
  if (paths.length > 0) return paths;
  return orNowhere(anchors.flatMap(placesOf)).map((place) => ({ threats: [], findings: [], ...place }));
}
