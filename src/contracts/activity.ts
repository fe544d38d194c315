/** What the agents did, call by call and in totals. */
import { type Static, Type } from "@sinclair/typebox";
import { oneOf, orNull, text } from "../base/schema/mod.ts";
import { OUTCOMES } from "./agent-event.ts";
import { PAGE, PAGE_END } from "./page.ts";

const NullableText = orNull(Type.String());

export const ROLLUPS = ["hosts", "files", "tools", "packages"] as const;
export type Rollup = (typeof ROLLUPS)[number];

/** `would_block` is a decision in observe mode, and `allowed` one that the user overrode with `guard allow`. */
export const GUARD_DECISIONS = ["blocked", "asked", "would_block", "allowed"] as const;
export type GuardDecision = (typeof GUARD_DECISIONS)[number];

export const LISTED_KINDS = ["domain", "address", "url", "package", "path"] as const;
export type ListedKind = (typeof LISTED_KINDS)[number];

const FILTERS = {
  text: text("Only calls with this text in their summary, tool, hosts, files or packages, in any letter case", 2048),
  q: text("Another name for text", 2048),
  host: text("Only calls that contacted this host or one of its subdomains, or an address in this CIDR range", 2048),
  path: text("Only calls that touched this path or what lies under it. ~ is the session's home folder", 4096),
  tool: text("Only calls of this tool, in any letter case", 512),
  runtime: text("Only calls of this runtime", 64),
  project: text("Only sessions that were started in this folder or under it, or in a folder of this name", 4096),
  session: text("Only this session and its sub-agents, given by its key or a prefix of its ID", 512),
  outcome: text(`Comma-separated: ${OUTCOMES.join(", ")}`),
  guard: text(`The guard's decision, comma-separated: ${GUARD_DECISIONS.join(", ")}, or any`),
  since: text("From an RFC 3339 time, a date, or an age such as 24h or 7d"),
  until: text("Before a time, a date or an age"),
};

export const ActivityQuerySchema = Type.Object({ ...FILTERS, ...PAGE });
export type ActivityQuery = Static<typeof ActivityQuerySchema>;

export const RollupQuerySchema = Type.Object({
  ...FILTERS,
  new: Type.Optional(Type.Boolean({ description: "Only what is new in the period" })),
  ...PAGE,
});
export type RollupQuery = Static<typeof RollupQuerySchema>;

export const ReachSchema = Type.Object(
  {
    from: orNull(Type.String(), "The time of the oldest stored call"),
    to: orNull(Type.String(), "The time of the newest stored call"),
    calls: Type.Integer({ description: "How many calls are stored, whatever the filters" }),
    retention_days: orNull(Type.Number(), "Null if calls are kept forever"),
    pruned_calls: Type.Integer({ description: "How many calls retention has removed" }),
    last_scan: NullableText,
  },
  { description: "How far back the answer reaches" },
);
export type Reach = Static<typeof ReachSchema>;

export const ActivityCallSchema = Type.Object({
  event_id: Type.String(),
  time: Type.String(),
  runtime: Type.String(),
  session: NullableText,
  project: NullableText,
  tool: Type.String(),
  summary: Type.String(),
  outcome: oneOf(OUTCOMES),
  reason: orNull(Type.String(), "Why it failed or was denied"),
  hosts: Type.Array(Type.String()),
  files: Type.Array(Type.String()),
  packages: Type.Array(Type.String(), { description: "As ecosystem:name, with @version if the call gave one" }),
  guard: orNull(oneOf(GUARD_DECISIONS)),
  finding: orNull(Type.String(), "The most severe finding that it is part of"),
  locator: Type.String(),
});
export type ActivityCall = Static<typeof ActivityCallSchema>;

export const ActivityPageSchema = Type.Object({
  items: Type.Array(ActivityCallSchema, { description: "Newest first" }),
  ...PAGE_END,
  reach: ReachSchema,
});
export type ActivityPage = Static<typeof ActivityPageSchema>;

export const RollupItemSchema = Type.Object({
  name: Type.String(),
  ecosystem: Type.Optional(Type.String({ description: "For a package" })),
  calls: Type.Integer(),
  sessions: Type.Integer(),
  first_seen: Type.String({ description: "Its first call that passes the filters" }),
  last_seen: Type.String(),
  new: Type.Boolean({ description: "No stored call has it before new_since" }),
});
export type RollupItem = Static<typeof RollupItemSchema>;

export const RollupPageSchema = Type.Object({
  items: Type.Array(RollupItemSchema, { description: "The most calls first" }),
  ...PAGE_END,
  total: Type.Integer({ description: "How many names pass the filters, on all pages" }),
  total_new: Type.Integer({ description: "How many of those are new" }),
  new_since: Type.String({ description: "The start of the period: since, or else 7 days before its end" }),
  reach: ReachSchema,
});
export type RollupPage = Static<typeof RollupPageSchema>;

export const IndicatorsRequestSchema = Type.Object(
  {
    list: Type.String({ maxLength: 1_000_000, description: "The text of the list, with an indicator on each line" }),
    since: FILTERS.since,
    until: FILTERS.until,
  },
  { additionalProperties: false },
);
export type IndicatorsRequest = Static<typeof IndicatorsRequestSchema>;

const Sightings = { calls: Type.Integer(), first_seen: Type.String(), last_seen: Type.String() };

export const IndicatorHitSchema = Type.Object({
  indicator: Type.String({ description: "As the list has it" }),
  kind: oneOf(LISTED_KINDS),
  line: Type.Integer(),
  matched: Type.Array(Type.String(), { description: "Up to 20 of the hosts, files or packages that it matched" }),
  ...Sightings,
  sessions: Type.Array(
    Type.Object({ session: NullableText, runtime: Type.String(), project: NullableText, ...Sightings }),
    { description: "The most recent first" },
  ),
});
export type IndicatorHit = Static<typeof IndicatorHitSchema>;

export const IndicatorsResultSchema = Type.Object({
  checked: Type.Integer({ description: "How many indicators were looked for" }),
  items: Type.Array(IndicatorHitSchema, { description: "The indicators that a call touched, in the list's order" }),
  skipped: Type.Array(Type.Object({ line: Type.Integer(), text: Type.String(), reason: Type.String() }), {
    description: "The lines that were not understood, and so not looked for",
  }),
  reach: ReachSchema,
});
export type IndicatorsResult = Static<typeof IndicatorsResultSchema>;
