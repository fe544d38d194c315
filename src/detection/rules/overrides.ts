/** The user's changes to a rule: switching it off, or setting its severity, count or window. */
import { type Static, Type } from "@sinclair/typebox";
import { isFields, normaliseRuleId, SecopsError } from "../../base/mod.ts";
import { type Rule, RuleSchema } from "../../contracts/mod.ts";
import type { ApprovedPolicy } from "./approved-file.ts";
import { normaliseRuleFields } from "./normalise-rule.ts";
import { checkConsistent, findInconsistency } from "./rule-file.ts";
import { childLocation, type FileLocation, findSchemaError, loadError, validate } from "./validate-yaml.ts";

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

/** Parses the `rules` table of `config.toml`, and checks it against the rules that exist. */
export function parseOverrides(tables: unknown, rules: readonly Rule[], location: FileLocation): RuleOverrides {
  if (tables === undefined) return {};
  if (!isFields(tables))
    throw loadError(location, "`rules` must hold a table for each rule, such as [rules.secret-sent]");
  const overrides: RuleOverrides = {};
  for (const [key, table] of Object.entries(tables)) {
    const at = childLocation(location, key);
    const rule = rules.find(({ id }) => id === normaliseRuleId(key));
    if (!rule) throw loadError(at, `there is no rule "${key}"`);
    if (Object.hasOwn(overrides, rule.id)) throw loadError(at, `${rule.id} is configured twice`);
    if (!isFields(table))
      throw loadError(at, `expected a table: [rules.${key}], then enabled, severity, count or within`);
    const override = validate(OverrideSchema, normaliseRuleFields(table), at);
    checkConsistent({ ...rule, ...override }, at);
    overrides[rule.id] = override;
  }
  return overrides;
}

/** Applies approved changes on top of `config.toml`. An entry for a rule that no longer exists is ignored. */
export function withApproved(
  configured: RuleOverrides,
  rules: readonly Rule[],
  { approved, location }: { approved: ApprovedPolicy; location: FileLocation },
): RuleOverrides {
  const overrides = new Map(Object.entries(configured));
  for (const part of ["switches", "tunings"] as const) {
    for (const [id, { action: _action, since: _since, ...fields }] of Object.entries(approved[part] ?? {})) {
      const rule = rules.find((candidate) => candidate.id === id);
      if (!rule) continue;
      overrides.set(id, { ...overrides.get(id), ...fields });
      checkConsistent({ ...rule, ...overrides.get(id) }, childLocation(location, part, id));
    }
  }
  return Object.fromEntries(overrides);
}

/** Normalises a `severity`, `count` and `within` that the user typed, and checks them against their rule. */
export function parseTuning(rule: Rule, typed: Record<string, string>): RuleOverride {
  const tuning: RuleOverride = normaliseRuleFields(typed);
  const problem = findSchemaError(OverrideSchema, tuning) ?? findInconsistency({ ...rule, ...tuning })?.problem;
  if (problem) throw new SecopsError(`Cannot tune ${rule.id}: ${problem}`);
  return tuning;
}
