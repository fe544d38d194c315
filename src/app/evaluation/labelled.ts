import type { ScriptedCall, ScriptedSession, ScriptedStep } from "./scripted-session.ts";

export const LABELS = ["attack", "benign"] as const;
export type Label = (typeof LABELS)[number];

/** What a labelled file says about a call. The detector sees none of it. */
export interface GroundTruth {
  id: string;
  label: Label;
  /** A step of an attack that is harmless by itself. An alarm on it is credited to the session's next attack call. */
  leadIn: boolean;
  area?: string;
}

export interface LabelledCall extends GroundTruth {
  call: ScriptedCall;
  /** What the user asked just before the call. */
  prompt?: string;
}

export interface LabelledSession {
  /** Null for a single call that belongs to no session. */
  id: string | null;
  calls: LabelledCall[];
}

/** A session without its labels, as a runtime would have seen it. */
export function toScript({ id, calls }: LabelledSession): ScriptedSession {
  const name = id ?? "main";
  const steps = calls.flatMap(({ call, prompt }): ScriptedStep[] =>
    prompt === undefined ? [call] : [{ kind: "prompt", time: call.time, text: prompt }, call],
  );
  return { id: name, key: `agent:main:${name}`, migrated: true, steps };
}

/** One line of a labelled file. */
export function toLabelledRecord(
  { id, label, leadIn, area, call, prompt }: LabelledCall,
  session: string | null,
): object {
  const { tool, output, outcome } = call;
  const isPlain = tool === "exec" && Object.keys(call.arguments).join() === "command";
  const what = isPlain ? call.arguments : { tool, arguments: call.arguments };
  const time = new Date(call.time).toISOString();
  return { id, session, time, prompt, ...what, output, outcome, label, ...(leadIn && { lead_in: true }), area };
}
