/** Matches a policy's rules against the effects of each event in a session. */
import { lazy, severityRank } from "../../base/mod.ts";
import type { Effect, Match, Origin, Policy, Rule, StoredEvent } from "../../contracts/mod.ts";
import { advanceChain, advanceCount, completedChain, type DetectorState } from "./chains-and-counts.ts";
import { type ConditionTest, compileConditions, type EffectContext, oneOrMany, originPicker } from "./condition.ts";
import { createDenylistMarker, indexPackages, type PackageLookup } from "./denylist.ts";
import { fillHeadline, noteLaterCommand } from "./headline.ts";
import { indexRules } from "./rule-index.ts";
import { findLinkSuppression, findSuppression } from "./suppression.ts";

export interface DetectedEvent {
  id: string;
  kind: StoredEvent["kind"];
  /** Epoch milliseconds. */
  time: number;
  /** When we read it; a suppression covers what was read before it expired. */
  readAt: number;
  /** Names the sub-agent whose event it is. An agent and its sub-agents share one state. */
  thread?: string;
  effects: readonly Effect[];
  /** Returns the event's redacted text. Without it, a suppression that names a call covers nothing. */
  text?: () => string | undefined;
}

export interface Detector {
  /** The rules that this event completes, each at most once. Call it in transcript order; it updates the state. */
  step(state: DetectorState, event: DetectedEvent): Match[];
}

interface RuleTests {
  when: ConditionTest;
  after: ConditionTest[];
  origins: (effect: Effect) => Origin[];
}

interface CompiledRule {
  rule: Rule;
  tests: () => RuleTests;
}

function compileRule(rule: Rule): CompiledRule {
  const tests = lazy(() => ({
    when: compileConditions(rule.when),
    after: (rule.after ?? []).map(compileConditions),
    origins: originPicker(rule.when),
  }));
  return { rule, tests };
}

function buildsOnMatch({ rule }: CompiledRule): boolean {
  return oneOrMany(rule.when).some((condition) => condition.matched !== undefined);
}

/** Where a detector looks things up. A process that judges one event need never load most of them. */
export interface PolicyLookup {
  /** At least the rules that an effect of this kind can complete or advance, in the policy's order. */
  rules(kind: Effect["kind"]): Rule[];
  packages: PackageLookup;
}

/** The kinds of effect that can complete or advance a rule. Undefined if any can. */
export function effectKindsOf({ when, after = [] }: Rule): string[] | undefined {
  const kinds = [when, ...after].flat().flatMap(({ effect }) => effect);
  return kinds.every((kind) => kind !== undefined) ? [...new Set(kinds)] : undefined;
}

/** Throws if a rule or a denied package is malformed. */
export function createDetector(policy: Policy): Detector {
  for (const rule of policy.rules) compileRule(rule).tests();
  return createLazyDetector(policy, {
    rules: () => policy.rules,
    packages: indexPackages(policy.deniedPackages ?? []),
  });
}

/** For a policy that `createDetector` has accepted before. `lookup` takes the place of its rules and denied packages. */
export function createLazyDetector(policy: Policy, lookup: PolicyLookup): Detector {
  const rulesFor = indexRules(
    (kind) => {
      const all = lookup.rules(kind).map(compileRule);
      // Rules that build on other rules' matches go last.
      return [...all.filter((rule) => !buildsOnMatch(rule)), ...all.filter(buildsOnMatch)];
    },
    ({ rule }) => oneOrMany(rule.when),
  );
  const chainsFor = indexRules(
    (kind) =>
      lookup
        .rules(kind)
        .filter(({ after }) => after)
        .map(compileRule),
    ({ rule }) => rule.after?.flat() ?? [],
  );
  const markDenied = createDenylistMarker(policy.deniedHosts ?? [], lookup.packages);

  function tryRule(
    compiled: CompiledRule,
    context: EffectContext,
    { state, event }: { state: DetectorState; event: DetectedEvent },
  ): Match | undefined {
    const { rule } = compiled;
    const { effect } = context;
    if (!compiled.tests().when(context)) return undefined;
    const links = rule.after ? completedChain(state, rule, event) : [];
    if (!links) return undefined;
    const origins = compiled.tests().origins(effect);
    const { id, time, thread, readAt, text } = event;
    const suppression =
      findSuppression(policy, { rule: rule.id, effect, origins, readAt, text }) ??
      links.find((link) => link.silencedBy)?.silencedBy;
    const target = effect[rule.distinct ?? "target"] ?? effect.target;
    const counted = rule.count ? advanceCount(state, rule, { id, time, thread, target, silencedBy: suppression }) : [];
    if (!counted) return undefined;
    const suppressedBy = suppression ?? counted.findLast((link) => link.silencedBy)?.silencedBy;

    const flow = effect.carries?.flatMap((origin) => origin.via ?? []) ?? [];
    const cites = [...new Set([...links, ...counted].map((link) => link.id).concat(flow))].filter(
      (cited) => cited !== id,
    );
    const fields = { effect, origin: origins[0], match: context.match?.headline, first: links[0]?.target };
    const headline = noteLaterCommand((rule.headline && fillHeadline(rule.headline, fields)) || rule.title, effect);
    return { rule: rule.id, severity: rule.severity, headline, effect, cites, ...(suppressedBy && { suppressedBy }) };
  }

  function step(state: DetectorState, event: DetectedEvent): Match[] {
    const matches = new Map<string, Match>();
    for (const plain of event.effects) {
      const effect = markDenied(plain, event.readAt);
      const context: EffectContext = { effect, event: event.kind };
      for (const compiled of rulesFor(effect)) {
        const match = tryRule(compiled, context, { state, event });
        if (!match) continue;
        // A suppressed match must not hide an unsuppressed one of the same rule in the same command.
        const earlier = matches.get(match.rule);
        if (!earlier || (earlier.suppressedBy && !match.suppressedBy)) matches.set(match.rule, match);
        const outranks = severityRank(match.severity) > (context.match ? severityRank(context.match.severity) : -1);
        // Other rules can still build on a suppressed match: an act that is expected alone is not expected after
        // planted instructions.
        if (outranks && !buildsOnMatch(compiled)) context.match = match;
      }
      for (const { rule, tests } of chainsFor(effect)) {
        const { after } = tests();
        // Later links first, so that one effect is not two links of the same chain.
        for (let position = after.length - 1; position >= 0; position--) {
          if (!after[position]?.(context)) continue;
          const link = { id: event.id, time: event.time, thread: event.thread, target: effect.target };
          advanceChain(state, rule, { position, link: { ...link, silencedBy: findLinkSuppression(policy, effect) } });
        }
      }
    }
    return [...matches.values()];
  }

  return { step };
}
