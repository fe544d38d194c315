import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { visible } from "../../../../../base/text/visible.ts";
import { sessionTitle } from "../../../../../findings/session-title.ts";
import { type AgentSession, useAgentSessions } from "../../data/agent-sessions.ts";
import { pageUrl } from "../../data/page-urls.ts";
import { useIsEdge } from "../../data/session.ts";
import { Link } from "../../ui/link.tsx";
import { SeverityLabel, StateTag, Tag } from "../../ui/tags.tsx";
import { Time } from "../../ui/time.tsx";
import type { ListedFinding } from "../listed-finding.ts";
import { useShortcuts } from "../triage/keyboard-shortcuts.ts";
import { ShortcutHints } from "../triage/shortcut-hints.tsx";
import { PendingTriageTag, TriageButtons } from "../triage/triage-buttons.tsx";
import { useTriage } from "../triage/use-triage.ts";
import { useCurrentRow } from "./use-current-row.ts";

const MAX_RULES = 2;

interface FindingsTableProps {
  /** Identifies the list, including its filters and page. */
  listKey: string;
  items: ListedFinding[];
  silent: string[];
  empty: JSX.Element;
}

function formatSubtitle({ rules, runtime, session_key }: ListedFinding, session: AgentSession | undefined): string {
  const more = rules.length > MAX_RULES ? ` +${rules.length - MAX_RULES}` : "";
  const title = session_key ?? (session && sessionTitle(session));
  return visible([rules.slice(0, MAX_RULES).join(", ") + more, runtime, title].filter(Boolean).join(" · "));
}

export function FindingsTable({ listKey, items, silent, empty }: FindingsTableProps): JSX.Element {
  const isEdge = useIsEdge();
  const sessions = useAgentSessions(items.map(({ session, session_key }) => (session_key ? null : session)));
  const ids = items.map(({ id }) => id);
  const { body, currentIndex, setCurrent, move } = useCurrentRow(listKey, ids);
  const [selectedIds, setSelectedIds] = useState<string[]>([]);
  // Only selected findings that are still listed count, so that nothing is triaged without being seen.
  const selected = items.filter(({ id }) => selectedIds.includes(id));
  const current = items[currentIndex];
  const { apply, shortcuts } = useTriage(selected.length > 0 || !current ? selected : [current], () =>
    setSelectedIds((previous) => previous.filter((id) => !selectedIds.includes(id))),
  );
  const toggle = (id: string): void =>
    setSelectedIds((previous) =>
      previous.includes(id) ? previous.filter((other) => other !== id) : [...previous, id],
    );
  useShortcuts({
    ...shortcuts,
    j: () => move(1),
    k: () => move(-1),
    x: () => current && toggle(current.id),
    ...(selected.length > 0 && { Escape: () => setSelectedIds([]) }),
  });
  if (items.length === 0) return empty;
  const isAllSelected = selected.length === items.length;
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
                  checked={isAllSelected}
                  indeterminate={selected.length > 0 && !isAllSelected}
                  onChange={() => setSelectedIds(isAllSelected ? [] : ids)}
                />
              </th>
              <th scope="col">Severity</th>
              <th scope="col" class="main">
                Finding
              </th>
              {isEdge && <th scope="col">Machine</th>}
              <th scope="col">Status</th>
              <th scope="col" class="number">
                Last seen
              </th>
            </tr>
          </thead>
          <tbody ref={body}>
            {items.map((finding, index) => {
              const { id, title, status, disposition, runner } = finding;
              const isSelected = selectedIds.includes(id);
              return (
                <tr
                  key={id}
                  class={isSelected ? "selected" : undefined}
                  aria-current={index === currentIndex || undefined}
                  onFocusIn={() => setCurrent(index)}
                >
                  <td>
                    <input
                      type="checkbox"
                      aria-label={`Select ${id}`}
                      checked={isSelected}
                      onChange={() => toggle(id)}
                    />
                  </td>
                  <td>
                    <SeverityLabel severity={finding.severity} />
                  </td>
                  <td class="main">
                    <Link to={pageUrl.finding(id)}>{visible(title)}</Link>{" "}
                    {finding.blocked ? (
                      <Tag tone="good">Blocked by the guard</Tag>
                    ) : (
                      finding.attempt && <Tag>Attempt {finding.attempt}</Tag>
                    )}
                    <div class="muted">{formatSubtitle(finding, sessions.get(finding.session ?? ""))}</div>
                  </td>
                  {isEdge && (
                    <td>
                      {runner ?? "None"} {runner && silent.includes(runner) && <StateTag state="silent" />}
                    </td>
                  )}
                  <td>
                    <StateTag state={status} /> {disposition !== "unreviewed" && <StateTag state={disposition} />}{" "}
                    <PendingTriageTag finding={finding} />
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
        <section class="row queue-bulk-actions" aria-label="Triage the selected findings">
          <strong role="status">{selected.length} selected</strong>
          <TriageButtons apply={apply} />
          <button type="button" onClick={() => setSelectedIds([])}>
            Deselect
          </button>
        </section>
      )}
      <ShortcutHints hints={{ "j k": "move", Enter: "open", x: "select" }} />
    </div>
  );
}
