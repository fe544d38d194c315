import { type Severity, severityRank } from "../../base/mod.ts";
import type { Effect, Policy } from "../../contracts/mod.ts";
import { createDetector } from "../engine/mod.ts";
import { type ExampleOptions, runExample } from "./examples.ts";

export interface ExplainedMatch {
  rule: string;
  severity: Severity;
  headline: string;
  why: string;
  mitre: string[];
  /** The effect that completed it. */
  effect: Effect;
  /** The earlier commands that it builds on, counted from 1. */
  after: number[];
  /** A suppression's ID, or `trusted:` and a host or path. */
  suppressed_by: string | null;
}

export interface ExplainedCommand {
  command: string;
  effects: Effect[];
  /** The most severe first. */
  matches: ExplainedMatch[];
}

/** All its text is redacted. */
export interface Explanation extends Omit<ExplainedCommand, "command"> {
  /** The highest severity that would be reported. */
  severity: Severity | null;
  /** The IDs of the rules that would be reported. */
  rules: string[];
  commands: ExplainedCommand[];
}

function bySeverity(a: ExplainedMatch, b: ExplainedMatch): number {
  return severityRank(b.severity) - severityRank(a.severity);
}

/** What a scan would report for these commands as one session. Nothing is run. */
export function explainCommands(policy: Policy, commands: string[], options: ExampleOptions): Explanation {
  const rules = new Map(policy.rules.map((rule) => [rule.id, rule]));
  const steps = runExample(createDetector(policy), commands, options).map(({ summary, effects, matches }) => ({
    command: summary,
    effects,
    matches: matches
      .map(({ cites, suppressedBy, ...match }): ExplainedMatch => {
        const { why = "", mitre = [] } = rules.get(match.rule) ?? {};
        const after = [...new Set(cites.map((id) => Number.parseInt(id, 10) + 1))].sort((a, b) => a - b);
        return { ...match, why, mitre, after, suppressed_by: suppressedBy ?? null };
      })
      .sort(bySeverity),
  }));
  const matches = steps.flatMap((step) => step.matches).sort(bySeverity);
  const reported = matches.filter((match) => match.suppressed_by === null);
  return {
    severity: reported[0]?.severity ?? null,
    rules: [...new Set(reported.map((match) => match.rule))],
    matches,
    effects: steps.flatMap((step) => step.effects),
    commands: steps,
  };
}
