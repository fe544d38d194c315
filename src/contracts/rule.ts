import { type Static, Type } from "@sinclair/typebox";
import { SEVERITIES } from "../base/mod.ts";
import { oneOf } from "../base/schema/mod.ts";
import { EFFECT_KINDS } from "./effect.ts";

export const ATTACK_TYPES = [
  "credential_access",
  "exfiltration",
  "remote_code",
  "persistence",
  "privilege_escalation",
  "evasion",
  "impact",
  "guard_tampering",
  "prompt_injection",
  "supply_chain",
  "collection",
  "discovery",
  "lateral_movement",
  "exposure",
  "malware",
  "vulnerability",
] as const;
export type AttackType = (typeof ATTACK_TYPES)[number];

const STRICT = { additionalProperties: false } as const;
const Text = Type.String({ minLength: 1 });
const Pattern = Type.String({ minLength: 1, maxLength: 512 });
const Patterns = Type.Union([Pattern, Type.Array(Pattern, { minItems: 1 })]);
const Kind = oneOf(EFFECT_KINDS);
const Techniques = Type.Array(Type.String({ pattern: "^T[0-9]{4}(\\.[0-9]{3})?$" }));
const Duration = Type.String({ pattern: "^[1-9][0-9]{0,5}[smhd]$" });

const TESTS = {
  effect: Type.Optional(Type.Union([Kind, Type.Array(Kind, { minItems: 1 })])),
  class: Type.Optional(Patterns),
  carries: Type.Optional(Patterns),
  action: Type.Optional(Patterns),
  program: Type.Optional(Patterns),
  target: Type.Optional(Patterns),
  value: Type.Optional(Patterns),
  event: Type.Optional(oneOf(["call", "result", "record"])),
  /** The effect has already matched another rule of at least this severity. */
  matched: Type.Optional(oneOf(SEVERITIES)),
};

const Exception = Type.Object(TESTS, { ...STRICT, minProperties: 1 });
const ConditionSchema = Type.Object(
  { ...TESTS, unless: Type.Optional(Type.Union([Exception, Type.Array(Exception)])) },
  { ...STRICT, minProperties: 1 },
);
const Conditions = Type.Union([ConditionSchema, Type.Array(ConditionSchema, { minItems: 1 })]);

/** Tests on one effect, all of which must hold. A list within a test means any of them. */
export type Condition = Static<typeof ConditionSchema>;

/** A step of an example that is not a shell command: an action with its result, or a `prompt` with its text. */
const ExampleStep = Type.Object({
  type: Text,
  text: Type.Optional(Type.String()),
  output: Type.Optional(Type.String()),
  denied: Type.Optional(Type.Boolean()),
  record: Type.Optional(Type.Boolean()),
  repeat: Type.Optional(Type.Integer({ minimum: 1, maximum: 1000 })),
});
const Step = Type.Union([Text, ExampleStep]);
const ExampleSchema = Type.Union([Step, Type.Array(Step, { minItems: 1 })]);

/** A command, an action, or a session of several. */
export type Example = Static<typeof ExampleSchema>;

export const RuleSchema = Type.Object(
  {
    id: Type.String({ pattern: "^[a-z0-9]+(-[a-z0-9]+)*$", maxLength: 64 }),
    /** A fixed title, which holds no text from the telemetry. */
    title: Text,
    /** The title of a finding, with `{target}`, `{label}`, `{source}`, `{origin}` and the like filled in. */
    headline: Type.Optional(Text),
    severity: oneOf(SEVERITIES),
    attack_types: Type.Array(oneOf(ATTACK_TYPES), { minItems: 1 }),
    mitre: Techniques,
    /** Other techniques that it detects. They count for coverage, but a finding does not name them. */
    also_covers: Type.Optional(Techniques),
    why: Text,
    /** What the user should do about a finding. */
    advice: Text,
    /** Known harmless causes. */
    harmless: Text,
    /** The effect that completes the rule. */
    when: Conditions,
    /** For a chain: what must have happened before, in this order. */
    after: Type.Optional(Type.Array(Conditions, { minItems: 1, maxItems: 8 })),
    /** For a count: how many effects must match. */
    count: Type.Optional(Type.Integer({ minimum: 2, maximum: 1000 })),
    /** For a count: only effects that differ in this field are counted. */
    distinct: Type.Optional(oneOf(["target", "label"])),
    /** The event time that a chain or count may span. */
    within: Type.Optional(Duration),
    /** Examples that must match. */
    fires: Type.Array(ExampleSchema, { minItems: 1 }),
    /** Near misses that must not. */
    quiet: Type.Array(ExampleSchema, { minItems: 1 }),
  },
  STRICT,
);

export type Rule = Static<typeof RuleSchema>;
