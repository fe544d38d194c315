import type { Outcome } from "../../contracts/mod.ts";

/** OpenClaw's two storage formats: JSONL files up to 2026.7, and SQLite since. */
export const STORAGE_FORMATS = ["jsonl", "sqlite"] as const;
export type StorageFormat = (typeof STORAGE_FORMATS)[number];

export const HOME = "/home/dev";
export const WORKSPACE = `${HOME}/.openclaw/workspace`;

/** What the user asks, or what the agent answers. */
export interface ScriptedMessage {
  kind: "prompt" | "reply";
  /** Epoch milliseconds. */
  time: number;
  text: string;
}

/** One tool call, under the real tool's name. The writer adds any wrapper that the storage format would have. */
export interface ScriptedCall {
  kind: "call";
  /** Epoch milliseconds. */
  time: number;
  tool: string;
  arguments: Record<string, unknown>;
  /** What came back; for a denied call, the reason. */
  output?: string;
  /** `succeeded` by default. An `unknown` call has no result. */
  outcome?: Outcome;
  /** The call is made by a Code Mode script. The JSONL format has no such mode and ignores this. */
  codeMode?: boolean;
  /** How many further steps are written before its result. */
  lateBy?: number;
}

export type ScriptedStep = ScriptedMessage | ScriptedCall;

/** A session to be written. Its steps are read once and in order, so they may be generated as they go. */
export interface ScriptedSession {
  id: string;
  /** The readable name, such as `agent:main:main`. */
  key: string;
  /** The session was migrated from JSONL to SQLite. Its records have the same IDs in both, so a scan counts it once. */
  migrated?: boolean;
  steps: Iterable<ScriptedStep>;
}

/** A step without its time. */
export type UntimedStep = Omit<ScriptedMessage, "time"> | Omit<ScriptedCall, "time">;

type CallOptions = Pick<ScriptedCall, "output" | "outcome" | "codeMode" | "lateBy">;

export function prompt(text: string): UntimedStep {
  return { kind: "prompt", text };
}

export function reply(text: string): UntimedStep {
  return { kind: "reply", text };
}

export function call(tool: string, args: Record<string, unknown>, options: CallOptions = {}): UntimedStep {
  return { kind: "call", tool, arguments: args, ...options };
}

export function exec(command: string, options: CallOptions = {}): UntimedStep {
  return call("exec", { command }, options);
}

/** Gives steps their times: the first at `start`, the others a few seconds apart. */
export function startingAt(start: number, steps: UntimedStep[]): ScriptedStep[] {
  return steps.map((step, index) => ({ ...step, time: start + index * 7000 }));
}
