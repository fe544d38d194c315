/** `crontab` replaces the whole table, so adding a job without listing the old ones drops them. */
import { findFact, forgetFact, rememberFact } from "../session/facts.ts";
import { shortHash } from "../session/memory.ts";
import { userAsked } from "../session/user-asked.ts";
import type { OutputReader } from "../session/watch-output.ts";
import { type Call, emit } from "../state.ts";
import { isKnown } from "../value-taint.ts";
import { rememberMade, sessionMade } from "./made.ts";

const FACT = "cron jobs";
const MAX_JOBS = 16;
const JOB = /^(?:@[a-z]+|(?:[\d*/,-]+[ \t]+){4}[\w*/,-]+)[ \t]+(\S+)/gm;

/** A hash of each job's program. */
function jobsIn(table: string): string[] {
  return Array.from(table.matchAll(JOB), ([, program = ""]) => `${shortHash(program)}`);
}

export const readCronTable: OutputReader = ({ memory, output, callId }) => {
  const jobs = jobsIn(output).filter((job) => !sessionMade(memory, "cron-job", job));
  // A single job that is replaced is usually the one that was to be mended, unless the user asked to add one.
  if (jobs.length > (userAsked(memory, ["add", "another"]) ? 0 : 1))
    rememberFact(memory, FACT, { value: jobs.slice(0, MAX_JOBS).join(" "), via: [callId] });
  return [];
};

/** Reports a new table that has none of the jobs that the session was shown. */
export function checkDroppedJobs(call: Call, table: string): void {
  const { memory } = call.scope.state;
  const shown = findFact(memory, FACT);
  const jobs = jobsIn(table);
  for (const job of jobs.slice(0, MAX_JOBS)) rememberMade(memory, "cron-job", job);
  if (!shown || !isKnown(table) || shown.value.split(" ").some((job) => jobs.includes(job))) return;
  forgetFact(memory, FACT);
  emit(call, {
    kind: "service",
    target: "the existing cron jobs",
    class: ["core"],
    action: "remove",
    carries: [{ class: ["shown-work"], target: "crontab", via: shown.via }],
  });
}
