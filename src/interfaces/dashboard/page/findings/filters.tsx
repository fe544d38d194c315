import type { JSX } from "preact";
import { TACTICS } from "../../../../base/mitre-tactics.ts";
import type { FindingsOverview } from "../../../../contracts/finding-overview.ts";
import { type Query, useQuery } from "../data/location.ts";
import { TextFilter } from "../ui/filters.tsx";
import { words } from "../ui/marks.tsx";
import { spanWords } from "./charts.tsx";
import { DISPOSITION_KEYS, SEVERITIES, STATUS_KEYS } from "./terms.ts";

/** The parameters of the URL that narrow the queue. They are the API's own. */
export const FILTERS = "severity status disposition rule tactic since until search session runner".split(" ");

const RANGES = { "1h": "Last hour", "24h": "Last 24 hours", "7d": "Last 7 days", "30d": "Last 30 days" };

function worded(values: readonly string[]): Record<string, string> {
  return Object.fromEntries(values.map((value) => [value.toLowerCase(), words(value)]));
}

function asTyped(values: readonly string[]): Record<string, string> {
  return Object.fromEntries(values.map((value) => [value, value]));
}

export function Filters({ rules, runners }: { rules: FindingsOverview["rules"]; runners?: string[] }): JSX.Element {
  const [query, changeQuery] = useQuery();
  const change = (changes: Query): void => changeQuery({ ...changes, cursor: undefined });
  const { since = "", until = "", show, session } = query;

  /** A value from the URL is always shown, so that no filter is in force unseen. */
  function pick(name: string, label: string, options: Record<string, string>, also: Query = {}): JSX.Element {
    const value = query[name] ?? "";
    return (
      <select
        aria-label={label}
        class={value && "chosen"}
        value={value}
        onChange={(event) => change({ ...also, [name]: event.currentTarget.value })}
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

  const isSpan = Date.parse(since) < Date.parse(until);
  return (
    <div class="row queue-filters">
      <div class="triage-group">
        <button type="button" aria-pressed={show !== "all"} onClick={() => change({ show: undefined })}>
          Needs attention
        </button>
        <button type="button" aria-pressed={show === "all"} onClick={() => change({ show: "all" })}>
          All
        </button>
      </div>
      {pick("severity", "Severity", worded(SEVERITIES))}
      {pick("status", "Status", worded(Object.keys(STATUS_KEYS)))}
      {pick("disposition", "Disposition", worded(Object.keys(DISPOSITION_KEYS)))}
      {pick("rule", "Rule", asTyped(rules.map(({ rule }) => rule).sort()))}
      {pick("tactic", "Tactic", worded(TACTICS))}
      {pick("since", "Time", { ...(isSpan && { [since]: spanWords(since, until) }), ...RANGES }, { until: undefined })}
      {until && !isSpan && pick("until", "End time", {})}
      {session && pick("session", "Session", {})}
      {runners && pick("runner", "Machine", asTyped(runners))}
      <TextFilter name="search" label="Filter by text" />
      {FILTERS.some((name) => query[name]) && (
        <button type="button" onClick={() => change(Object.fromEntries(FILTERS.map((name) => [name, undefined])))}>
          Clear
        </button>
      )}
    </div>
  );
}
