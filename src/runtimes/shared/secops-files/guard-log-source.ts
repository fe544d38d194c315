/** Reads the guard's log as a source, so that its decisions and faults appear in findings. */

import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { Value } from "@sinclair/typebox/value";
import type { Fields } from "../../../base/mod.ts";
import { formatTime, HOUR_MS } from "../../../base/mod.ts";
import {
  type Effect,
  EffectSchema,
  GUARD_ALLOWED,
  GUARD_ASKED,
  GUARD_TOOL,
  type StoredEvent,
} from "../../../contracts/mod.ts";
import { findLoggedHost } from "../../logged-host.ts";
import type { Batch, Discovery } from "../../source.ts";
import { stringOf } from "../records/json.ts";
import { SKIP_REASONS } from "../records/parser.ts";
import { parseTimestamp } from "../records/time.ts";
import { fileSource } from "../stream/file-source.ts";
import { describeReadError, isNotFound } from "../stream/read-errors.ts";
import { decisionId, GUARD_LOG } from "./guard-log-entry.ts";

const FAULT = "guard-fault";

/** Only a block decides a call's outcome. The outcome of any other call is in its transcript. */
const OUTCOME_BY_DECISION = new Map<unknown, Pick<StoredEvent, "outcome" | "reason">>([
  ["blocked", { outcome: "denied", reason: "blocked by the guard" }],
  ["asked", { outcome: "unknown", reason: GUARD_ASKED }],
  ["observed", { outcome: "unknown", reason: "would have been blocked; the guard only observes" }],
  ["user-allowed", { outcome: "unknown", reason: GUARD_ALLOWED }],
]);

/** The guard has already analysed the call, so a decision becomes a stored event and is not analysed again. */
function readDecision(record: Fields, origin: Pick<StoredEvent, "runtime" | "time" | "locator">): StoredEvent | null {
  const { session, thread, summary, rule, headline, effect } = record;
  const outcome = OUTCOME_BY_DECISION.get(record.decision);
  if (!outcome || typeof session !== "string" || typeof thread !== "string" || typeof summary !== "string") return null;
  if (typeof rule !== "string" || typeof headline !== "string" || !Value.Check(EffectSchema, effect)) return null;
  const code = /^[0-9a-f]{1,32}$/.exec(stringOf(record.allowance) ?? "")?.[0];
  const verdict: Effect = { kind: "notice", target: rule, class: ["guard-decision"], value: headline };
  return {
    ...origin,
    ...outcome,
    ...(code && { reason: `${outcome.reason} (allowance ${code})` }),
    id: decisionId(record),
    session: session || null,
    session_key: null,
    thread,
    kind: "record",
    tool: GUARD_TOOL,
    summary,
    counted: false,
    refers_to: null,
    effects: [verdict, effect],
    analyser: 0,
  };
}

function readEntry(record: Fields, locator: string, batch: Batch): string | undefined {
  const [time, runtime] = [parseTimestamp(record.time), stringOf(record.runtime)];
  if (time === undefined || runtime === undefined) return SKIP_REASONS.malformed;
  if (record.type === "decision") {
    // The guard took no action, and the scan finds the same match in the transcript.
    if (record.decision === "allowed") return undefined;
    const event = readDecision(record, { runtime: findLoggedHost(record, runtime), time: formatTime(time), locator });
    if (!event) return SKIP_REASONS.malformed;
    batch.replayed.push(event);
    return undefined;
  }
  if (record.type !== "fault") return SKIP_REASONS.unknown;
  const text = stringOf(record.message);
  if (text === undefined) return SKIP_REASONS.malformed;
  batch.events.push({
    kind: "record",
    session: { runtime, id: null, thread: FAULT },
    // The hook is a new process for every call and logs a lasting fault each time, so keep one event an hour.
    key: `${FAULT}:${Math.floor(time / HOUR_MS)}:${text}`,
    time,
    locator,
    tool: FAULT,
    text,
    actions: [{ type: "notice", notice: FAULT, target: runtime, value: text }],
  });
  return undefined;
}

/** Adds the log's files after the transcripts, so that a decision's call has usually been stored before it. */
export function addGuardLog(discovery: Discovery, dataDir: string): void {
  const folder = join(dataDir, GUARD_LOG.folder);
  discovery.watched.add(folder);
  try {
    for (const name of readdirSync(folder).sort()) {
      const path = join(folder, name);
      const bytes = GUARD_LOG.names.test(name) ? statSync(path, { throwIfNoEntry: false })?.size : undefined;
      if (bytes)
        discovery.sources.push(
          fileSource({ runtime: GUARD_TOOL, path, bytes }, () => ({ state: {}, read: readEntry })),
        );
    }
  } catch (error) {
    if (!isNotFound(error)) discovery.skipped.push({ locator: folder, reason: describeReadError(error) });
  }
}
