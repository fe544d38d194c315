/** Runs labelled sessions through the reader, the analyser and the detector, as a live scan does but with no store. */

import { countStep } from "../../base/memory/mod.ts";
import type { AgentEvent, Match } from "../../contracts/mod.ts";
import { analyse, newMemory } from "../../detection/analyser/mod.ts";
import { type DetectedEvent, type Detector, newDetectorState } from "../../detection/engine/mod.ts";
import { type Batch, RUNTIME_PROFILES, standaloneOpenClawParser } from "../../runtimes/mod.ts";
import { type GroundTruth, type LabelledSession, toScript } from "./labelled.ts";
import type { ScriptedSession } from "./scripted-session.ts";
import { transcriptRecords } from "./transcript-records.ts";

export interface AnalysedCall {
  tool: string;
  /** Redacted. */
  summary: string;
  /** The call and its result, where they have effects. */
  events: (Omit<DetectedEvent, "text"> & { summary: string })[];
}

/** An analysed session, as plain data, on which any number of policies can be tried. `truths[i]` belongs to `calls[i]`. */
export interface AnalysedSession {
  id: string | null;
  truths: GroundTruth[];
  calls: AnalysedCall[];
}

export function analyseSession(session: LabelledSession): AnalysedSession {
  const truths = session.calls.map(({ call: _call, prompt: _prompt, ...truth }) => truth);
  return { id: session.id, truths, calls: analyseScript(toScript(session)) };
}

/** The events of each step, as the OpenClaw reader parses them from the transcript. */
function* eventsByStep(script: ScriptedSession): Generator<AgentEvent[]> {
  const parser = standaloneOpenClawParser({ id: script.id, findNames: () => undefined }, undefined);
  let step: AgentEvent[] | undefined;
  let afterPrompt = false;
  for (const record of transcriptRecords(script, "sqlite")) {
    const role = record.message?.role;
    // A prompt belongs to the step of the call that follows it.
    if (role === "user" || (role === "assistant" && !afterPrompt)) {
      if (step) yield step;
      step = [];
    }
    afterPrompt = role === "user";
    const batch: Batch = { events: step ?? [], replayed: [], skipped: [], cursors: new Map(), bytes: 0 };
    parser.read(record, "", batch);
  }
  if (step) yield step;
}

function analyseScript(script: ScriptedSession): AnalysedCall[] {
  const memory = newMemory();
  const readAt = Date.now();
  return Array.from(eventsByStep(script), (events) => {
    countStep();
    const call: AnalysedCall = { tool: "", summary: "", events: [] };
    for (const event of events) {
      const { key: id, kind, time } = event;
      const { summary, effects } = analyse(event, {
        profiles: RUNTIME_PROFILES,
        id,
        memory,
        ...(kind === "result" && { callId: event.call }),
      });
      if (kind === "call") Object.assign(call, { tool: event.tool, summary });
      if (effects.length > 0) call.events.push({ id, kind, time, readAt, effects, summary });
    }
    return call;
  });
}

/** For each call of a session, the unsuppressed matches on the call and on its result. */
export function replay(detector: Detector, calls: readonly AnalysedCall[]): Match[][] {
  countStep();
  const state = newDetectorState();
  return calls.map(({ events }) =>
    events
      .flatMap(({ id, kind, time, readAt, effects, summary }) =>
        detector.step(state, { id, kind, time, readAt, effects, text: () => summary }),
      )
      .filter((match) => match.suppressedBy === undefined),
  );
}
