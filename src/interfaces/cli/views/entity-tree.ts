import { visible } from "../../../base/mod.ts";
import type { Entity, Lineage, Neighbors, Relationship } from "../../../contracts/mod.ts";
import { describeRelationship } from "../../../ontology/mod.ts";
import { pad, paint, type Screen } from "../terminal/mod.ts";
import { columnWidth, dim, entityLine } from "./entity-parts.ts";
import { section, type ViewOptions } from "./parts.ts";

/**
 * The limit for each kind of relationship under one node, so that a machine's many sessions do not bury its findings.
 */
const BRANCHES_SHOWN = 8;

interface Branch {
  phrase: string;
  entity: Entity;
  branches: Branch[];
}

/** Builds the tree breadth first, so that each entity appears once, at the end of a shortest path. */
function buildTree(root: string, entities: Entity[], relationships: Relationship[]): Branch[] {
  const unplaced = new Map(entities.filter(({ id }) => id !== root).map((entity) => [entity.id, entity]));
  const top: Branch[] = [];
  const queue = [{ id: root, branches: top }];
  for (const { id, branches } of queue) {
    for (const link of relationships.filter(({ from, to }) => from === id || to === id)) {
      const entity = unplaced.get(link.from === id ? link.to : link.from);
      if (!entity) continue;
      unplaced.delete(entity.id);
      const branch: Branch = { phrase: describeRelationship(link, id), entity, branches: [] };
      branches.push(branch);
      queue.push({ id: entity.id, branches: branch.branches });
    }
  }
  return top;
}

function pruneTo(wanted: Set<Entity>, branches: Branch[]): Branch[] {
  return branches
    .map((branch) => ({ ...branch, branches: pruneTo(wanted, branch.branches) }))
    .filter((branch) => wanted.has(branch.entity) || branch.branches.length > 0);
}

function drawTree(branches: Branch[], view: ViewOptions, indent = ""): string[] {
  const { screen, verbose } = view;
  const chronological = branches.toSorted((a, b) => Date.parse(a.entity.first_seen) - Date.parse(b.entity.first_seen));
  const groups = [...Map.groupBy(chronological, ({ phrase }) => phrase)].sort(([, a], [, b]) => a.length - b.length);
  const width = columnWidth(groups.map(([phrase]) => phrase));
  const rows = groups.flatMap(([, group]): (Branch | number)[] =>
    verbose || group.length <= BRANCHES_SHOWN + 1
      ? group
      : [...group.slice(0, BRANCHES_SHOWN), group.length - BRANCHES_SHOWN],
  );
  return rows.flatMap((row, index) => {
    const last = index === rows.length - 1;
    const prefix = paint(screen, "dim", `${indent}${last ? "└─" : "├─"} `);
    if (typeof row === "number") return [prefix + dim(screen, `… and ${row} more, which --verbose shows`)];
    return [
      entityLine(screen, `${prefix}${pad(row.phrase, width)}  `, row.entity),
      ...drawTree(row.branches, view, indent + (last ? "   " : "│  ")),
    ];
  });
}

function truncationLines(screen: Screen, truncated: boolean): string[] {
  return truncated ? ["", dim(screen, "There are more entities than one query can return.")] : [];
}

export function neighborTree({ root, nodes, relationships, truncated }: Neighbors, view: ViewOptions): string[] {
  const { screen } = view;
  const own = nodes.find(({ id }) => id === root);
  const tree = drawTree(buildTree(root, nodes, relationships), view);
  return [
    own ? entityLine(screen, "", own) : visible(root),
    ...(tree.length > 0 ? tree : [dim(screen, "No neighbours.")]),
    ...truncationLines(screen, truncated),
  ];
}

export function lineageTree(lineage: Lineage, view: ViewOptions): string[] {
  const { screen } = view;
  const side = (title: string, entities: Entity[], through: Entity[] = []): string[] => {
    const branches = buildTree(lineage.root, [...entities, ...through], lineage.relationships);
    const tree = drawTree(pruneTo(new Set(entities), branches), view);
    return section(screen, title, tree.length > 0 ? tree : [dim(screen, "Nothing is known.")]);
  };
  // The downstream paths from an advisory go through its affected versions, which are listed as upstream.
  const versions = /^(?:advisory|vulnerability):/.test(lineage.root)
    ? lineage.upstream.filter(({ type }) => type === "advisory" || type === "package_version")
    : [];
  return [
    visible(lineage.root),
    ...side("Upstream", lineage.upstream),
    ...side("Downstream", lineage.downstream, versions),
    ...truncationLines(screen, lineage.truncated),
  ];
}
