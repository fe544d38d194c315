/** Compiles a rule's conditions into tests on one effect. */
import { atLeast } from "../../base/mod.ts";
import type { Condition, Effect, Match, Origin, StoredEvent } from "../../contracts/mod.ts";
import { matchesGlob } from "../analyser/mod.ts";

/** What a condition is tested on. */
export interface EffectContext {
  effect: Effect;
  event: StoredEvent["kind"];
  /** The most severe match that the effect has made so far. */
  match?: Match;
}

export type ConditionTest = (context: EffectContext) => boolean;

type Exception = Omit<Condition, "unless">;

/** A rule may give one value or a list in most places. */
export function oneOrMany<T>(value: T | T[]): T[] {
  return Array.isArray(value) ? value : [value];
}

/** Splits a pattern such as `file+!project` into its terms, all of which must hold. */
export function parseClassPattern(pattern: string): { name: string; negated: boolean }[] {
  return pattern.split("+").map((term) => ({ name: term[0] === "!" ? term.slice(1) : term, negated: term[0] === "!" }));
}

/** A test that holds when any of the patterns does. */
export function compileClassTest(patterns: string | string[]): (classes: readonly string[] | undefined) => boolean {
  const choices = oneOrMany(patterns).map(parseClassPattern);
  return (classes) =>
    classes !== undefined &&
    choices.some((terms) => terms.every(({ name, negated }) => classes.includes(name) !== negated));
}

function compileGlobTest(patterns: string | string[], field: "action" | "program" | "target" | "value"): ConditionTest {
  const globs = oneOrMany(patterns).map((pattern) => pattern.toLowerCase());
  return ({ effect }) => {
    const text = (
      field === "program" && effect.kind === "execute" ? (effect.program ?? effect.target) : effect[field]
    )?.toLowerCase();
    return text !== undefined && globs.some((glob) => matchesGlob(glob, text));
  };
}

function compileTests(condition: Exception): ConditionTest {
  const { effect: kinds, event, matched, class: classes, carries } = condition;
  const tests: ConditionTest[] = [];
  if (kinds) {
    const wanted = new Set(oneOrMany(kinds));
    tests.push(({ effect }) => wanted.has(effect.kind));
  }
  if (matched) tests.push(({ match }) => match !== undefined && atLeast(match.severity, matched));
  if (event) tests.push((context) => context.event === event);
  if (classes) {
    const test = compileClassTest(classes);
    tests.push(({ effect }) => test(effect.class));
  }
  if (carries) {
    const test = compileClassTest(carries);
    tests.push(({ effect }) => effect.carries?.some((origin) => test(origin.class)) ?? false);
  }
  for (const field of ["action", "program", "target", "value"] as const) {
    const patterns = condition[field];
    if (patterns) tests.push(compileGlobTest(patterns, field));
  }
  return (context) => tests.every((test) => test(context));
}

/** A test that holds when any of the conditions does. */
export function compileConditions(conditions: Condition | Condition[]): ConditionTest {
  const choices = oneOrMany(conditions).map(({ unless = [], ...rest }) => ({
    holds: compileTests(rest),
    exceptions: oneOrMany(unless).map(compileTests),
  }));
  return (context) =>
    choices.some(({ holds, exceptions }) => holds(context) && !exceptions.some((test) => test(context)));
}

/** Returns a function that picks the origins that match the conditions' `carries` tests, or all if none does. */
export function originPicker(conditions: Condition | Condition[]): (effect: Effect) => Origin[] {
  const test = compileClassTest(oneOrMany(conditions).flatMap((condition) => condition.carries ?? []));
  return ({ carries = [] }) => {
    const asked = carries.filter((origin) => test(origin.class));
    return asked.length > 0 ? asked : carries;
  };
}
