/** Charts of the findings over time and by tactic. Clicking a bar filters the queue. */

import type { JSX } from "preact";
import { SEVERITIES } from "../../../../../base/severity.ts";
import { counted } from "../../../../../base/text/counted.ts";
import { DAY_MS, formatTime } from "../../../../../base/time.ts";
import type { FindingsOverview } from "../../../../../contracts/finding-overview.ts";
import { useQuery } from "../../data/url.ts";
import { formatNumber, humanize, sumCounts } from "../../ui/format.ts";
import { severityTone } from "../../ui/tags.tsx";
import { formatUtc } from "../../ui/time.tsx";

type Bucket = FindingsOverview["buckets"][number];

/** The minimum height of a bar's segment, so that one finding is still visible next to thousands. */
const MIN_SEGMENT_PERCENT = 2;
const MAX_BAR_PERCENT = 90;

function formatDate(at: string, withTime: boolean): string {
  const isThisYear = new Date(at).getUTCFullYear() === new Date().getUTCFullYear();
  return new Date(at).toLocaleString("en-GB", {
    timeZone: "UTC",
    day: "numeric",
    month: "short",
    ...(!isThisYear && { year: "numeric" }),
    ...(withTime && { hour: "2-digit", minute: "2-digit" }),
  });
}

export function formatTimeRange(since: string, until: string): string {
  const length = Date.parse(until) - Date.parse(since);
  if (length < DAY_MS) return `${formatDate(since, true)}–${formatUtc(until).slice(11, 16)} UTC`;
  const lastDay = formatTime(Date.parse(until) - 1);
  return formatDate(since, false) + (length > DAY_MS ? ` – ${formatDate(lastDay, false)}` : "");
}

function Bar({ bucket, max }: { bucket: Bucket; max: number }): JSX.Element {
  let top = 100;
  return (
    <svg aria-hidden="true">
      {SEVERITIES.filter((level) => bucket.counts[level]).map((level) => {
        const height = Math.max(MIN_SEGMENT_PERCENT, ((bucket.counts[level] ?? 0) / max) * MAX_BAR_PERCENT);
        top -= height;
        return (
          <rect key={level} class={`tone-${severityTone(level)}`} y={`${top}%`} width="100%" height={`${height}%`} />
        );
      })}
    </svg>
  );
}

export function FindingsOverTimeChart({ buckets }: { buckets: Bucket[] }): JSX.Element {
  const [query, change] = useQuery();
  const max = Math.max(1, ...buckets.map(({ counts }) => sumCounts(counts)));
  const countAtSeverity = (level: string): number => buckets.reduce((sum, { counts }) => sum + (counts[level] ?? 0), 0);
  const ticks = [...new Set([buckets[0], buckets[buckets.length >> 1], buckets.at(-1)])].filter((tick) => !!tick);
  return (
    <section class="card queue-chart" aria-label="Findings over time">
      <div class="section-head">
        <h2>Findings over time</h2>
        <div class="row">
          {SEVERITIES.filter(countAtSeverity).map((level) => {
            const isChosen = query.severity === level.toLowerCase();
            const severity = isChosen ? undefined : level.toLowerCase();
            return (
              <button
                key={level}
                type="button"
                aria-pressed={isChosen}
                onClick={() => change({ severity, cursor: null })}
              >
                <span class={`severity tone-${severityTone(level)}`}>{formatNumber(countAtSeverity(level))}</span>{" "}
                {humanize(level)}
              </button>
            );
          })}
        </div>
      </div>
      <div class="queue-bars">
        {buckets.map((bucket) => {
          const { since, until } = bucket;
          if (sumCounts(bucket.counts) === 0) return <span key={since} />;
          const label = `${formatTimeRange(since, until)}: ${counted(sumCounts(bucket.counts), "finding")}`;
          return (
            <button
              key={since}
              type="button"
              title={label}
              aria-label={label}
              onClick={() => change({ since, until, cursor: null })}
            >
              <Bar bucket={bucket} max={max} />
            </button>
          );
        })}
      </div>
      <div class="queue-ticks muted">
        {ticks.map(({ since, until }) => (
          <span key={since}>{formatDate(since, Date.parse(until) - Date.parse(since) < DAY_MS)}</span>
        ))}
      </div>
    </section>
  );
}

export function TacticsChart({ tactics }: Pick<FindingsOverview, "tactics">): JSX.Element {
  const [query, change] = useQuery();
  const max = Math.max(...tactics.map(({ total }) => total));
  return (
    <section class="card queue-tactics" aria-label="ATT&CK tactics">
      <h2>ATT&CK tactics</h2>
      {tactics.length === 0 && <p class="muted">None of these findings is mapped to an ATT&CK technique.</p>}
      <div>
        {tactics.map(({ tactic, total }) => (
          <button
            key={tactic}
            type="button"
            aria-pressed={query.tactic === tactic}
            style={{ "--share": `${(total / max) * 100}%` }}
            onClick={() => change({ tactic: query.tactic === tactic ? undefined : tactic, cursor: null })}
          >
            <span>{humanize(tactic)}</span> <span class="muted">{formatNumber(total)}</span>
          </button>
        ))}
      </div>
    </section>
  );
}
