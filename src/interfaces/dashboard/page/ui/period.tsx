/** Choosing a period, which is stored in the URL parameters `since` and `until`. */
import type { JSX } from "preact";
import { DAY_MS } from "../../../../base/time.ts";
import { useQuery } from "../data/url.ts";

/** Without a maximum, a browser lets the year run to six digits. */
const MAX_DATE = "9999-01-01";
export const PERIODS = { "24h": "24 hours", "7d": "7 days", "30d": "30 days", "90d": "90 days" };

/** The date in UTC, some days on. Empty if the value is no date, such as an age. */
function toDate(value: string, days = 0): string {
  const time = /^\d{4}-/.test(value) ? Date.parse(value) : Number.NaN;
  return Number.isNaN(time) ? "" : new Date(time + days * DAY_MS).toISOString().slice(0, 10);
}

/** `defaultSince` applies while the URL has no `since`. Without it there is a button for all time. */
export function PeriodFilter({ defaultSince }: { defaultSince?: string }): JSX.Element {
  const [{ since = defaultSince ?? "", until = "" }, change] = useQuery();
  const presets = Object.entries({ ...PERIODS, ...(!defaultSince && { "": "All time" }) });
  const set = (changes: Record<string, string>): void => change({ ...changes, cursor: undefined });
  const type = (changes: Record<string, string>): void => change({ ...changes, cursor: undefined }, { replace: true });
  // The period ends before `until`, and a person means the last day to be included.
  const lastDay = toDate(until, until.includes("T") ? 0 : -1);
  return (
    <div class="row period">
      <fieldset class="button-group" aria-label="Period">
        {presets.map(([age, label]) => (
          <button
            key={age}
            type="button"
            aria-pressed={since === age && !until}
            onClick={() => set({ since: age, until: "" })}
          >
            {label}
          </button>
        ))}
      </fieldset>
      <label class="muted">
        From
        <input
          type="date"
          max={MAX_DATE}
          value={toDate(since)}
          onChange={(event) => type({ since: event.currentTarget.value })}
        />
      </label>
      <label class="muted">
        To
        <input
          type="date"
          max={MAX_DATE}
          value={lastDay}
          onChange={(event) => type({ until: toDate(event.currentTarget.value, 1) })}
        />
      </label>
    </div>
  );
}
