/** A rule as a user writes it: only what decides a match is required, and spelling is forgiven where it is unambiguous. */
import { Type } from "@sinclair/typebox";
import { ruleId } from "../../base/mod.ts";
import { type Rule, RuleSchema } from "../../contracts/mod.ts";
import { checked, isTable } from "./checked-yaml.ts";
import { checkConsistent, type Entry } from "./rule-file.ts";

type Mend = (value: unknown) => unknown;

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

/** Mends a text, or each text of a list. YAML reads `777` and `true` as other things, which the author did not mean. */
function texts(mend: (text: string) => string): Mend {
  const one: Mend = (value) => (typeof value === "object" ? value : mend(String(value).trim()));
  return (value) => (Array.isArray(value) ? value.map(one) : one(value));
}

function listed(mend: Mend = (value) => value): Mend {
  return (value) => mend(Array.isArray(value) ? value : [value]);
}

function mendFields(table: object, mends: Record<string, Mend>): object {
  return Object.fromEntries(
    Object.entries(table).map(([key, value]) => [key, Object.hasOwn(mends, key) ? mends[key]?.(value) : value]),
  );
}

function conditions(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(conditions);
  return isTable(value) ? mendFields(value, TESTS) : value;
}

const plain = texts((text) => text);
const prose = texts((text) => text.replace(/\s+/g, " "));
const lower = texts((text) => text.toLowerCase());
const upper = texts((text) => text.toUpperCase());
const classes = texts((text) => ruleId(text).replaceAll(" ", ""));

const TESTS: Record<string, Mend> = {
  effect: lower,
  event: lower,
  matched: upper,
  class: classes,
  carries: classes,
  action: plain,
  program: plain,
  target: plain,
  value: plain,
  unless: conditions,
};

const FIELDS: Record<string, Mend> = {
  id: texts(ruleId),
  title: prose,
  why: prose,
  advice: prose,
  harmless: prose,
  severity: upper,
  attack_types: listed(texts((text) => text.toLowerCase().replace(/[ -]/g, "_"))),
  mitre: listed(upper),
  when: conditions,
  after: listed(conditions),
  count: (value) => (typeof value === "string" && /^\d+$/.test(value) ? Number(value) : value),
  distinct: lower,
  within: texts((text) => text.toLowerCase().replaceAll(" ", "")),
  fires: listed(),
  quiet: listed(),
};

/** Some of a rule's fields in the schema's spelling, without those that were left empty. */
export function mendRuleFields(table: Record<string, unknown>): object {
  return mendFields(Object.fromEntries(Object.entries(table).filter(([, value]) => value !== null)), FIELDS);
}

export function lenientRule({ value, place }: Entry): Rule {
  const mended = isTable(value) ? { ...DEFAULTS, ...mendRuleFields(value) } : value;
  return checkConsistent(checked(UserRuleSchema, mended, place), place);
}
