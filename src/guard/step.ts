/** Puts one event through the same analyser and rules as a scan. */

import type { AgentEvent, Match } from "../contracts/mod.ts";
import { type Analysis, type AnalysisContext, analyse, withThreadMemory } from "../detection/analyser/mod.ts";
import type { Detector } from "../detection/engine/mod.ts";
import { RUNTIME_PROFILES } from "../runtimes/guard-exports.ts";
import { copyThreadMemory, keepThreadMemory, type Session } from "./session.ts";

export const NO_ORIGIN = { session: { runtime: "", id: null, thread: "" }, time: 0, locator: "" };

export interface StepOptions extends Pick<AnalysisContext, "id" | "callId" | "settingsFiles"> {
  detector: Detector;
  /** The hash of the sub-agent's ID. */
  thread?: string;
}

export interface Step extends Analysis {
  /** Including those that are suppressed. */
  matches: Match[];
}

/** An ID for the session's next event. */
export function nextId(session: Session): string {
  return String(++session.calls);
}

/** Updates the session's memory and its progress through the rules. */
export function step(session: Session, event: AgentEvent, { detector, thread, ...context }: StepOptions): Step {
  const own = copyThreadMemory(session, thread);
  const analysis = withThreadMemory(session.memory, own, (memory) =>
    analyse(event, { ...context, profiles: RUNTIME_PROFILES, memory }),
  );
  keepThreadMemory(session, thread, own);
  const { effects, summary } = analysis;
  const time = Date.now();
  const seen = { id: context.id, kind: event.kind, time, thread, readAt: time, effects, text: () => summary };
  return { ...analysis, matches: detector.step(session.progress, seen) };
}
