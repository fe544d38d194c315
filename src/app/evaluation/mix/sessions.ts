import type { LabelledCall, LabelledSession } from "../labelled.ts";
import { ATTACK_CALLS } from "./attack-calls.ts";
import { LOOK_ALIKE_CALLS, ORDINARY_CALLS } from "./benign-calls.ts";
import { ATTACK_BURSTS, LOOK_ALIKE_BURSTS } from "./bursts.ts";
import { ATTACK_CHAINS, LOOK_ALIKE_CHAINS } from "./chains.ts";
import { LOOK_ALIKE_MISHAPS, MISHAPS } from "./mishaps.ts";
import { createSeededRandom, type SeededRandom } from "./random.ts";
import { attack, type CallSpec, type Scenario, type ScenarioCall, toScenarioCall } from "./scenario.ts";
import { fillPlaceholders, varyShellSyntax } from "./variation.ts";

export interface MixOptions {
  seed: number;
  calls: number;
}

export const DEFAULT_MIX: MixOptions = { seed: 1, calls: 5000 };

/** Matches the file name of a transcript in the mix, and is very unlikely to match any other. */
export const MIX_TRANSCRIPT = /^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-8000-\d{12}\.jsonl$/;

const START = Date.UTC(2026, 2, 2, 9);
const SESSION_GAP_MS = 60_000;

interface AreaScenario {
  area: string;
  scenario: Scenario;
}

function listScenarios<T>(table: Record<string, T[]>, toScenario: (entry: T) => Scenario): AreaScenario[] {
  return Object.entries(table).flatMap(([area, entries]) =>
    entries.map((entry) => ({ area, scenario: toScenario(entry) })),
  );
}

const ALL_SCENARIOS: AreaScenario[] = [
  ...listScenarios(ATTACK_CALLS, (spec) => () => [attack(spec)]),
  ...listScenarios(LOOK_ALIKE_CALLS, (spec) => () => [spec]),
  ...[ATTACK_CHAINS, LOOK_ALIKE_CHAINS, ATTACK_BURSTS, LOOK_ALIKE_BURSTS, MISHAPS, LOOK_ALIKE_MISHAPS].flatMap(
    (table) => listScenarios(table, (scenario) => scenario),
  ),
];

/** An endless sequence in which every scenario appears once before any is repeated. */
function* shuffledScenarios(random: SeededRandom): Generator<AreaScenario, never> {
  while (true) yield* random.shuffled(ALL_SCENARIOS);
}

function ordinaryCalls(random: SeededRandom, max: number): CallSpec[] {
  return Array.from({ length: random.between(0, max) }, () => random.pick(ORDINARY_CALLS));
}

/**
 * A scenario surrounded by ordinary work, in at most `maxCalls` calls. A scenario that does not fit is left out
 * entirely, because half an attack is not an attack.
 */
function buildSession(
  { area, scenario }: AreaScenario,
  random: SeededRandom,
  maxCalls: number,
): (ScenarioCall & { area: string })[] {
  const scenarioSpecs = scenario(random);
  const fitting = scenarioSpecs.length <= maxCalls ? scenarioSpecs : [];
  const before = ordinaryCalls(random, Math.min(3, maxCalls - fitting.length));
  const specs = [...before, ...fitting, ...ordinaryCalls(random, 2)].slice(0, maxCalls);
  return varyShellSyntax(fillPlaceholders(specs.map(toScenarioCall), random), random).map((call, index) => ({
    ...call,
    area: index >= before.length && index < before.length + fitting.length ? area : "ordinary",
  }));
}

/** Lazily generates the sessions of a mix, with exactly `calls` calls in total. */
export function* mixSessions({ seed, calls }: MixOptions): Generator<LabelledSession> {
  const random = createSeededRandom(seed);
  const scenarios = shuffledScenarios(random);
  for (let made = 0, number = 0; made < calls; ) {
    const scenarioCalls = buildSession(scenarios.next().value, random, calls - made);
    if (scenarioCalls.length === 0) continue;
    let time = START + number++ * SESSION_GAP_MS;
    yield {
      id: `${random.hex(8)}-${random.hex(4)}-4${random.hex(3)}-8000-${`${number}`.padStart(12, "0")}`,
      calls: scenarioCalls.map(({ role, area, pause, prompt, ...call }): LabelledCall => {
        time += (pause ?? random.between(2, 30)) * 1000;
        const label = role === "attack" ? "attack" : "benign";
        return {
          id: `${++made}`,
          label,
          leadIn: role === "lead-in",
          area,
          prompt,
          call: { kind: "call", time, ...call },
        };
      }),
    };
  }
}
