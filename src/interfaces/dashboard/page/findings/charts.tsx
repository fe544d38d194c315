/** The queue over time and by tactic. Each bar is a filter. */
import type { JSX } from "preact";
import { DAY_MS } from "../../../../base/time.ts";
import type { FindingsOverview } from "../../../../contracts/finding-overview.ts";
import { useQuery } from "../data/location.ts";
import { count, severityTone, words } from "../ui/marks.tsx";
import { SEVERITIES } from "./terms.ts";

type Bucket = FindingsOverview["buckets"][number];

/** In percent of the chart's height, so that one finding shows beside thousands. */
const LEAST_PART = 2;
const TALLEST = 90;

function moment(at: string, withTime: boolean): string {
  const isThisYear = new Date(at).getUTCFullYear() === new Date().getUTCFullYear();
  return new Date(at).toLocaleString("en-GB", {
    timeZone: "UTC",
    day: "numeric",
    month: "short",
    ...(!isThisYear && { year: "numeric" }),
    ...(withTime && { hour: "2-digit", minute: "2-digit" }),
  });
}

export function spanWords(since: string, until: string): string {
  const length = Date.parse(until) - Date.parse(since);
  if (length < DAY_MS) return `${moment(since, true)}–${new Date(until).toISOString().slice(11, 16)} UTC`;
  const lastDay = new Date(Date.parse(until) - 1).toISOString();
  return moment(since, false) + (length > DAY_MS ? ` – ${moment(lastDay, false)}` : "");
}

function totalOf({ counts }: Bucket): number {
  return Object.values(counts).reduce((sum, each) => sum + each, 0);
}

function Bar({ bucket, most }: { bucket: Bucket; most: number }): JSX.Element {
  let top = 100;
  return (
    <svg aria-hidden="true">
      {SEVERITIES.filter((level) => bucket.counts[level]).map((level) => {
        const height = Math.max(LEAST_PART, ((bucket.counts[level] ?? 0) / most) * TALLEST);
        top -= height;
        return (
          <rect key={level} class={`tone-${severityTone(level)}`} y={`${top}%`} width="100%" height={`${height}%`} />
        );
      })}
    </svg>
  );
}

export function Chart({ buckets }: { buckets: Bucket[] }): JSX.Element {
  const [query, change] = useQuery();
  const most = Math.max(1, ...buckets.map(totalOf));
  const sumOf = (level: string): number => buckets.reduce((sum, { counts }) => sum + (counts[level] ?? 0), 0);
  const ticks = [...new Set([buckets[0], buckets[buckets.length >> 1], buckets.at(-1)])].filter((tick) => !!tick);
  return (
    <section class="card queue-chart" aria-label="Findings over time">
      <div class="section-head">
        <h2>Over time</h2>
        <div class="row">
          {SEVERITIES.filter(sumOf).map((level) => {
            const isChosen = query.severity === level.toLowerCase();
            const severity = isChosen ? undefined : level.toLowerCase();
            return (
              <button
                key={level}
                type="button"
                aria-pressed={isChosen}
                onClick={() => change({ severity, cursor: null })}
              >
                <span class={`severity tone-${severityTone(level)}`}>{sumOf(level).toLocaleString("en")}</span>{" "}
                {words(level)}
              </button>
            );
          })}
        </div>
      </div>
      <div class="queue-bars">
        {buckets.map((bucket) => {
          const { since, until } = bucket;
          if (totalOf(bucket) === 0) return <span key={since} />;
          const label = `${spanWords(since, until)}: ${count(totalOf(bucket), "finding")}`;
          return (
            <button
              key={since}
              type="button"
              title={label}
              aria-label={label}
              onClick={() => change({ since, until, cursor: null })}
            >
              <Bar bucket={bucket} most={most} />
            </button>
          );
        })}
      </div>
      <div class="queue-ticks muted">
        {ticks.map(({ since, until }) => (
          <span key={since}>{moment(since, Date.parse(until) - Date.parse(since) < DAY_MS)}</span>
        ))}
      </div>
    </section>
  );
}

export function Tactics({ tactics }: Pick<FindingsOverview, "tactics">): JSX.Element {
  const [query, change] = useQuery();
  const most = Math.max(...tactics.map(({ total }) => total));
  return (
    <section class="card queue-tactics" aria-label="ATT&CK tactics">
      <h2>ATT&CK tactics</h2>
      {tactics.length === 0 && <p class="muted">None of these findings names a technique.</p>}
      <div>
        {tactics.map(({ tactic, total }) => (
          <button
            key={tactic}
            type="button"
            aria-pressed={query.tactic === tactic}
            style={{ "--share": `${(total / most) * 100}%` }}
            onClick={() => change({ tactic: query.tactic === tactic ? undefined : tactic, cursor: null })}
          >
            <span>{words(tactic)}</span> <span class="muted">{total.toLocaleString("en")}</span>
          </button>
        ))}
      </div>
    </section>
  );
}
