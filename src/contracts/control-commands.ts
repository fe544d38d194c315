/** The schemas for queuing a command, claiming it under a lease, and reporting its result. */

import { type Static, Type } from "@sinclair/typebox";
import { oneOf, orNull } from "../base/schema/mod.ts";
import { COMMAND_KINDS, COMMAND_STATES, CONTROL_LIMITS, CYCLE_STATES } from "./control.ts";
import { Count, Detail, Runner, Time, Word } from "./control-fields.ts";
import { DISPOSITIONS, STATUSES } from "./finding.ts";
import { PAGE_END } from "./page.ts";

const CommandPayloadSchema = Type.Object({
  /** For `triage`, with at least one of the next three. */
  finding: Type.Optional(Type.String({ maxLength: 64 })),
  status: Type.Optional(oneOf(STATUSES)),
  disposition: Type.Optional(oneOf(DISPOSITIONS)),
  note: Type.Optional(Type.String({ minLength: 1, maxLength: CONTROL_LIMITS.noteLength })),
  /** For `research_package`: a `pkg:` or `pkgver:` ID. */
  package: Type.Optional(Type.String({ maxLength: 512 })),
});
export type CommandPayload = Static<typeof CommandPayloadSchema>;

export const NewCommandSchema = Type.Object({
  kind: oneOf(COMMAND_KINDS),
  /**
   * If this is left out, any runner may claim the command, but a `triage` goes to the machine that owns the finding.
   */
  runner: Type.Optional(orNull(Runner)),
  payload: Type.Optional(CommandPayloadSchema),
});
export type NewCommand = Static<typeof NewCommandSchema>;

export const CommandSchema = Type.Object({
  id: Type.String(),
  kind: oneOf(COMMAND_KINDS),
  state: oneOf(COMMAND_STATES),
  /** The runner that it is addressed to. Null means any runner. */
  runner: orNull(Runner),
  payload: CommandPayloadSchema,
  queued_by: Type.String(),
  queued_at: Time,
  updated_at: Time,
  claimed_by: orNull(Runner),
  /** How often it has been claimed. */
  attempts: Count,
  lease_expires_at: orNull(Time),
  detail: orNull(Detail),
});
export type Command = Static<typeof CommandSchema>;

export const ClaimRequestSchema = Type.Object({
  runner: Runner,
  /** The same key gets the same command and lease again, so that a reply that is lost costs no attempt. */
  claim_key: Type.Optional(Word),
});
export type ClaimRequest = Static<typeof ClaimRequestSchema>;

/** `command` and `lease` are null if no command is waiting. This is the only response that includes the lease. */
export const ClaimSchema = Type.Object({
  command: orNull(CommandSchema),
  lease: orNull(Type.String()),
  spent: Type.Optional(
    Type.Boolean({
      description: "The command claimed with this claim_key is no longer running. Claim again with a new key",
    }),
  ),
});
export type Claim = Static<typeof ClaimSchema>;

export const RenewalSchema = Type.Object({ lease: Word });
export type Renewal = Static<typeof RenewalSchema>;

/** The same report under the same lease may be sent again. */
export const ReportSchema = Type.Object({ lease: Word, state: oneOf(CYCLE_STATES), detail: Type.Optional(Detail) });
export type Report = Static<typeof ReportSchema>;

export interface CommandsQuery {
  /** Comma-separated, as is `kind`. */
  state?: string;
  kind?: string;
  runner?: string;
  finding?: string;
  limit?: number;
  cursor?: string;
}

export const CommandsPageSchema = Type.Object({ items: Type.Array(CommandSchema), ...PAGE_END });
export type CommandsPage = Static<typeof CommandsPageSchema>;
