import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { RUNTIME_NAMES } from "../../../../contracts/runtime-names.ts";
import { useAgentSessions } from "../data/agent-sessions.ts";
import { type Query, useQuery } from "../data/url.ts";
import { SelectFilter, TextFilter } from "../ui/filters.tsx";
import { PERIODS, PeriodFilter } from "../ui/period.tsx";
import { sessionLabel } from "../ui/session-link.tsx";
import { sourceDisplayName } from "../ui/source-display-name.ts";
import { GUARD_LABELS, OUTCOME_LABELS } from "./call-tags.tsx";
import { FILTER_PARAMS, useFilters } from "./query.ts";

const GUARD_OPTIONS: Record<string, string> = { any: "Any that the guard acted on", ...GUARD_LABELS };
const QUICK_FILTERS = [
  { label: "Blocked by the guard", name: "guard", value: "blocked" },
  { label: "Touched ~/.aws", name: "path", value: "~/.aws" },
  { label: "Touched ~/.ssh", name: "path", value: "~/.ssh" },
];

/** Whether the search box, the period's buttons or a chip shows this filter. */
function isShownFolded([name, value]: [string, string]): boolean {
  if (name === "since") return value in PERIODS;
  return (
    name === "text" || name === "session" || QUICK_FILTERS.some((chip) => chip.name === name && chip.value === value)
  );
}

export function ActivityFilters({ textLabel = "Search all calls" }: { textLabel?: string }): JSX.Element {
  const [, changeQuery] = useQuery();
  const filters = useFilters();
  const { session = null } = filters;
  const sessions = useAgentSessions([session]);
  const change = (changes: Query): void => changeQuery({ ...changes, cursor: undefined });
  // A phone shows the dates and the fields only on request or while one is set, since they would fill its screen.
  const [isUnfolded, setUnfolded] = useState(false);
  const isFolded = !isUnfolded && Object.entries(filters).every(isShownFolded);
  return (
    <search class={isFolded ? "activity-filters folded" : "activity-filters"} aria-label="Activity">
      <div class="row activity-search">
        <TextFilter name="text" label={textLabel} />
        <PeriodFilter />
      </div>
      <div class="activity-fields" onInput={() => setUnfolded(true)}>
        <TextFilter name="host" label="Host" />
        <TextFilter name="path" label="Path" />
        <TextFilter name="tool" label="Tool" />
        <TextFilter name="project" label="Project" />
        <SelectFilter name="runtime" options={Object.keys(RUNTIME_NAMES)} formatOption={sourceDisplayName} />
        <SelectFilter name="outcome" options={Object.keys(OUTCOME_LABELS)} />
        <SelectFilter
          name="guard"
          label="Guard decision"
          anyLabel="Guard"
          options={Object.keys(GUARD_OPTIONS)}
          formatOption={(option) => GUARD_OPTIONS[option] ?? option}
        />
      </div>
      <div class="row">
        {QUICK_FILTERS.map(({ label, name, value }) => (
          <button
            key={label}
            type="button"
            class="chip"
            aria-pressed={filters[name] === value}
            onClick={() => change({ [name]: filters[name] === value ? undefined : value })}
          >
            {label}
          </button>
        ))}
        <button type="button" class="chip unfold" onClick={() => setUnfolded(true)}>
          More filters
        </button>
        {session && (
          <button type="button" class="chip" aria-pressed="true" onClick={() => change({ session: undefined })}>
            Session: {sessionLabel(session, sessions.get(session))}
          </button>
        )}
        {Object.keys(filters).length > 0 && (
          <button
            type="button"
            class="link-button"
            onClick={() => change(Object.fromEntries(FILTER_PARAMS.map((name) => [name, undefined])))}
          >
            Clear filters
          </button>
        )}
      </div>
    </search>
  );
}
