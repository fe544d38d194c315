/** What the guard asks of the allowances before it blocks a call. */
import type { Fields } from "../base/mod.ts";
import type { CallEvent, Effect, Match } from "../contracts/mod.ts";
import type { AllowedUse, JudgedCall } from "./session.ts";

export interface Block {
  /** Not redacted, and nor are `args`. */
  event: CallEvent;
  args: Fields;
  /** As it is kept in `pending`. Empty if the host gives none. */
  callId: string;
  summary: string;
  effects: readonly Effect[];
  /** Each of these would block the call. */
  matches: readonly Match[];
  /** The session's calls that have no result yet. */
  pending: readonly JudgedCall[];
}

/** At most one is set. Unless it is `use` or `isRepeat`, the call is blocked. */
export interface Review {
  use?: AllowedUse;
  /** Another of our hooks has used an allowance for this same call. */
  isRepeat?: true;
  /** The command with which the user can allow it. */
  command?: string;
}
