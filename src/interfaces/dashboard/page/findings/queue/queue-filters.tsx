import type { JSX } from "preact";
import { TACTICS } from "../../../../../base/mitre-tactics.ts";
import { SEVERITIES } from "../../../../../base/severity.ts";
import type { FindingsOverview } from "../../../../../contracts/finding-overview.ts";
import { useAgentSessions } from "../../data/agent-sessions.ts";
import { type Query, useQuery } from "../../data/url.ts";
import { TextFilter } from "../../ui/filters.tsx";
import { humanize } from "../../ui/format.ts";
import { sessionLabel } from "../../ui/session-link.tsx";
import { DISPOSITION_KEYS, STATUS_KEYS } from "../triage/keyboard-shortcuts.ts";
import { formatTimeRange } from "./charts.tsx";

/** The URL parameters that filter the queue. They have the same names in the API. */
export const FILTER_PARAMS = "severity status disposition rule tactic since until search session runner".split(" ");

const TIME_RANGES = { "1h": "Last hour", "24h": "Last 24 hours", "7d": "Last 7 days", "30d": "Last 30 days" };

function humanizedOptions(values: readonly string[]): Record<string, string> {
  return Object.fromEntries(values.map((value) => [value.toLowerCase(), humanize(value)]));
}

function verbatimOptions(values: readonly string[]): Record<string, string> {
  return Object.fromEntries(values.map((value) => [value, value]));
}

export function QueueFilters({
  rules,
  runners,
}: {
  rules: FindingsOverview["rules"];
  runners?: string[];
}): JSX.Element {
  const [query, changeQuery] = useQuery();
  const change = (changes: Query): void => changeQuery({ ...changes, cursor: undefined });
  const { since = "", until = "", show, session } = query;
  const sessions = useAgentSessions([session ?? null]);

  /** A value in the URL is always added as an option, so that an active filter is never hidden. */
  function renderSelect(
    name: string,
    label: string,
    options: Record<string, string>,
    otherChanges: Query = {},
  ): JSX.Element {
    const value = query[name] ?? "";
    return (
      <select
        aria-label={label}
        class={value && "active"}
        value={value}
        onChange={(event) => change({ ...otherChanges, [name]: event.currentTarget.value })}
      >
        <option value="">{value ? `Any ${label.toLowerCase()}` : label}</option>
        {Object.entries({ ...(value && { [value]: value }), ...options }).map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </select>
    );
  }

  const isCustomRange = Date.parse(since) < Date.parse(until);
  return (
    <div class="row queue-filters">
      <div class="button-group">
        <button type="button" aria-pressed={show !== "all"} onClick={() => change({ show: undefined })}>
          Needs attention
        </button>
        <button type="button" aria-pressed={show === "all"} onClick={() => change({ show: "all" })}>
          All
        </button>
      </div>
      {renderSelect("severity", "Severity", humanizedOptions(SEVERITIES))}
      {renderSelect("status", "Status", humanizedOptions(Object.keys(STATUS_KEYS)))}
      {renderSelect("disposition", "Disposition", humanizedOptions(Object.keys(DISPOSITION_KEYS)))}
      {renderSelect("rule", "Rule", verbatimOptions(rules.map(({ rule }) => rule).sort()))}
      {renderSelect("tactic", "Tactic", humanizedOptions(TACTICS))}
      {renderSelect(
        "since",
        "Time",
        { ...(isCustomRange && { [since]: formatTimeRange(since, until) }), ...TIME_RANGES },
        { until: undefined },
      )}
      {until && !isCustomRange && renderSelect("until", "End time", {})}
      {session && renderSelect("session", "Session", { [session]: sessionLabel(session, sessions.get(session)) })}
      {runners && renderSelect("runner", "Machine", verbatimOptions(runners))}
      <TextFilter name="search" label="Filter by text" />
      {FILTER_PARAMS.some((name) => query[name]) && (
        <button
          type="button"
          onClick={() => change(Object.fromEntries(FILTER_PARAMS.map((name) => [name, undefined])))}
        >
          Clear filters
        </button>
      )}
    </div>
  );
}
