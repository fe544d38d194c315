import dagre from "@dagrejs/dagre";
import type { Graph, GraphEdge } from "./build-graph.ts";

const NODE = { width: 180, height: 42 };
const GROUP_NODE = { width: NODE.width, height: 28 };
const COLUMN_GAP = 48;

interface Point {
  x: number;
  y: number;
}

/** `x` and `y` are its centre. */
export interface Box extends Point {
  width: number;
  height: number;
}

interface Layout {
  width: number;
  height: number;
  boxes: Map<string, Box>;
  lines: (GraphEdge & { path: string })[];
}

/** The curve is horizontal at each point, so that it leaves and meets a box at a right angle. */
function curveThrough(points: Point[]): string {
  const steps = points.map(({ x, y }, index) => {
    const last = points[index - 1];
    if (!last) return `M${x} ${y}`;
    const middle = (last.x + x) / 2;
    return `C${middle} ${last.y} ${middle} ${y} ${x} ${y}`;
  });
  return steps.join("");
}

/** Lays the graph out from left to right. */
export function layOutGraph({ entities, groups, edges }: Graph): Layout {
  const graph = new dagre.graphlib.Graph();
  graph.setGraph({ rankdir: "LR", nodesep: 8, edgesep: 4, ranksep: COLUMN_GAP, marginx: 16, marginy: 16 });
  for (const { id } of entities) graph.setNode(id, { ...NODE });
  for (const { id } of groups) graph.setNode(id, { ...GROUP_NODE });
  for (const { from, to } of edges) graph.setEdge(from, to, {});
  dagre.layout(graph);

  const lines = edges.map((edge) => {
    const [from, to]: [Box, Box] = [graph.node(edge.from), graph.node(edge.to)];
    const half = (Math.sign(to.x - from.x) * NODE.width) / 2;
    // Every second inner point is in a column that the line crosses, where it must avoid the boxes.
    const passed = (graph.edge(edge.from, edge.to).points as Point[]).slice(1, -1).filter((_, index) => index % 2);
    const points = passed.flatMap(({ x, y }) => [x - half, x + half].map((x) => ({ x, y })));
    return { ...edge, path: curveThrough([{ x: from.x + half, y: from.y }, ...points, { x: to.x - half, y: to.y }]) };
  });
  const { width = 0, height = 0 } = graph.graph();
  return { width, height, boxes: new Map(graph.nodes().map((id) => [id, graph.node(id)])), lines };
}
