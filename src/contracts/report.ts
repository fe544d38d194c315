/** The figures of the report for a period. */
import { type Static, type TSchema, Type } from "@sinclair/typebox";
import { SEVERITIES } from "../base/mod.ts";
import { oneOf, orNull, text } from "../base/schema/mod.ts";
import { ActivityCallSchema, ReachSchema, RollupItemSchema } from "./activity.ts";
import { ExposedSecretSchema, SecretCountsSchema } from "./exposed-secret.ts";
import { DISPOSITIONS, FindingSchema, STATUSES } from "./finding.ts";

export const REPORT_FORMATS = ["json", "markdown", "html"] as const;
export type ReportFormat = (typeof REPORT_FORMATS)[number];

/** No list in a report is longer. The count beside a list is of all its items. */
export const MAX_REPORT_ITEMS = 20;

export const ReportQuerySchema = Type.Object({
  since: text("From an RFC 3339 time, a date, or an age such as 30d. The default is 7 days before the end"),
  until: text("Before a time, a date or an age. By default the period has no end"),
  format: text(`One of ${REPORT_FORMATS.join(", ")}. The default is json`),
});
export type ReportQuery = Static<typeof ReportQuerySchema>;

const NullableText = orNull(Type.String());
const count = (description?: string) => Type.Integer({ description });
const list = <Item extends TSchema>(item: Item, description: string) =>
  Type.Array(item, { description, maxItems: MAX_REPORT_ITEMS });
const countsBy = <const Word extends string>(words: readonly Word[], description?: string) =>
  Type.Unsafe<Record<Word, number>>(
    Type.Object(Object.fromEntries(words.map((word) => [word, Type.Integer()])), { description }),
  );

const ReportAgentSchema = Type.Object({
  runtime: Type.String(),
  name: Type.String(),
  version: NullableText,
  watched: Type.Boolean(),
  sessions: count("In the period, as are the calls. The other fields are as of now"),
  tool_calls: count(),
  permission_mode: NullableText,
  permissions_off: Type.Boolean({ description: "By a setting, or in a session since the period began" }),
  mcp_servers: count(),
  skills: count(),
  plugins: count(),
  hooks: count(),
  guard: orNull(oneOf(["active", "not_installed", "broken"])),
  guard_untried: Type.Boolean({ description: "It is active by its settings, but nothing shows that it works" }),
});
export type ReportAgent = Static<typeof ReportAgentSchema>;

const ActivitySchema = Type.Object({
  sessions: count(),
  tool_calls: count(),
  bucket_hours: count("How long each bucket is. The first and the last are cut to the period"),
  buckets: Type.Array(Type.Object({ since: Type.String(), tool_calls: Type.Record(Type.String(), Type.Integer()) }), {
    description: "The calls over time, by runtime",
  }),
  project_count: count(),
  projects: list(Type.Object({ name: NullableText, sessions: count(), tool_calls: count() }), "The most calls first"),
});

const FindingsSchema = Type.Object(
  {
    total: count(),
    severity_breakdown: countsBy(SEVERITIES),
    statuses: countsBy(STATUSES),
    dispositions: countsBy(DISPOSITIONS),
    needs_attention: countsBy(SEVERITIES, "Neither closed nor dismissed"),
    earlier_needs_attention: countsBy(SEVERITIES, "The same, of the findings that were last seen before the period"),
    suppressed: count("Matches that the policy silenced"),
    items: list(
      Type.Object({
        ...Type.Pick(FindingSchema, [
          "id",
          "title",
          "attempt",
          "blocked",
          "severity",
          "status",
          "disposition",
          "runtime",
          "last_seen",
        ]).properties,
        needs_attention: Type.Boolean(),
      }),
      "Those that need attention first, then by severity",
    ),
  },
  { description: "The findings whose time from first to last seen overlaps the period, with their triage as of now" },
);

const SecretsSchema = Type.Object({
  to_rotate: count("Open now, and first seen before the period's end"),
  in_period: SecretCountsSchema,
  items: list(
    Type.Omit(ExposedSecretSchema, ["sessions", "marked_at", "times_seen"]),
    "Those to rotate, the latest seen first",
  ),
});

const NamesSchema = Type.Object({
  total: count(),
  total_new: count("How many no stored call has before the period"),
  new: list(RollupItemSchema, "The most calls first"),
});

const ServersSchema = Type.Object({
  total: count("The MCP servers that are configured, were called or came in the period"),
  total_new: count("How many a scan found added in the period. Those of the first scan are not new"),
  items: list(
    Type.Object({
      name: Type.String(),
      runtimes: Type.Array(Type.String(), { description: "The agents that have it under this name" }),
      runs: orNull(Type.String(), "Its package, URL or command"),
      last_used: NullableText,
      change: orNull(Type.Object({ kind: oneOf(["added", "changed"]), time: Type.String() })),
    }),
    "Those that were added or changed in the period first",
  ),
});

const GapSchema = Type.Object({
  code: Type.String({ description: "A warning's code, or one such as unwatched_agent, no_guard or stale_scan" }),
  message: Type.String(),
});
export type ReportGap = Static<typeof GapSchema>;

export const PeriodReportSchema = Type.Object({
  generated_at: Type.String(),
  machine: Type.String(),
  since: Type.String(),
  until: Type.String({ description: "generated_at, if no end was given" }),
  reach: ReachSchema,
  agents: Type.Array(ReportAgentSchema),
  activity: ActivitySchema,
  findings: FindingsSchema,
  guard: Type.Object({
    blocked: count("Calls, as are the next three"),
    asked: count(),
    would_block: count(),
    allowed: count(),
    items: list(ActivityCallSchema, "The blocked calls, newest first"),
  }),
  secrets: SecretsSchema,
  hosts: NamesSchema,
  packages: NamesSchema,
  servers: ServersSchema,
  not_covered: Type.Array(GapSchema, { description: "Why the report may say less than there is. The gravest first" }),
});
export type PeriodReport = Static<typeof PeriodReportSchema>;
