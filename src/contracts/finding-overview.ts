import { type Static, Type } from "@sinclair/typebox";
import { TACTICS } from "../base/mod.ts";
import { oneOf, orNull } from "../base/schema/mod.ts";

export const MAX_OVERVIEW_RULES = 200;

export const FindingsOverviewSchema = Type.Object({
  total: Type.Integer(),
  buckets: Type.Array(
    Type.Object({ since: Type.String(), until: Type.String(), counts: Type.Record(Type.String(), Type.Integer()) }),
    { description: "Findings counted by when they were last seen and by severity. Zero counts are left out" },
  ),
  tactics: Type.Array(Type.Object({ tactic: oneOf(TACTICS), total: Type.Integer() }), {
    description: "Ignores the tactic filter. A finding counts for every tactic that one of its techniques belongs to",
  }),
  rules: Type.Array(Type.Object({ rule: Type.String(), total: Type.Integer() }), {
    description: `The ${MAX_OVERVIEW_RULES} most frequent rules. Ignores the rule filter`,
  }),
  rules_truncated: Type.Optional(Type.Literal(true, { description: "More rules matched than are listed" })),
  last_scan: orNull(Type.String({ description: "Null before the first scan, and on the edge" })),
});
export type FindingsOverview = Static<typeof FindingsOverviewSchema>;
