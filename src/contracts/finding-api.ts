/** The contracts of the routes over source records. The core serves them, and the client calls them. */

import { type Static, Type } from "@sinclair/typebox";
import { SEVERITIES, TACTICS } from "../base/mod.ts";
import { count, oneOf, orNull, text } from "../base/schema/mod.ts";
import { ActivityQuerySchema } from "./activity.ts";
import { ExposedSecretSchema } from "./exposed-secret.ts";
import { DISPOSITIONS, FindingSchema, STATUSES } from "./finding.ts";
import { PAGE, PAGE_END } from "./page.ts";
import { StoredEventSchema } from "./stored-event.ts";

const NullableText = orNull(Type.String());
const Severity = oneOf(SEVERITIES);
const SINCE = text("Last seen since an RFC 3339 time, a date, or an age such as 24h or 7d");

export const FindingsQuerySchema = Type.Object({
  severity: text(`Only these severities, comma-separated: ${SEVERITIES.join(", ")}`),
  min_severity: text("Only this severity and above"),
  status: text(`Comma-separated: ${STATUSES.join(", ")}`),
  disposition: text(`Comma-separated: ${DISPOSITIONS.join(", ")}`),
  rule: text("Only findings that matched one of these rules", 2048),
  tactic: text(`Only findings under one of these ATT&CK tactics: ${TACTICS.join(", ")}`),
  session: text("Only findings in this session, given by its key or a prefix of its ID", 512),
  since: SINCE,
  until: text("Last seen before a time, a date or an age"),
  search: text("Search the title, evidence and notes for this text", 512),
  ...PAGE,
});
export type FindingsQuery = Static<typeof FindingsQuerySchema>;

export const FindingSummarySchema = Type.Omit(FindingSchema, ["asked", "evidence", "rule_details", "notes", "history"]);
/** A finding without its prompt, evidence, rule details, notes and history. */
export type FindingSummary = Static<typeof FindingSummarySchema>;

export const FindingsPageSchema = Type.Object({
  items: Type.Array(FindingSummarySchema),
  ...PAGE_END,
  severity_breakdown: Type.Record(Type.String(), Type.Integer(), {
    description: "Counts every finding that passes the filters, not only this page",
  }),
});
export type FindingsPage = Static<typeof FindingsPageSchema>;

export const TriageSchema = Type.Object(
  { status: Type.Optional(oneOf(STATUSES)), disposition: Type.Optional(oneOf(DISPOSITIONS)) },
  { additionalProperties: false, minProperties: 1 },
);
export type Triage = Static<typeof TriageSchema>;

export const BulkTriageSchema = Type.Object(
  {
    ids: Type.Array(Type.String({ maxLength: 64 }), { minItems: 1, maxItems: 500 }),
    ...TriageSchema.properties,
  },
  { additionalProperties: false, minProperties: 2 },
);

export const BulkTriagedSchema = Type.Object({
  ids: Type.Array(Type.String()),
  changed: Type.Integer({
    description: "How many findings changed. Those that already had these values are not counted",
  }),
});
export type BulkTriaged = Static<typeof BulkTriagedSchema>;

export const NoteSchema = Type.Object(
  { text: Type.String({ minLength: 1, maxLength: 10_000, pattern: "\\S" }) },
  { description: "The token's label is recorded as the note's author" },
);

export const SessionsQuerySchema = Type.Object({
  ...Type.Pick(ActivityQuerySchema, ["host", "path", "tool", "project", "session", "outcome", "guard"]).properties,
  text: text(
    "Only sessions with this text in a call, a prompt or their key, in any letter case, or whose ID starts with its 8 or more characters",
    2048,
  ),
  runtime: text("Only sessions of this runtime", 64),
  since: SINCE,
  until: text("Started before a time, a date or an age"),
  id: text("Only these sessions, by their full IDs, comma-separated", 8192),
  parent: text("Only the sub-agents of this session, given by its key or a prefix of its ID", 512),
  ...PAGE,
});
export type SessionsQuery = Static<typeof SessionsQuerySchema>;

const SessionSchema = Type.Object({
  id: Type.String(),
  key: NullableText,
  runtime: Type.String(),
  parent: NullableText,
  project: NullableText,
  model: NullableText,
  permission_mode: NullableText,
  runtime_version: NullableText,
  first_prompt: NullableText,
  first_seen: Type.String(),
  last_seen: Type.String(),
  tool_calls: Type.Integer(),
  findings: Type.Integer(),
  severity: orNull(Severity, "The severity of its most severe finding"),
});

export const SessionsPageSchema = Type.Object({ items: Type.Array(SessionSchema), ...PAGE_END });
export type SessionsPage = Static<typeof SessionsPageSchema>;

export const PageQuerySchema = Type.Object(PAGE);
export type PageQuery = Static<typeof PageQuerySchema>;

const { id, thread, kind, time, tool, summary, outcome, reason, locator, effects } = StoredEventSchema.properties;
const SessionEventSchema = Type.Object({
  ...{ id, thread, kind, time, tool, summary, outcome, reason, locator, effects },
  matches: Type.Array(
    Type.Object({ finding: Type.String(), rule: Type.String(), severity: Severity, headline: Type.String() }),
  ),
});

export const StoryQuerySchema = Type.Object({
  context: count("How many events to show before and after each piece of evidence", { default: 4, max: 100 }),
});

export const StorySchema = Type.Object({
  events: Type.Array(
    Type.Object({
      ...SessionEventSchema.properties,
      skipped: Type.Integer({ description: "How many events were left out just before this one" }),
    }),
    { description: "In transcript order. Empty for a finding that has no events in a transcript" },
  ),
  cut: Type.Boolean({
    description: "The list was cut off: the activity behind the finding continues after the last event",
  }),
});
export type Story = Static<typeof StorySchema>;

export const SessionViewSchema = Type.Object({
  ...SessionSchema.properties,
  events: Type.Array(SessionEventSchema, { description: "One page of its timeline, in transcript order" }),
  pruned_calls: Type.Optional(Type.Integer({ description: "How many of its calls retention has removed, if any" })),
  ...PAGE_END,
});
export type SessionView = Static<typeof SessionViewSchema>;

export const SessionSecretsSchema = Type.Object({ items: Type.Array(ExposedSecretSchema), ...PAGE_END });
export type SessionSecrets = Static<typeof SessionSecretsSchema>;
