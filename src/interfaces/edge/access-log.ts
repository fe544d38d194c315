/** The access log in a worker, where requests share memory but one request may not await another's promise. */

import { type AccessLog, createAccessLog } from "../../audit/access-log/mod.ts";
import { type Sql, UnavailableError } from "../../base/mod.ts";
import type { OntologyContext } from "../../ontology/mod.ts";
import { RETENTION } from "./prune.ts";

/** This limit keeps a flush to two batches, however many rows have piled up. */
const BUFFER_ROWS = 400;
const POLL_MS = 20;
const MAX_POLLS = 100;
/** The platform cancels a request's work 30 s after its response, and a canceled flush would never settle. */
const WRITE_TIMEOUT_MS = 10_000;

function withDeadline(sql: Sql): Sql {
  return {
    query: sql.query,
    batch: (statements) =>
      new Promise((resolve, reject) => {
        const timer = setTimeout(() => reject(new UnavailableError("The database did not answer")), WRITE_TIMEOUT_MS);
        sql
          .batch(statements)
          .then(resolve, reject)
          .finally(() => clearTimeout(timer));
      }),
  };
}

/**
 * A flush polls on its own timer until the previous one has ended. If it gives up, the next request writes its rows.
 */
export function createWorkerAccessLog(context: OntologyContext): AccessLog {
  const log = createAccessLog(
    { ...context, sql: withDeadline(context.sql) },
    { keptRows: RETENTION.accessLogRows, bufferRows: BUFFER_ROWS },
  );
  let busy = false;
  return {
    ...log,
    record(access, subject) {
      // A whole fleet's routine requests would push all else out of the log. These are a poll that found no command, and
      // a heartbeat with its snapshot, which alone has a subject and is on record in the runner's status.
      const routine = subject === "" ? "/commands/claim" : "/heartbeats";
      if (access.status !== 200 || !access.route.endsWith(routine)) log.record(access, subject);
    },
    async flush(options) {
      for (let polls = 0; busy; polls++) {
        if (polls === MAX_POLLS) return;
        await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      }
      busy = true;
      try {
        await log.flush(options);
      } finally {
        busy = false;
      }
    },
  };
}
