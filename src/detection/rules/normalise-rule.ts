/** Parses a user's rule. Only the fields that decide a match are required, and unambiguous spellings are accepted. */

import { Type } from "@sinclair/typebox";
import { isFields, normaliseRuleId } from "../../base/mod.ts";
import { type Rule, RuleSchema } from "../../contracts/mod.ts";
import { checkConsistent, type RuleEntry } from "./rule-file.ts";
import { validate } from "./validate-yaml.ts";

type Normaliser = (value: unknown) => unknown;

const { attack_types, fires, quiet } = RuleSchema.properties;
const UserRuleSchema = Type.Object(
  {
    ...RuleSchema.properties,
    attack_types: Type.Array(attack_types.items),
    fires: Type.Array(fires.items),
    quiet: Type.Array(quiet.items),
  },
  { additionalProperties: false },
);

const DEFAULTS = {
  attack_types: [],
  mitre: [],
  why: "One of your own rules matched.",
  advice: "Check that the agent was asked to do this.",
  harmless: "You asked for it.",
  fires: [],
  quiet: [],
};

/**
 * Normalises a string, or each one in a list. YAML reads `777` and `true` as a number and a boolean, but the author
 * meant text.
 */
function eachText(normalise: (text: string) => string): Normaliser {
  const one: Normaliser = (value) => (typeof value === "object" ? value : normalise(String(value).trim()));
  return (value) => (Array.isArray(value) ? value.map(one) : one(value));
}

function asList(normalise: Normaliser = (value) => value): Normaliser {
  return (value) => normalise(Array.isArray(value) ? value : [value]);
}

function normaliseFields(table: object, normalisers: Record<string, Normaliser>): object {
  return Object.fromEntries(
    Object.entries(table).map(([key, value]) => [
      key,
      Object.hasOwn(normalisers, key) ? normalisers[key]?.(value) : value,
    ]),
  );
}

function normaliseConditions(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(normaliseConditions);
  return isFields(value) ? normaliseFields(value, TESTS) : value;
}

const plain = eachText((text) => text);
const prose = eachText((text) => text.replace(/\s+/g, " "));
const lower = eachText((text) => text.toLowerCase());
const upper = eachText((text) => text.toUpperCase());
const classes = eachText((text) => normaliseRuleId(text).replaceAll(" ", ""));

const TESTS: Record<string, Normaliser> = {
  effect: lower,
  event: lower,
  matched: upper,
  class: classes,
  carries: classes,
  action: plain,
  program: plain,
  target: plain,
  value: plain,
  unless: normaliseConditions,
};

const FIELDS: Record<string, Normaliser> = {
  id: eachText(normaliseRuleId),
  title: prose,
  why: prose,
  advice: prose,
  harmless: prose,
  severity: upper,
  attack_types: asList(eachText((text) => text.toLowerCase().replace(/[ -]/g, "_"))),
  mitre: asList(upper),
  when: normaliseConditions,
  after: asList(normaliseConditions),
  count: (value) => (typeof value === "string" && /^\d+$/.test(value) ? Number(value) : value),
  distinct: lower,
  within: eachText((text) => text.toLowerCase().replaceAll(" ", "")),
  fires: asList(),
  quiet: asList(),
};

/** Puts some of a rule's fields into the schema's spelling, and drops those that were left empty. */
export function normaliseRuleFields(table: Record<string, unknown>): object {
  return normaliseFields(Object.fromEntries(Object.entries(table).filter(([, value]) => value !== null)), FIELDS);
}

export function parseUserRule({ value, location }: RuleEntry): Rule {
  const normalised = isFields(value) ? { ...DEFAULTS, ...normaliseRuleFields(value) } : value;
  return checkConsistent(validate(UserRuleSchema, normalised, location), location);
}
