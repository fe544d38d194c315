/** Makes the rows of `events`, with all their text redacted and bounded. */
import type { AgentEvent, StoredEvent } from "../contracts/mod.ts";
import { ANALYSER_VERSION, type Analysis } from "../detection/analyser/mod.ts";
import { cleanLocator, cleanName, cleanReplayed, cleanTime } from "./clean.ts";
import { fingerprintOf } from "./copies.ts";
import type { EventRow } from "./event-table.ts";

export interface RowPosition extends Pick<EventRow, "id" | "seq" | "thread" | "refersTo"> {
  /** For a result, the tool of its call. */
  tool?: string;
}

export function analysedRow(
  event: AgentEvent,
  { summary, reason, effects }: Analysis,
  position: RowPosition,
): EventRow {
  const { id, seq, thread, refersTo } = position;
  return {
    seq,
    id,
    thread,
    kind: event.kind,
    time: cleanTime(event.time),
    tool: toolName(event, position.tool),
    summary,
    outcome: event.kind === "result" ? event.outcome : event.kind === "call" ? "unknown" : "succeeded",
    reason,
    counted: event.kind === "call" && event.counted,
    refersTo,
    locator: cleanLocator(event.locator),
    effects,
    analyser: ANALYSER_VERSION,
    deferred: false,
    origin: event.exported ? "export" : null,
    fingerprint: fingerprintOf(event),
  };
}

export function replayedRow(event: StoredEvent, position: Pick<EventRow, "seq" | "thread" | "time">): EventRow {
  const { id, kind, outcome, counted, analyser } = event;
  return {
    ...{ ...position, id, kind, outcome, counted, analyser },
    ...cleanReplayed(event),
    tool: cleanName(event.tool),
    refersTo: event.refers_to === null ? null : cleanName(event.refers_to),
    locator: cleanLocator(event.locator),
    deferred: false,
    origin: null,
    fingerprint: null,
  };
}

function toolName(event: AgentEvent, callTool = "unknown"): string {
  if (event.kind === "prompt") return event.human ? "user" : event.delegated ? "agent" : "runtime";
  return event.kind === "result" ? callTool : cleanName(event.tool);
}
