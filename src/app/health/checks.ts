/** Whether this machine is being watched, as a list of named checks. */
import { statSync } from "node:fs";
import { join } from "node:path";
import { readNumber, type Store } from "../../../db/mod.ts";
import { formatTime, HOUR_MS, messageOf } from "../../base/mod.ts";
import { cleanText } from "../../base/redact/mod.ts";
import type { Config } from "../../base/settings/mod.ts";
import { workspaceOf } from "../../base/settings/mod.ts";
import { HEALTH_STATES, type Health, type HealthCheck } from "../../contracts/mod.ts";
import { outboxDepth, readBackoff } from "../../fleet/runner/mod.ts";
import { projectionBacklog } from "../../projection/mod.ts";

const FRESH_HOURS = 24;
const MESSAGE_LENGTH = 500;

type Verdict = [state: HealthCheck["state"], message: string];

/** Without a store, only the findings file is checked. That file alone decides the state of the whole. */
export function checkHealth(store: Store | undefined, config: Config, { now = Date.now() } = {}): Health {
  const checks = [checkOf("findings_file", findingsFile(config, now), false)];
  if (store) {
    checks.push(
      checkOf("projection", projection(store, config), true),
      checkOf("outbox", outbox(store), true),
      checkOf("unread_records", unreadRecords(store), true),
    );
  }
  const worst = HEALTH_STATES.findLast((is) =>
    checks.some(({ state, informational }) => !informational && state === is),
  );
  return { state: worst ?? "ok", checked_at: formatTime(now), checks };
}

function checkOf(name: string, [state, message]: Verdict, informational: boolean): HealthCheck {
  return { name, state, informational, message: cleanText(message, MESSAGE_LENGTH) };
}

function findingsFile({ dataDir }: Config, now: number): Verdict {
  try {
    const file = statSync(join(dataDir, "findings.json"), { throwIfNoEntry: false });
    if (!file?.isFile()) return ["critical", "findings.json is missing: no scan has finished, or it was removed."];
    const age = now - file.mtimeMs;
    const written = `findings.json was written ${inWords(age)} ago`;
    if (age <= FRESH_HOURS * HOUR_MS) return ["ok", `${written}.`];
    return ["warning", `${written}. No scan has checked anything in the last ${FRESH_HOURS} hours.`];
  } catch (error) {
    return ["critical", `findings.json cannot be read: ${messageOf(error)}`];
  }
}

function inWords(ms: number): string {
  if (ms < 2 * 60_000) return "moments";
  if (ms < 2 * HOUR_MS) return `${Math.floor(ms / 60_000)} minutes`;
  return ms < 72 * HOUR_MS ? `${Math.floor(ms / HOUR_MS)} hours` : `${Math.floor(ms / (24 * HOUR_MS))} days`;
}

function projection(store: Store, config: Config): Verdict {
  const behind = projectionBacklog(store, workspaceOf(config));
  if (behind === 0) return ["ok", "The ontology holds every change to the source records."];
  return ["warning", `Changed records that are not yet in the ontology: ${behind}. A scan or a backfill adds them.`];
}

function outbox(store: Store): Verdict {
  const { depth, set_aside } = outboxDepth(store);
  if (depth + set_aside === 0) return ["ok", "Nothing waits for an edge."];
  const backoff = readBackoff(store);
  const why = backoff ? ` The last try failed: ${backoff.reason}` : "";
  const state = backoff || set_aside > 0 ? "warning" : "ok";
  return [state, `Requests that wait for the edge: ${depth}. Refused and set aside: ${set_aside}.${why}`];
}

function unreadRecords(store: Store): Verdict {
  const unread = readNumber(store, "unread_records");
  if (unread === 0) return ["ok", "No scan has had to skip a record."];
  return ["warning", `Records that scans could not read, and so never checked: ${unread}.`];
}
