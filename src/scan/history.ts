/** The history of recent scans. */
import { desc, notInArray } from "drizzle-orm";
import { type Store, tables } from "../../db/mod.ts";
import { formatTime } from "../base/mod.ts";
import { cleanText } from "../base/redact/mod.ts";
import type { Run } from "../contracts/mod.ts";
import type { LiveRun } from "./result.ts";

const { scans } = tables;

const SCANS_KEPT = 500;
const MESSAGE_LENGTH = 1000;

type ScanOutcome = Omit<Run["collectors"][number], "name">;

/** Describes a scan the way the runner describes any collector. A scan that found no telemetry has failed. */
export function toCollectorResult(run: Omit<LiveRun, "warnings">): ScanOutcome {
  const { sessions, tool_calls, new_events, new_findings, skipped_total: skipped, errors } = run;
  const sources = Object.values(run.sources).reduce((sum, count) => sum + count, 0);
  const counts = { sources, sessions, tool_calls, new_events, new_findings, skipped };
  if (errors.length > 0) {
    const message = errors.map(({ locator, reason }) => `Cannot read ${locator}: ${reason}`).join("; ");
    return { state: run.report ? "degraded" : "failed", reason: "unreadable", counts, message };
  }
  if (run.report) return { state: "succeeded", counts };
  const message = `Found no agent telemetry, so nothing was checked. Looked in ${run.looked.join(", ")}`;
  return { state: "failed", reason: "no_telemetry", counts, message };
}

export function saveScan(store: Store, scan: { run: number; startedAt: number }, outcome: ScanOutcome): void {
  const { db } = store;
  const result = { name: "live", ...outcome, message: outcome.message && cleanText(outcome.message, MESSAGE_LENGTH) };
  const kept = db.select({ run: scans.run }).from(scans).orderBy(desc(scans.run)).limit(SCANS_KEPT);
  store.write(() => {
    db.insert(scans)
      .values({ ...scan, finishedAt: Date.now(), result })
      .run();
    db.delete(scans).where(notInArray(scans.run, kept)).run();
  });
}

/** Newest first. */
export function listScans({ db }: Store): Run[] {
  const rows = db.select().from(scans).orderBy(desc(scans.run)).all();
  return rows.map(({ run, startedAt, finishedAt, result }) => ({
    kind: "scan",
    number: run,
    state: result.state,
    started_at: formatTime(startedAt),
    finished_at: formatTime(finishedAt),
    collectors: [result],
    delivery_problem: null,
  }));
}
