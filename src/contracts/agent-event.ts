import type { Action } from "./tool-action.ts";

export const EVENT_KINDS = ["prompt", "call", "result", "record"] as const;

export const OUTCOMES = ["succeeded", "failed", "denied", "unknown"] as const;
export type Outcome = (typeof OUTCOMES)[number];

/** What a runtime records about a session as a whole. */
export interface SessionDetails {
  /** The folder that it was started in. */
  project?: string;
  model?: string;
  /** Who serves the model, in the runtime's own words. */
  provider?: string;
  /** In the runtime's own words, such as `bypassPermissions`. */
  permissionMode?: string;
  /** The runtime's release. */
  version?: string;
}

/** Where an event belongs. */
export interface SessionRef {
  runtime: string;
  /** The runtime's own session ID; null for a record of the runtime itself, such as its configuration audit. */
  id: string | null;
  /** The readable name, where there is one. */
  key?: string;
  /** The session that started this one, by ID or key. */
  parent?: string;
  /** It is a sub-agent of `parent`, and not a fork of it, so the two share what they have done and seen. */
  spawned?: boolean;
  /**
   * One ordered stream within the session: a sub-agent that shares its parent's ID, or one kind of the runtime's own
   * records. Empty for the main stream.
   */
  thread: string;
  /** As far as they are known when the event is read. */
  details?: SessionDetails;
}

interface EventBase {
  session: SessionRef;
  /** The same for every copy of this event, and for no other event of the session. */
  key: string;
  /** The key is unique across the runtime's sessions, so a copy in a forked session is the same event. */
  shared?: boolean;
  /** Epoch milliseconds. */
  time: number;
  /** Where it was read: `path:line`, or `path#session/seq` in a database. */
  locator: string;
  /** The session's model and provider at this point. `session.details` may be ahead of the event. */
  model?: string;
  provider?: string;
  /** It comes from an OTLP export, so a transcript may hold a richer copy of it under another key. */
  exported?: true;
  /** The export leaves out the prompt's text or the call's arguments, and `text` only says so. */
  withheld?: true;
}

/** A user-role message. `human` is false for those that the runtime or an outside sender wrote. */
export interface PromptEvent extends EventBase {
  kind: "prompt";
  text: string;
  human: boolean;
  /** A sub-agent's task, written by its parent. It is neither the user's word nor outside content. */
  delegated?: true;
}

export interface CallEvent extends EventBase {
  kind: "call";
  /** The runtime's name for the real tool, never a wrapper's. */
  tool: string;
  /** What a person would want to see of it: the command, the path, the URL, or else the arguments as JSON. */
  text: string;
  actions: Action[];
  cwd?: string;
  /** The home folder of the account that the runtime ran as, where the reader can tell. */
  home?: string;
  /** False for a script that only makes other calls, and for a second record of a call that was already counted. */
  counted: boolean;
  /** The runtime's own ID for the call, which its transcript and its OTLP export share. */
  callId?: string;
  /** Its format records no results, so the agent saw an output that will never be read. */
  outputUnrecorded?: true;
}

/** The `tool` of the uncounted call that stands for a file attached to a prompt. */
export const ATTACHMENT_TOOL = "attachment";

/** The end of a call. It may come in a later run than the call, or never, or twice for a background command. */
export interface ResultEvent extends EventBase {
  kind: "result";
  /** The `key` of its call; `shared` is the same for both. */
  call: string;
  outcome: Outcome;
  /** Why it failed or was denied, in a few words: `exit 1`, the guard's reason. */
  reason?: string;
  output: string;
  /** It is no result, but the output as the transcript kept it before the runtime masked it for the model. */
  beforeMasking?: true;
}

/** Something the runtime recorded of itself: a configuration change, an approval, a refused login. */
export interface RecordEvent extends EventBase {
  kind: "record";
  /** The kind of record, such as `config-audit`. */
  tool: string;
  text: string;
  actions: Action[];
  /** The `key` of an earlier record whose condition, such as an exposed gateway, no longer holds. */
  mends?: string;
}

/** What a reader yields. Its text is raw: it lives in memory only. */
export type AgentEvent = PromptEvent | CallEvent | ResultEvent | RecordEvent;

/** A record or file that was not read, and why. */
export interface Skip {
  locator: string;
  reason: string;
}
