/** Runs commands and actions through the real analyser and engine, as one session, with no store. */

import { SecopsError } from "../../base/mod.ts";
import type { Action, AgentEvent, Effect, Example, Match, Policy, Rule } from "../../contracts/mod.ts";
import { analyse, newMemory, type RuntimeProfile } from "../analyser/mod.ts";
import { createDetector, type Detector, newDetectorState } from "../engine/mod.ts";
import { createPolicy } from "./load-policy.ts";

export interface ExampleOptions {
  /** What is known about the agent runtimes. */
  profiles: readonly RuntimeProfile[];
  /** The home folder and working folder that the commands are taken to run in. */
  home?: string;
  cwd?: string;
}

/** What one step of an example did. */
export interface StepOutcome {
  summary: string;
  effects: Effect[];
  matches: Match[];
}

export interface ExampleFailure {
  rule: string;
  expected: "fires" | "quiet";
  example: Example;
  /** The effects that the example produced. */
  effects: Effect[];
}

type Step = Exclude<Example, unknown[]>;

const STEP_MS = 1000;

function toEvents(step: Step, index: number, options: ExampleOptions): AgentEvent[] {
  const { home = "/home/dev", cwd = "/home/dev/project" } = options;
  const given: Exclude<Step, string> = typeof step === "string" ? { type: "shell", ...{ command: step } } : step;
  const { output, denied, record, repeat: _, ...action } = given;
  const base = {
    session: { runtime: "example", id: "example", thread: "" },
    key: `${index}`,
    time: index * STEP_MS,
    locator: "",
  };
  if (given.type === "prompt") return [{ ...base, kind: "prompt", text: given.text ?? "", human: true }];
  const what = {
    tool: given.type,
    text: typeof step === "string" ? step : JSON.stringify(action),
    actions: [action as Action],
  };
  if (record) return [{ ...base, ...what, kind: "record" }];
  return [
    { ...base, ...what, home, cwd, kind: "call", counted: true },
    {
      ...base,
      kind: "result",
      key: `${index}.result`,
      call: base.key,
      outcome: denied ? "denied" : "succeeded",
      output: output ?? "",
    },
  ];
}

export function runExample(detector: Detector, example: Example, options: ExampleOptions): StepOutcome[] {
  const memory = newMemory();
  const state = newDetectorState();
  const steps = [example]
    .flat()
    .flatMap((step): Step[] => Array(typeof step === "string" ? 1 : (step.repeat ?? 1)).fill(step));
  return steps.map((step, index) => {
    const outcome: StepOutcome = { summary: "", effects: [], matches: [] };
    for (const event of toEvents(step, index, options)) {
      const { key: id, kind, time } = event;
      const { summary, effects } = analyse(event, { id, memory, callId: `${index}`, profiles: options.profiles });
      outcome.summary ||= summary;
      outcome.effects.push(...effects);
      outcome.matches.push(
        ...detector.step(state, { id, kind, time, readAt: Date.now(), effects, text: () => summary }),
      );
    }
    return outcome;
  });
}

/**
 * The examples of these rules that do not behave as stated. All of the policy's rules apply, but nothing is suppressed.
 */
export function failingExamples(policy: Policy, rules: readonly Rule[], options: ExampleOptions): ExampleFailure[] {
  const detector = createDetector(createPolicy(policy.rules));
  const tryExample = (rule: Rule, example: Example): StepOutcome[] => {
    try {
      return runExample(detector, example, options);
    } catch (cause) {
      // The schema leaves an action's own fields unchecked.
      throw new SecopsError(`Cannot try an example of ${rule.id}: ${JSON.stringify(example)} is malformed`, { cause });
    }
  };
  return rules.flatMap((rule) =>
    (["fires", "quiet"] as const).flatMap((expected) =>
      rule[expected].flatMap((example): ExampleFailure[] => {
        const steps = tryExample(rule, example);
        const fired = steps.some(({ matches }) => matches.some((match) => match.rule === rule.id));
        if (fired === (expected === "fires")) return [];
        return [{ rule: rule.id, expected, example, effects: steps.flatMap(({ effects }) => effects) }];
      }),
    ),
  );
}
