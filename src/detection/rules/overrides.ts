import { type Static, Type } from "@sinclair/typebox";
import { ruleId, SecopsError } from "../../base/mod.ts";
import { type Rule, RuleSchema } from "../../contracts/mod.ts";
import type { Approved } from "./approved-file.ts";
import { checked, fault, flawOf, inside, isTable, type Place } from "./checked-yaml.ts";
import { mendRuleFields } from "./lenient-rule.ts";
import { checkConsistent, inconsistencyOf } from "./rule-file.ts";

const { severity, count, within } = RuleSchema.properties;
const OverrideSchema = Type.Object(
  { enabled: Type.Optional(Type.Boolean()), severity: Type.Optional(severity), count, within },
  { additionalProperties: false },
);

/** One `[rules.<id>]` table of `config.toml`. */
export type RuleOverride = Static<typeof OverrideSchema>;

/** By rule ID. */
export type RuleOverrides = Record<string, RuleOverride>;

/** The rules with their overrides applied, and without those that are switched off. */
export function applyOverrides(rules: readonly Rule[], overrides: RuleOverrides): Rule[] {
  return rules.flatMap((rule) => {
    if (!Object.hasOwn(overrides, rule.id)) return rule;
    const { enabled = true, ...changes } = overrides[rule.id] ?? {};
    return enabled ? { ...rule, ...changes } : [];
  });
}

/** Checks the `rules` table of `config.toml` against the rules that there are. */
export function parseOverrides(tables: unknown, rules: readonly Rule[], place: Place): RuleOverrides {
  if (tables === undefined) return {};
  if (!isTable(tables)) throw fault(place, "`rules` takes a table for each rule, such as [rules.secret-sent]");
  const overrides: RuleOverrides = {};
  for (const [key, table] of Object.entries(tables)) {
    const at = inside(place, key);
    const rule = rules.find(({ id }) => id === ruleId(key));
    if (!rule) throw fault(at, `there is no rule "${key}"`);
    if (Object.hasOwn(overrides, rule.id)) throw fault(at, `${rule.id} has two tables`);
    if (!isTable(table)) throw fault(at, `expected a table: [rules.${key}], then enabled, severity, count or within`);
    const override = checked(OverrideSchema, mendRuleFields(table), at);
    checkConsistent({ ...rule, ...override }, at);
    overrides[rule.id] = override;
  }
  return overrides;
}

/** Lays what was approved over `config.toml`. An entry for a rule that is gone is passed over. */
export function withApproved(
  configured: RuleOverrides,
  rules: readonly Rule[],
  { approved, place }: { approved: Approved; place: Place },
): RuleOverrides {
  const overrides = new Map(Object.entries(configured));
  for (const part of ["switches", "tunings"] as const) {
    for (const [id, { action: _action, since: _since, ...fields }] of Object.entries(approved[part] ?? {})) {
      const rule = rules.find((candidate) => candidate.id === id);
      if (!rule) continue;
      overrides.set(id, { ...overrides.get(id), ...fields });
      checkConsistent({ ...rule, ...overrides.get(id) }, inside(place, part, id));
    }
  }
  return Object.fromEntries(overrides);
}

/** A typed severity, count and within in the schema's spelling, checked against the rule that they are for. */
export function checkedTuning(rule: Rule, typed: Record<string, string>): RuleOverride {
  const tuning: RuleOverride = mendRuleFields(typed);
  const flaw = flawOf(OverrideSchema, tuning) ?? inconsistencyOf({ ...rule, ...tuning })?.problem;
  if (flaw) throw new SecopsError(`Cannot tune ${rule.id}: ${flaw}`);
  return tuning;
}
