import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { visible } from "../../../../base/text/visible.ts";
import { pageOf } from "../data/location.ts";
import { useIsEdge } from "../data/session.ts";
import { Link } from "../ui/link.tsx";
import { Severity, State, Tag, Time } from "../ui/marks.tsx";
import { useCursor } from "./cursor.ts";
import { useKeys } from "./keys.ts";
import type { Listed } from "./terms.ts";
import { useTriage } from "./triage.ts";
import { KeyHints, Pending, TriageButtons } from "./triage-controls.tsx";

const RULES_SHOWN = 2;

interface RowsProps {
  /** Names the list, with its filters and its page. */
  list: string;
  items: Listed[];
  silent: string[];
  empty: JSX.Element;
}

function detailOf({ rules, runtime, session_key }: Listed): string {
  const more = rules.length > RULES_SHOWN ? ` +${rules.length - RULES_SHOWN}` : "";
  return visible([rules.slice(0, RULES_SHOWN).join(", ") + more, runtime, session_key].filter(Boolean).join(" · "));
}

export function Rows({ list, items, silent, empty }: RowsProps): JSX.Element {
  const isEdge = useIsEdge();
  const ids = items.map(({ id }) => id);
  const { body, at, mark, move } = useCursor(list, ids);
  const [picked, pick] = useState<string[]>([]);
  // Only what is in view counts, so that nothing is triaged unseen.
  const selected = items.filter(({ id }) => picked.includes(id));
  const current = items[at];
  const { apply, keys } = useTriage(selected.length > 0 || !current ? selected : [current], () =>
    pick((now) => now.filter((id) => !picked.includes(id))),
  );
  const toggle = (id: string): void => pick((now) => (now.includes(id) ? now.filter((is) => is !== id) : [...now, id]));
  useKeys({
    ...keys,
    j: () => move(1),
    k: () => move(-1),
    x: () => current && toggle(current.id),
    ...(selected.length > 0 && { Escape: () => pick([]) }),
  });
  if (items.length === 0) return empty;
  const isAll = selected.length === items.length;
  return (
    <div class="section">
      <div class="table queue-rows">
        <table aria-label="Findings">
          <thead>
            <tr>
              <th scope="col">
                <input
                  type="checkbox"
                  aria-label="Select all on this page"
                  checked={isAll}
                  indeterminate={selected.length > 0 && !isAll}
                  onChange={() => pick(isAll ? [] : ids)}
                />
              </th>
              <th scope="col">Severity</th>
              <th scope="col" class="main">
                Finding
              </th>
              {isEdge && <th scope="col">Machine</th>}
              <th scope="col">State</th>
              <th scope="col" class="number">
                Last seen
              </th>
            </tr>
          </thead>
          <tbody ref={body}>
            {items.map((finding, index) => {
              const { id, title, status, disposition, runner } = finding;
              const isPicked = picked.includes(id);
              return (
                <tr
                  key={id}
                  class={isPicked ? "picked" : undefined}
                  aria-current={index === at || undefined}
                  onFocusIn={() => mark(index)}
                >
                  <td>
                    <input type="checkbox" aria-label={`Select ${id}`} checked={isPicked} onChange={() => toggle(id)} />
                  </td>
                  <td>
                    <Severity of={finding.severity} />
                  </td>
                  <td class="main">
                    <Link to={pageOf.finding(id)}>{visible(title)}</Link>{" "}
                    {finding.attempt && <Tag>Attempt {finding.attempt}</Tag>}
                    <div class="muted">{detailOf(finding)}</div>
                  </td>
                  {isEdge && (
                    <td>
                      {runner ?? "None"} {runner && silent.includes(runner) && <Tag tone="critical">Silent</Tag>}
                    </td>
                  )}
                  <td>
                    <State of={status} /> {disposition !== "unreviewed" && <State of={disposition} />}{" "}
                    <Pending of={finding} />
                  </td>
                  <td class="number muted">
                    <Time at={finding.last_seen} />
                  </td>
                </tr>
              );
            })}
          </tbody>
        </table>
      </div>
      {selected.length > 0 && (
        <section class="row queue-bulk" aria-label="Triage the selection">
          <strong role="status">{selected.length} selected</strong>
          <TriageButtons apply={apply} />
          <button type="button" onClick={() => pick([])}>
            Deselect
          </button>
        </section>
      )}
      <KeyHints hints={{ "j k": "move", Enter: "open", x: "select" }} />
    </div>
  );
}
