import { type Static, Type } from "@sinclair/typebox";
import { SEVERITIES, type Severity } from "../base/mod.ts";
import { oneOf, orNull } from "../base/schema/mod.ts";
import { EVENT_KINDS, OUTCOMES } from "./agent-event.ts";
import { ATTACK_TYPES } from "./rule.ts";

export const STATUSES = ["open", "triaged", "in_progress", "closed"] as const;
export type Status = (typeof STATUSES)[number];

export const DISPOSITIONS = ["unreviewed", "true_positive", "false_positive", "expected", "accepted_risk"] as const;
export type Disposition = (typeof DISPOSITIONS)[number];

/** The `runtime` of a finding that comes from a manifest, with no agent involved. */
export const INVENTORY = "inventory";

/** How many findings there are of each severity. */
export type SeverityBreakdown = Record<Severity, number>;

const NullableString = orNull(Type.String());
const Strings = Type.Array(Type.String());

const EvidenceSchema = Type.Object({
  event_id: Type.String(),
  kind: oneOf(EVENT_KINDS),
  time: Type.String(),
  tool: Type.String(),
  summary: Type.String(),
  outcome: oneOf(OUTCOMES),
  reason: NullableString,
  /** The rules that matched on this event, most severe first. Empty for an event that a later match only cites. */
  rules: Strings,
  /** What each of those rules saw, in the same order. */
  headlines: Strings,
  locator: Type.String(),
  subagent: Type.Optional(Type.String({ description: "The sub-agent whose event it is. Absent for the main agent" })),
});

/** A copy of one event, which outlives its transcript. */
export type Evidence = Static<typeof EvidenceSchema>;

const MatchedRuleSchema = Type.Object({
  id: Type.String(),
  severity: oneOf(SEVERITIES),
  title: Type.String(),
  why: Type.String(),
  advice: Type.String(),
  harmless: Type.String(),
  attack_types: Type.Array(oneOf(ATTACK_TYPES)),
  mitre: Strings,
});

/** A rule's wording at the time that it matched. */
export type MatchedRule = Static<typeof MatchedRuleSchema>;

const PromptSchema = Type.Object({
  event_id: Type.String(),
  time: Type.String(),
  /** `user`; `runtime` for a message that the runtime or an outside sender wrote; `agent` for a sub-agent's task. */
  author: Type.String(),
  text: Type.String(),
  earlier: Type.Optional(
    Type.String({
      description: "The user's request before it, if it is only a short reply or the runtime's own message",
    }),
  ),
  task: Type.Optional(Type.String({ description: "For a sub-agent's finding, the task that its parent gave it" })),
});

/** The last prompt before an episode began. For a sub-agent, the user's prompt that led to its task. */
export type Asked = Static<typeof PromptSchema>;

const ChangeSchema = Type.Object({
  time: Type.String(),
  actor: Type.String(),
  action: oneOf(["created", "severity", "status", "disposition", "note"]),
  from: NullableString,
  to: NullableString,
});

/** One line of a finding's history. */
export type FindingChange = Static<typeof ChangeSchema>;

export const FindingSchema = Type.Object({
  id: Type.String({ pattern: "^OCF-[0-9A-F]{16}$" }),
  title: Type.String(),
  severity: oneOf(SEVERITIES),
  status: oneOf(STATUSES),
  disposition: oneOf(DISPOSITIONS),
  runtime: Type.String(),
  session: NullableString,
  session_key: NullableString,
  first_seen: Type.String(),
  last_seen: Type.String(),
  attack_types: Type.Array(oneOf(ATTACK_TYPES)),
  rules: Strings,
  mitre: Strings,
  /** For a finding about a package: its `pkgver:` ID, or its `pkg:` ID if the version is not known. */
  package: Type.Optional(Type.String()),
  /** The advisories against that package. */
  advisories: Type.Optional(Strings),
  asked: Type.Union([PromptSchema, Type.Null()]),
  /** In transcript order. Of a very long episode, only the most severe events. */
  evidence: Type.Array(EvidenceSchema),
  evidence_total: Type.Integer(),
  attempt: Type.Optional(
    Type.String({ description: "`denied`, `failed` or `denied or failed`, if no attempt succeeded" }),
  ),
  blocked: Type.Optional(
    Type.Literal(true, { description: "The guard stopped what the title describes, and nothing as severe ran" }),
  ),
  allowed: Type.Optional(
    Type.Literal(true, { description: "The user allowed one of its calls, with `guard allow`, after a block" }),
  ),
  /** Most severe first. */
  rule_details: Type.Array(MatchedRuleSchema),
  notes: Type.Array(Type.Object({ author: Type.String(), text: Type.String(), time: Type.String() })),
  history: Type.Array(ChangeSchema),
});

/** One episode that deserves a look, with its triage. */
export type Finding = Static<typeof FindingSchema>;
