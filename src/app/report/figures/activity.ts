/** The period's sessions and calls: by runtime, by project and over time. */
import { compareText, DAY_MS, formatTime, HOUR_MS } from "../../../base/mod.ts";
import { MAX_REPORT_ITEMS, type PeriodReport, type Reach } from "../../../contracts/mod.ts";
import { forEachCall, type Snapshot } from "../../../findings/activity/mod.ts";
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

interface SessionRow {
  id: number;
  runtime: string;
  project: string | null;
  first_seen: number;
  last_seen: number;
}

const SESSIONS = "SELECT id, runtime, project, first_seen, last_seen FROM sessions WHERE last_seen >= ?";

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
  snapshot: Snapshot,
  { since, until = Infinity }: Period,
  { reach, now }: { reach: Reach; now: number },
): { activity: PeriodReport["activity"]; byRuntime: Map<string, Totals> } {
  const { start, size, length } = chooseAxis(since, Math.max(since + 1, Math.min(until, now)), reach);
  const buckets = Array.from({ length }, () => new Map<string, number>());
  const [byRuntime, byProject] = [new Map<string, Totals>(), new Map<string | null, Totals>()];
  const empty = (): Totals => ({ sessions: 0, tool_calls: 0 });
  const all = empty();
  const callsBySession = new Map<number, number>();
  forEachCall(snapshot, { since, until }, (time, runtime, session) => {
    const bucket = buckets[Math.min(Math.floor((time - start) / size), length - 1)];
    bucket?.set(runtime, (bucket.get(runtime) ?? 0) + 1);
    byRuntime.getOrInsertComputed(runtime, empty).tool_calls++;
    callsBySession.set(session, (callsBySession.get(session) ?? 0) + 1);
    all.tool_calls++;
  });

  // A session counts if it began, ended or made a call in the period.
  for (const row of snapshot.store.sqlite.query<SessionRow, [number]>(SESSIONS).iterate(since)) {
    const calls = callsBySession.get(row.id) ?? 0;
    if (calls === 0 && ![row.first_seen, row.last_seen].some((time) => time >= since && time < until)) continue;
    const project = byProject.getOrInsertComputed(row.project, empty);
    project.tool_calls += calls;
    for (const totals of [all, project, byRuntime.getOrInsertComputed(row.runtime, empty)]) totals.sessions++;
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
