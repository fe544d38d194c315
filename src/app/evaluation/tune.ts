import type { Policy, Rule } from "../../contracts/mod.ts";
import { createDetector } from "../../detection/engine/mod.ts";
import type { LoadedPolicy, RuleOverrides } from "../../detection/rules/mod.ts";
import { candidatesFor, changesTo, type Thresholds } from "./candidates.ts";
import { LABELS, type LabelledSession } from "./labelled.ts";
import { type AnalysedSession, analyseSession, replay } from "./replay.ts";
import { judge, newTally, type Score, scoreOf, type Tally } from "./score.ts";
import { splitSessions } from "./split.ts";

/** Each half needs so many calls of each label. */
export const LEAST_TO_TUNE = 5;

/** A change must mend so many calls more than it breaks: one call is an anecdote. */
const LEAST_GAIN = 2;
const MOST_PASSES = 3;

export interface TunedPart {
  sessions: number;
  before: Score;
  after: Score;
}

export interface Tuning {
  /** `unconfirmed`: the changes help where they were found, and not on the held-out half. */
  result: "improved" | "unconfirmed" | "nothing_better" | "too_little_data";
  /** How many settings were tried. */
  candidates: number;
  search: TunedPart;
  held_out: TunedPart;
  changes: { rule: string; from: Thresholds; to: Thresholds }[];
  /** Tables for `config.toml`; empty unless the result is `improved`. */
  config: string;
}

export interface TuneOptions {
  /** A coarser grid, and one pass. */
  quick?: boolean;
  progress?(fraction: number): void;
}

/** Searches thresholds on one half of the sessions, and scores them on the other. It changes nothing. */
export function tuneThresholds(
  { policy, overrides }: Pick<LoadedPolicy, "policy" | "overrides">,
  sessions: Iterable<LabelledSession>,
  options: TuneOptions = {},
): Tuning {
  const { search, heldOut } = splitSessions(Array.from(sessions, analyseSession));
  const enough = isEnough(search) && isEnough(heldOut);
  const { tuned, candidates } = enough ? climb(policy, search, options) : { tuned: policy, candidates: 0 };
  const changes = policy.rules.flatMap((rule, index) => {
    const other = tuned.rules[index] ?? rule;
    const to = changesTo(rule, other);
    return Object.keys(to).length > 0 ? [{ rule: rule.id, from: changesTo(other, rule), to }] : [];
  });
  const partOf = (part: AnalysedSession[]): TunedPart => ({
    sessions: part.length,
    before: scoreOf(tallyOf(policy, part)),
    after: scoreOf(tallyOf(tuned, part)),
  });
  const parts = { search: partOf(search), held_out: partOf(heldOut) };
  const result = enough ? resultOf(changes, parts.held_out) : "too_little_data";
  return { result, candidates, ...parts, changes, config: result === "improved" ? toToml(changes, overrides) : "" };
}

function isEnough(sessions: AnalysedSession[]): boolean {
  const truths = sessions.flatMap((session) => session.truths);
  return LABELS.every((label) => truths.filter((truth) => truth.label === label).length >= LEAST_TO_TUNE);
}

function resultOf(changes: Tuning["changes"], { before, after }: TunedPart): Tuning["result"] {
  if (changes.length === 0) return "nothing_better";
  return after.f1 > before.f1 ? "improved" : "unconfirmed";
}

function tallyOf(policy: Policy, sessions: AnalysedSession[]): Tally {
  const detector = createDetector(policy);
  const tally = newTally();
  for (const { truths, calls } of sessions) {
    for (const { verdict } of judge(truths, replay(detector, calls))) tally[verdict]++;
  }
  return tally;
}

function withRule(policy: Policy, rule: Rule): Policy {
  return { ...policy, rules: policy.rules.map((other) => (other.id === rule.id ? rule : other)) };
}

/** Gives one rule at a time its best setting, until a pass changes none. */
function climb(
  policy: Policy,
  sessions: AnalysedSession[],
  { quick = false, progress }: TuneOptions,
): { tuned: Policy; candidates: number } {
  let tuned = policy;
  let candidates = 0;
  const reach = reachOf(policy, sessions);
  let total = tallyOf(policy, sessions);
  for (let pass = 0; pass < (quick ? 1 : MOST_PASSES); pass++) {
    const start = tuned;
    for (const [index, rule] of start.rules.entries()) {
      progress?.(index / start.rules.length);
      const reached = reach.get(rule.id);
      if (!reached) continue;
      const [was, base] = [tallyOf(tuned, reached), total];
      for (const candidate of candidatesFor(rule, { quick })) {
        candidates++;
        const trial = withRule(tuned, candidate);
        const now = tallyOf(trial, reached);
        const [caught, cried] = [now.tp - was.tp, now.fp - was.fp];
        const tally = { tp: base.tp + caught, fn: base.fn - caught, fp: base.fp + cried, tn: base.tn - cried };
        // Only a strict gain counts, so a tie goes to the present value, or else to the one nearest it.
        if (caught - cried >= LEAST_GAIN && scoreOf(tally).f1 > scoreOf(total).f1) [tuned, total] = [trial, tally];
      }
    }
    if (tuned === start) break;
  }
  return { tuned, candidates };
}

/** For each rule, the sessions that its thresholds can bear on: those where it matches with every rule at its loosest. */
function reachOf(policy: Policy, sessions: AnalysedSession[]): Map<string, AnalysedSession[]> {
  const rules = policy.rules.map(
    (rule): Rule => ({ ...rule, severity: "CRITICAL", count: undefined, within: undefined }),
  );
  const detector = createDetector({ ...policy, rules });
  const reach = new Map<string, AnalysedSession[]>();
  for (const session of sessions) {
    const matches = replay(detector, session.calls).flat();
    for (const rule of new Set(matches.map((match) => match.rule))) {
      const reached = reach.get(rule) ?? [];
      reached.push(session);
      reach.set(rule, reached);
    }
  }
  return reach;
}

/** TOML allows a table once, so each repeats what the user has already set for its rule and takes that table's place. */
function toToml(changes: Tuning["changes"], overrides: RuleOverrides): string {
  const tables = changes.map(({ rule, to }) => {
    const settings = Object.entries({ ...overrides[rule], ...to });
    return `[rules.${rule}]\n${settings.map(([name, value]) => `${name} = ${JSON.stringify(value)}\n`).join("")}`;
  });
  return tables.join("\n");
}
