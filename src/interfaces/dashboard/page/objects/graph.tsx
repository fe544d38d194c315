/** The lines are SVG. The nodes lie over them as real links and buttons, which a keyboard and a screen reader know. */
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { visible } from "../../../../base/text/visible.ts";
import type { Entity, Lineage, Neighbors } from "../../../../contracts/mod.ts";
import { pageOf } from "../data/location.ts";
import { read } from "../data/request.ts";
import { Link } from "../ui/link.tsx";
import { count, Severity } from "../ui/marks.tsx";
import { toast } from "../ui/toasts.tsx";
import { entityPath, severityOf, typeName } from "./entity.ts";
import { type Box, layOut } from "./graph-layout.ts";
import { graphOf, type Opened } from "./graph-model.ts";

const LABEL_LENGTH = 18;
/** As in the style sheet. */
const FRAME_HEIGHT = 520;

function placed(box: Box | undefined): Record<string, string> {
  const { x = 0, y = 0, width = 0, height = 0 } = box ?? {};
  return { left: `${x - width / 2}px`, top: `${y - height / 2}px`, width: `${width}px`, height: `${height}px` };
}

/** Paths and versions differ at their ends, so it is their starts that give way. */
function labelOf({ type, name }: Entity): string {
  if (type === "package_version" && name.length > LABEL_LENGTH)
    return `…${visible(name.replace(/^.*(?=\/)/, "").slice(1 - LABEL_LENGTH))}`;
  return visible(type === "manifest" || type === "repository" ? name.split("/").slice(-2).join("/") : name);
}

export function LineageGraph({ root, lineage }: { root: Entity; lineage: Lineage }): JSX.Element {
  const [opened, setOpened] = useState<Opened>({ expansions: [], folds: [] });
  const [anchor, setAnchor] = useState(root.id);
  const [lit, setLit] = useState<string>();
  const [isWhole, setWhole] = useState(false);
  const frame = useRef<HTMLDivElement>(null);
  const graph = useMemo(() => graphOf(root, lineage, opened), [root, lineage, opened]);
  const { width, height, boxes, lines } = useMemo(() => layOut(graph), [graph]);
  const isExpanded = (id: string): boolean => opened.expansions.some((expansion) => expansion.root === id);

  // Opening moves every node, so the frame follows the one that was used. A refresh must not move it.
  useLayoutEffect(() => {
    const [view, box] = [frame.current, boxes.get(anchor)];
    if (!view || !box) return;
    view.scrollLeft = box.x - view.clientWidth / 2;
    view.scrollTop = box.y - view.clientHeight / 2;
  }, [opened]);

  async function toggle(id: string): Promise<void> {
    try {
      const added = isExpanded(id) ? [] : [await read<Neighbors>(entityPath(id, "/neighbors"))];
      const isNothingNew = added[0]?.nodes.every((node) => boxes.has(node.id));
      if (isNothingNew) toast("All that is joined to it is drawn already", "quiet");
      setAnchor(id);
      setOpened((last) => ({ ...last, expansions: [...last.expansions.filter(({ root }) => root !== id), ...added] }));
    } catch (error) {
      toast((error as Error).message, "critical");
    }
  }

  function unfold(id: string): void {
    // The button may go with its fold, and the keyboard's place must not.
    frame.current?.focus({ preventScroll: true });
    setAnchor(id);
    setOpened({ ...opened, folds: [...opened.folds, id] });
  }

  const isCut = lineage.truncated || opened.expansions.some(({ truncated }) => truncated);
  const hidden = graph.folds.reduce((total, fold) => total + fold.hidden, 0);
  const inReadingOrder = graph.entities.toSorted((a, b) => {
    const [first, second] = [boxes.get(a.id), boxes.get(b.id)];
    return first && second ? first.x - second.x || first.y - second.y : 0;
  });
  return (
    <>
      <div class="graph" ref={frame} tabIndex={-1} data-whole={isWhole}>
        <div class="graph-sheet" style={{ width: `${width}px`, height: `${height}px` }}>
          <svg width={width} height={height} aria-hidden="true">
            <marker id="graph-tip" viewBox="0 0 6 6" refX="6" refY="3" markerWidth="6" markerHeight="6" orient="auto">
              <path d="M0 0L6 3L0 6z" />
            </marker>
            {lines.map(({ from, to, path, phrase, isWeak }) => (
              <path
                key={`${from} ${to}`}
                class="graph-line"
                d={path}
                data-weak={isWeak}
                data-lit={lit === from || lit === to}
              >
                <title>{phrase}</title>
              </path>
            ))}
          </svg>
          {inReadingOrder.map((entity) => {
            const { id, type, name } = entity;
            const severity = severityOf(entity);
            const [light, dim] = [() => setLit(id), () => setLit(undefined)];
            return (
              <div key={id} class="graph-node" style={placed(boxes.get(id))}>
                <Link
                  to={pageOf.object(id)}
                  title={visible(name)}
                  aria-current={id === root.id ? "page" : undefined}
                  {...{ onMouseEnter: light, onFocus: light, onMouseLeave: dim, onBlur: dim }}
                >
                  <small>
                    {typeName(type)} {severity && <Severity of={severity} />}
                  </small>
                  <span>{labelOf(entity)}</span>
                </Link>
                <button
                  type="button"
                  aria-label={`Neighbours of ${visible(name)}`}
                  aria-expanded={isExpanded(id)}
                  onClick={() => toggle(id)}
                >
                  {isExpanded(id) ? "−" : "+"}
                </button>
              </div>
            );
          })}
          {graph.folds.map(({ id, type, hidden }) => (
            <button key={id} type="button" class="graph-fold" style={placed(boxes.get(id))} onClick={() => unfold(id)}>
              + {hidden} more · {typeName(type)}
            </button>
          ))}
        </div>
      </div>
      <div class="row graph-note">
        <p class="muted" role="status">
          {count(graph.entities.length, "record")} drawn{hidden > 0 && `, ${hidden} folded`}.
          {graph.entities.length === 1 && " Nothing is known upstream or downstream; + shows any other neighbours."}
          {lines.some(({ isWeak }) => isWeak) && " A dashed line has ended or is uncertain."}
          {isCut && (
            <strong> Truncated: there is more than one answer can hold, so the counts are lower bounds.</strong>
          )}
        </p>
        {height > FRAME_HEIGHT && (
          <button type="button" class="more" onClick={() => setWhole(!isWhole)}>
            {isWhole ? "Make it shorter" : "Show its full height"}
          </button>
        )}
      </div>
    </>
  );
}
