/** The period's sessions and calls: by runtime, by project and over time. */
import type { Store } from "../../../../db/mod.ts";
import { compareText, DAY_MS, formatTime, HOUR_MS } from "../../../base/mod.ts";
import { MAX_REPORT_ITEMS, type PeriodReport, type Reach } from "../../../contracts/mod.ts";
import type { Period } from "../period.ts";

const MAX_BUCKETS = 50;
const BUCKET_SIZES = [HOUR_MS, DAY_MS, 7 * DAY_MS, 30 * DAY_MS];

export interface Totals {
  sessions: number;
  tool_calls: number;
}

interface Axis {
  start: number;
  size: number;
  length: number;
}

interface Row {
  session: number | null;
  runtime: string;
  project: string | null;
  bucket: number;
  calls: number;
}

/** One row for each session and bucket in which it did anything. Only the threads of the period's sessions are read. */
const ROWS = `
  SELECT session_id AS session, threads.runtime, project, max(0, min((time - $start) / $size, $last)) AS bucket,
    sum(counted) AS calls
  FROM threads LEFT JOIN sessions ON sessions.id = session_id CROSS JOIN events ON thread_id = threads.id
  WHERE (session_id IS NULL OR (last_seen >= $since AND first_seen < $until)) AND time >= $since AND time < $until
  GROUP BY session_id, threads.runtime, bucket`;

/** Buckets start on the hour, or at midnight in UTC. A long period starts with the first call that is stored. */
function chooseAxis(since: number, end: number, { from }: Reach): Axis {
  const isLong = end - since > MAX_BUCKETS * DAY_MS;
  const first = isLong && from !== null ? Math.min(Math.max(since, Date.parse(from)), end - 1) : since;
  const needed = (end - first) / (MAX_BUCKETS - 1);
  const size = BUCKET_SIZES.find((candidate) => candidate >= needed) ?? Math.ceil(needed / DAY_MS) * DAY_MS;
  const start = first - (first % Math.min(size, DAY_MS));
  return { start, size, length: Math.ceil((end - start) / size) };
}

export function gatherActivity(
  { sqlite }: Store,
  { since, until }: Period,
  { reach, now }: { reach: Reach; now: number },
): { activity: PeriodReport["activity"]; byRuntime: Map<string, Totals> } {
  const { start, size, length } = chooseAxis(since, Math.max(since + 1, Math.min(until ?? now, now)), reach);
  const buckets = Array.from({ length }, () => new Map<string, number>());
  const [byRuntime, byProject] = [new Map<string, Totals>(), new Map<string | null, Totals>()];
  const all = { sessions: 0, tool_calls: 0 };
  const empty = (): Totals => ({ sessions: 0, tool_calls: 0 });
  const bounds = { start, size, last: length - 1, since, until: until ?? Number.MAX_SAFE_INTEGER };

  let previous: number | null = null;
  for (const { session, runtime, project, bucket, calls } of sqlite.query<Row, typeof bounds>(ROWS).iterate(bounds)) {
    const isAnother = session !== null && session !== previous;
    previous = session;
    if (!isAnother && calls === 0) continue;
    const own = [byRuntime.getOrInsertComputed(runtime, empty), byProject.getOrInsertComputed(project, empty)];
    for (const totals of [all, ...own]) {
      totals.sessions += Number(isAnother);
      totals.tool_calls += calls;
    }
    if (calls > 0) buckets[bucket]?.set(runtime, (buckets[bucket].get(runtime) ?? 0) + calls);
  }

  const projects = Array.from(byProject, ([name, totals]) => ({ name, ...totals })).sort(
    (a, b) => b.tool_calls - a.tool_calls || compareText(a.name ?? "", b.name ?? ""),
  );
  const activity = {
    ...all,
    bucket_hours: size / HOUR_MS,
    buckets: buckets.map((calls, index) => ({
      since: formatTime(Math.max(since, start + index * size)),
      tool_calls: Object.fromEntries(calls),
    })),
    project_count: projects.length,
    projects: projects.slice(0, MAX_REPORT_ITEMS),
  };
  return { activity, byRuntime };
}
