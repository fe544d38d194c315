import { type Static, Type } from "@sinclair/typebox";
import { oneOf, orNull } from "../base/schema/mod.ts";
import { EVENT_KINDS, OUTCOMES } from "./agent-event.ts";
import { EffectSchema } from "./effect.ts";

const NullableString = orNull(Type.String());

export const StoredEventSchema = Type.Object({
  id: Type.String({ pattern: "^[0-9a-f]{24}$" }),
  runtime: Type.String(),
  session: NullableString,
  session_key: NullableString,
  /** For a sub-agent that has a session of its own, the ID or key of the session that started it. */
  spawned_by: Type.Optional(Type.String()),
  thread: Type.String(),
  kind: oneOf(EVENT_KINDS),
  /** RFC 3339, in UTC. */
  time: Type.String(),
  /** The tool; for a prompt, `user`, `runtime`, or `agent` if it is a sub-agent's task. */
  tool: Type.String(),
  summary: Type.String(),
  outcome: oneOf(OUTCOMES),
  /** Why it failed or was denied. */
  reason: NullableString,
  /** Whether it counts as one tool call. */
  counted: Type.Boolean(),
  /** For a result, the ID of its call. For a record, the ID of the earlier record whose condition it resolves. */
  refers_to: NullableString,
  locator: Type.String(),
  effects: Type.Array(EffectSchema),
  /** The version of the analyser that derived the effects. */
  analyser: Type.Integer(),
});

/** An event as it is kept: redacted, bounded, with its effects. One line of a replay file. */
export type StoredEvent = Static<typeof StoredEventSchema>;

/** The first line of a replay file has this as its `format`. */
export const REPLAY_FORMAT = "secops.replay.v1";
