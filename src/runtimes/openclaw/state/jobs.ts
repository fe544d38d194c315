/** Reports jobs that were added to OpenClaw's scheduler, or whose task changed. */

import { join } from "node:path";
import { type Fields, fieldsOf, isFields, parseJson } from "../../../base/mod.ts";
import { redactIdentifier } from "../../../base/redact/mod.ts";
import type { RecordEvent, Skip } from "../../../contracts/mod.ts";
import { shortHash } from "../../shared/records/hash.ts";
import { firstString, stringOf, stringsOf } from "../../shared/records/json.ts";
import { SKIP_REASONS } from "../../shared/records/parser.ts";
import { parseTimestamp } from "../../shared/records/time.ts";
import { jobAction } from "../../shared/tools/schedule.ts";
import type { Batch, CursorLookup } from "../../source.ts";
import type { OpenClawConfig } from "./config.ts";
import { parseValue, readText, UnreadableRecordError } from "./document.ts";
import { JOBS_FILE, STATE_DATABASE } from "./folder.ts";
import { openSnapshot, recordEvent, recordThread } from "./snapshot.ts";
import type { StateTables } from "./tables.ts";

const JOBS = "jobs";
/** Removed jobs are remembered for a while, because during an upgrade a scan may find a job in neither store. */
const MAX_REMOVED_JOBS = 500;

/** By the hash of each job's ID: the hash of its task, and how many times that has changed. */
type JobsSnapshot = [id: string, { work: string; revision: number }][];

interface JobStores {
  folder: string;
  config: OpenClawConfig | undefined;
  tables: StateTables;
}

export async function jobChanges(stores: JobStores, cursors: CursorLookup): Promise<Batch> {
  const snapshot = openSnapshot<JobsSnapshot>(cursors, `${stores.folder}#${JOBS}`);
  const known = new Map(snapshot.before);
  const { jobs, skipped } = await listJobs(stores);
  const seen: JobsSnapshot = [];
  const events: RecordEvent[] = [];
  for (const [id, { job, locator }] of jobs) {
    const action = jobAction(job);
    const recipient = stringOf(fieldsOf(job.delivery).to);
    const task = stringsOf([action.text, action.command, recipient && `(delivered to ${recipient})`]).join("\n");
    // Redact before hashing, because a short secret in otherwise known text could be recovered from the hash.
    const work = shortHash(redactIdentifier(task));
    const earlier = known.get(id);
    known.delete(id);
    const revision = (earlier?.revision ?? 0) + (earlier?.work === work ? 0 : 1);
    seen.push([id, { work, revision }]);
    if (snapshot.before === undefined || earlier?.work === work) continue;
    const time = snapshot.clampTime(parseTimestamp(job.updatedAtMs ?? (earlier ? undefined : job.createdAtMs)));
    const text = `Job ${action.name} ${earlier ? "changed" : "added"}: ${task}`;
    const record = { time, locator, tool: JOBS, text, actions: [action] };
    events.push(recordEvent(recordThread(JOBS, stores.folder), [id, revision, time], record));
  }
  return { ...snapshot.replace([...seen, ...[...known].slice(0, MAX_REMOVED_JOBS)], events), skipped };
}

/** A job that is in both the file and the table is taken from the table, since that is the one that OpenClaw runs. */
async function listJobs({
  folder,
  config,
  tables,
}: JobStores): Promise<{ jobs: Map<string, StoredJob>; skipped: Skip[] }> {
  const [file = join(folder, JOBS_FILE)] = config?.paths(fieldsOf(config.fields.cron).store) ?? [];
  const table = `${join(folder, STATE_DATABASE)}#cron_jobs`;
  const all = [
    ...(await jobsInFile(file)).map((job) => ({ job, locator: file })),
    ...tables.jobs.map((json) => ({ job: parseJson(json), locator: table })),
  ];
  const jobs = new Map<string, StoredJob>();
  const skipped: Skip[] = [];
  const uses = new Map<string, number>();
  for (const { job, locator } of all) {
    if (!isFields(job)) skipped.push({ locator, reason: SKIP_REASONS.malformed });
    // Leave out the jobs that OpenClaw declares itself, such as its heartbeat.
    else if (stringOf(job.declarationKey) === undefined) {
      const id = redactIdentifier(firstString(job, ["id", "jobId", "name"]) ?? "");
      // Number repeated IDs within a store, so that one job cannot hide behind another.
      const use = (uses.get(locator + id) ?? 0) + 1;
      uses.set(locator + id, use);
      jobs.set(shortHash(`${use} ${id}`), { job, locator });
    }
  }
  return { jobs, skipped };
}

interface StoredJob {
  job: Fields;
  locator: string;
}

async function jobsInFile(path: string): Promise<unknown[]> {
  const file = readText(path);
  if (file === undefined) return [];
  const store = parseValue(file.text, path);
  const jobs = isFields(store) ? store.jobs : store;
  if (!Array.isArray(jobs)) throw new UnreadableRecordError(path, "holds no list of jobs");
  return jobs;
}
