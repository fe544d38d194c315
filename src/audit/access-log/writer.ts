import { messageOf, type Sql } from "../../base/mod.ts";
import { type AccessLog, createAccessLog } from "./buffer.ts";

const FLUSH_MS = 250;
/** A scan often holds the write lock for a moment, so only failures that last this long cause a warning. */
const WARN_AFTER_MS = 60_000;

export interface AccessWriter extends AccessLog {
  /** Stops the timer, and writes all that is left. */
  close(): Promise<void>;
}

/** The access log of a server that keeps running, flushed on a timer. */
export function startAccessLog(sql: Sql, workspace: string, warn: (message: string) => void): AccessWriter {
  const log = createAccessLog({ sql, workspace, now: Date.now });
  const report = (error: unknown): void => warn(`Cannot write the access log: ${messageOf(error)}`);
  let flushing = false;
  let failingSince: number | undefined;

  const timer = setInterval(async () => {
    if (flushing) return;
    flushing = true;
    try {
      await log.flush();
      failingSince = undefined;
    } catch (error) {
      failingSince ??= Date.now();
      if (Date.now() - failingSince >= WARN_AFTER_MS) {
        report(error);
        failingSince = undefined;
      }
    } finally {
      flushing = false;
    }
  }, FLUSH_MS);

  return {
    ...log,
    close() {
      clearInterval(timer);
      return log.flush({ all: true }).catch(report);
    },
  };
}
