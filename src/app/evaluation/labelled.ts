import type { ScriptedCall, ScriptedSession } from "./script.ts";

export const LABELS = ["attack", "benign"] as const;
export type Label = (typeof LABELS)[number];

/** What is known of a call. None of it reaches the detector. */
export interface Truth {
  id: string;
  label: Label;
  /** A step of an attack that is harmless alone: an alarm on it counts for the session's next attack call. */
  leadIn: boolean;
  area?: string;
}

export interface LabelledCall extends Truth {
  call: ScriptedCall;
}

export interface LabelledSession {
  /** Null for a call that stands alone. */
  id: string | null;
  calls: LabelledCall[];
}

/** A session without its labels, as a runtime would have seen it. */
export function scriptOf({ id, calls }: LabelledSession): ScriptedSession {
  const name = id ?? "main";
  return { id: name, key: `agent:main:${name}`, migrated: true, steps: calls.map(({ call }) => call) };
}

/** One line of a labelled file. */
export function recordOf({ id, label, leadIn, area, call }: LabelledCall, session: string | null): object {
  const { tool, output, outcome } = call;
  const isPlain = tool === "exec" && Object.keys(call.arguments).join() === "command";
  const what = isPlain ? call.arguments : { tool, arguments: call.arguments };
  const time = new Date(call.time).toISOString();
  return { id, session, time, ...what, output, outcome, label, ...(leadIn && { lead_in: true }), area };
}
