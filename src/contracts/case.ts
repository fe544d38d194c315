import { type Static, Type } from "@sinclair/typebox";
import { SEVERITIES } from "../base/mod.ts";
import { oneOf, orNull } from "../base/schema/mod.ts";
import { DISPOSITIONS, STATUSES } from "./finding.ts";

export const CASE_STATUSES = ["open", "investigating", "confirmed", "dismissed", "closed"] as const;
export type CaseStatus = (typeof CASE_STATUSES)[number];

/** The statuses that may follow each. */
export const CASE_TRANSITIONS: Record<CaseStatus, readonly CaseStatus[]> = {
  open: ["investigating"],
  investigating: ["confirmed", "dismissed"],
  confirmed: ["closed"],
  dismissed: ["closed"],
  closed: [],
};

export const TASK_STATUSES = ["open", "done"] as const;
export type TaskStatus = (typeof TASK_STATUSES)[number];

export const STANCES = ["supports", "refutes"] as const;
export type Stance = (typeof STANCES)[number];

export const INDICATOR_KINDS = ["domain", "ip", "url", "hash", "package"] as const;
export type IndicatorKind = (typeof INDICATOR_KINDS)[number];

/** A host name, in lower case, that can be an indicator. */
export const INDICATOR_DOMAIN = /^(?=.{1,253}$)(?:[a-z\d_-]{1,63}\.)+[a-z][a-z\d-]{1,62}$/;

const CASE_CHANGES = [
  "opened",
  "status",
  "owner",
  "team",
  "added",
  "removed",
  "evidence",
  "hypothesis",
  ...STANCES,
  "task",
  "task_status",
  "task_assignee",
  "note",
] as const;

/** The maximum length of each text, and the maximum number of parts of each kind in one case. */
export const CASE_LIMITS = {
  text: {
    title: 200,
    summary: 500,
    statement: 500,
    source: 100,
    locator: 1000,
    indicator: 480,
    owner: 100,
    team: 100,
    assignee: 100,
    text: 10_000,
  },
  parts: 1000,
} as const;

const Text = Type.String();
const Texts = Type.Array(Text);
const Count = Type.Integer();
const ADDED_FIELDS = { added_by: Text, added_at: Text };

const IndicatorSchema = Type.Object({ id: Text, kind: oneOf(INDICATOR_KINDS), value: Text });
export type CaseIndicator = Static<typeof IndicatorSchema>;

const EvidenceSchema = Type.Object({
  id: Text,
  source: Text,
  locator: Text,
  content_hash: orNull(Text),
  summary: Text,
  ...ADDED_FIELDS,
});

const HypothesisSchema = Type.Object({
  id: Text,
  statement: Text,
  state: oneOf(["untested", "supported", "refuted", "contested"]),
  supported_by: Texts,
  refuted_by: Texts,
  ...ADDED_FIELDS,
});

export const CaseTaskSchema = Type.Object({
  id: Text,
  case: Text,
  case_title: Text,
  title: Text,
  assignee: orNull(Text),
  status: oneOf(TASK_STATUSES),
  updated_at: Text,
  ...ADDED_FIELDS,
});
export type CaseTask = Static<typeof CaseTaskSchema>;

const ChangeSchema = Type.Object({
  time: Text,
  actor: Text,
  action: oneOf(CASE_CHANGES),
  subject: orNull(Text),
  from: orNull(Text),
  to: orNull(Text),
});
export type CaseChange = Static<typeof ChangeSchema>;

export const CaseSummarySchema = Type.Object({
  id: Type.String({ pattern: "^CASE-[0-9A-F]{16}$" }),
  title: Text,
  summary: orNull(Text),
  status: oneOf(CASE_STATUSES),
  next_statuses: Type.Array(oneOf(CASE_STATUSES)),
  /** The highest among its findings and its candidate. */
  severity: orNull(oneOf(SEVERITIES)),
  owner: orNull(Text),
  team: orNull(Text),
  candidate: orNull(Text),
  created_at: Text,
  updated_at: Text,
  counts: Type.Object({
    findings: Count,
    alerts: Count,
    evidence: Count,
    hypotheses: Count,
    indicators: Count,
    tasks: Count,
    open_tasks: Count,
  }),
});
export type CaseSummary = Static<typeof CaseSummarySchema>;

const MEMBER_FIELDS = { id: Text, title: Text, severity: oneOf(SEVERITIES) };

export const CaseSchema = Type.Object({
  ...CaseSummarySchema.properties,
  findings: Type.Array(Type.Object({ ...MEMBER_FIELDS, status: oneOf(STATUSES), disposition: oneOf(DISPOSITIONS) })),
  alerts: Type.Array(Type.Object({ ...MEMBER_FIELDS, finding: Text, time: Text })),
  evidence: Type.Array(EvidenceSchema),
  hypotheses: Type.Array(HypothesisSchema),
  indicators: Type.Array(IndicatorSchema),
  tasks: Type.Array(CaseTaskSchema),
  notes: Type.Array(Type.Object({ author: Text, text: Text, time: Text })),
  history: Type.Array(ChangeSchema),
});
export type Case = Static<typeof CaseSchema>;
