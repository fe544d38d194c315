/** The lineage graph. Edges are SVG; nodes are real links and buttons on top, for keyboards and screen readers. */

import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { counted } from "../../../../../base/text/counted.ts";
import { visible } from "../../../../../base/text/visible.ts";
import type { Entity, Lineage, Neighbors } from "../../../../../contracts/mod.ts";
import { apiGet, entityPath } from "../../data/api.ts";
import { pageUrl } from "../../data/page-urls.ts";
import { Link } from "../../ui/link.tsx";
import { toast, toastError } from "../../ui/toasts.tsx";
import { entityTypeName, typeName } from "../entity.ts";
import { EntitySeverity } from "../entity-severity.tsx";
import { buildGraph, type ExpandedState } from "./build-graph.ts";
import { type Box, layOutGraph } from "./graph-layout.ts";

const MAX_LABEL_LENGTH = 18;
/** Must match the `max-height` of `.graph` in lineage.css. */
const MAX_FRAME_HEIGHT = 520;

function boxStyle(box: Box | undefined): Record<string, string> {
  const { x = 0, y = 0, width = 0, height = 0 } = box ?? {};
  return { left: `${x - width / 2}px`, top: `${y - height / 2}px`, width: `${width}px`, height: `${height}px` };
}

/** Long paths and versions are shortened from the start, because it is their ends that differ. */
function nodeLabel({ type, name }: Entity): string {
  if (type === "package_version" && name.length > MAX_LABEL_LENGTH)
    return `…${visible(name.replace(/^.*(?=\/)/, "").slice(1 - MAX_LABEL_LENGTH))}`;
  return visible(type === "manifest" || type === "repository" ? name.split("/").slice(-2).join("/") : name);
}

export function LineageGraph({ root, lineage }: { root: Entity; lineage: Lineage }): JSX.Element {
  const [expanded, setExpanded] = useState<ExpandedState>({ expansions: [], groups: [] });
  const [anchor, setAnchor] = useState(root.id);
  const [highlighted, setHighlighted] = useState<string>();
  const [isFullHeight, setFullHeight] = useState(false);
  const frame = useRef<HTMLDivElement>(null);
  const graph = useMemo(() => buildGraph(root, lineage, expanded), [root, lineage, expanded]);
  const { width, height, boxes, lines } = useMemo(() => layOutGraph(graph), [graph]);
  const isExpanded = (id: string): boolean => expanded.expansions.some((expansion) => expansion.root === id);

  // Expanding moves every node, so scroll to the one that was clicked. A data refresh must not scroll.
  useLayoutEffect(() => {
    const [view, box] = [frame.current, boxes.get(anchor)];
    if (!view || !box) return;
    view.scrollLeft = box.x - view.clientWidth / 2;
    view.scrollTop = box.y - view.clientHeight / 2;
  }, [expanded]);

  async function toggleNeighbors(id: string): Promise<void> {
    try {
      const added = isExpanded(id) ? [] : [await apiGet<Neighbors>(entityPath(id, "/neighbors"))];
      const isNothingNew = added[0]?.nodes.every((node) => boxes.has(node.id));
      if (isNothingNew) toast("All of its related objects are already shown", "neutral");
      setAnchor(id);
      setExpanded((last) => ({
        ...last,
        expansions: [...last.expansions.filter(({ root }) => root !== id), ...added],
      }));
    } catch (error) {
      toastError(error);
    }
  }

  function revealGroup(id: string): void {
    // The button may disappear with its group, so move the keyboard focus to the frame first.
    frame.current?.focus({ preventScroll: true });
    setAnchor(id);
    setExpanded({ ...expanded, groups: [...expanded.groups, id] });
  }

  const isTruncated = lineage.truncated || expanded.expansions.some(({ truncated }) => truncated);
  const hidden = graph.groups.reduce((total, group) => total + group.hidden, 0);
  const inReadingOrder = graph.entities.toSorted((a, b) => {
    const [first, second] = [boxes.get(a.id), boxes.get(b.id)];
    return first && second ? first.x - second.x || first.y - second.y : 0;
  });
  return (
    <>
      <div class="graph" ref={frame} tabIndex={-1} data-full-height={isFullHeight}>
        <div class="graph-canvas" style={{ width: `${width}px`, height: `${height}px` }}>
          <svg width={width} height={height} aria-hidden="true">
            <marker
              id="graph-arrowhead"
              viewBox="0 0 6 6"
              refX="6"
              refY="3"
              markerWidth="6"
              markerHeight="6"
              orient="auto"
            >
              <path d="M0 0L6 3L0 6z" />
            </marker>
            {lines.map(({ from, to, path, phrase, isDashed }) => (
              <path
                key={`${from} ${to}`}
                class="graph-edge"
                d={path}
                data-dashed={isDashed}
                data-highlighted={highlighted === from || highlighted === to}
              >
                <title>{phrase}</title>
              </path>
            ))}
          </svg>
          {inReadingOrder.map((entity) => {
            const { id, name } = entity;

            const [highlight, unhighlight] = [() => setHighlighted(id), () => setHighlighted(undefined)];
            return (
              <div key={id} class="graph-node" style={boxStyle(boxes.get(id))}>
                <Link
                  to={pageUrl.object(id)}
                  title={visible(name)}
                  aria-current={id === root.id ? "page" : undefined}
                  {...{ onMouseEnter: highlight, onFocus: highlight, onMouseLeave: unhighlight, onBlur: unhighlight }}
                >
                  <small>
                    {entityTypeName(entity)} <EntitySeverity entity={entity} />
                  </small>
                  <span>{nodeLabel(entity)}</span>
                </Link>
                <button
                  type="button"
                  aria-label={`Objects related to ${visible(name)}`}
                  aria-expanded={isExpanded(id)}
                  onClick={() => toggleNeighbors(id)}
                >
                  {isExpanded(id) ? "−" : "+"}
                </button>
              </div>
            );
          })}
          {graph.groups.map(({ id, type, hidden }) => (
            <button
              key={id}
              type="button"
              class="graph-group"
              style={boxStyle(boxes.get(id))}
              onClick={() => revealGroup(id)}
            >
              + {hidden} more · {typeName(type)}
            </button>
          ))}
        </div>
      </div>
      <div class="row graph-caption">
        <p class="muted" role="status">
          {counted(graph.entities.length, "object")} shown{hidden > 0 && `, ${hidden} collapsed`}.
          {graph.entities.length === 1 &&
            " It has no known upstream or downstream objects. Press + to see any other related objects."}
          {lines.some(({ isDashed }) => isDashed) && " A dashed line is a relationship that has ended or is uncertain."}
          {isTruncated && (
            <strong> Truncated: the graph is too large to load in full, so the real counts may be higher.</strong>
          )}
        </p>
        {height > MAX_FRAME_HEIGHT && (
          <button type="button" class="link-button" onClick={() => setFullHeight(!isFullHeight)}>
            {isFullHeight ? "Reduce height" : "Show full height"}
          </button>
        )}
      </div>
    </>
  );
}
