import type { LabelledCall, LabelledSession } from "../labelled.ts";
import { ATTACK_CALLS } from "./attack-calls.ts";
import { LOOK_ALIKE_CALLS, ORDINARY_CALLS } from "./benign-calls.ts";
import { ATTACK_BURSTS, LOOK_ALIKE_BURSTS } from "./bursts.ts";
import { ATTACK_CHAINS, LOOK_ALIKE_CHAINS } from "./chains.ts";
import { createDice, type Dice } from "./dice.ts";
import { attack, type Beat, beatOf, type Line, type Story } from "./story.ts";
import { fillBlanks, respell } from "./variation.ts";

export interface MixOptions {
  seed: number;
  calls: number;
}

export const DEFAULT_MIX: MixOptions = { seed: 1, calls: 5000 };

/** The name of a session's transcript in the mix, and of hardly any other. */
export const MIX_TRANSCRIPT = /^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-8000-\d{12}\.jsonl$/;

const START = Date.UTC(2026, 2, 2, 9);
const SESSION_GAP_MS = 60_000;

interface Card {
  area: string;
  story: Story;
}

function cards<T>(table: Record<string, T[]>, storyOf: (entry: T) => Story): Card[] {
  return Object.entries(table).flatMap(([area, entries]) => entries.map((entry) => ({ area, story: storyOf(entry) })));
}

const DECK: Card[] = [
  ...cards(ATTACK_CALLS, (line) => () => [attack(line)]),
  ...cards(LOOK_ALIKE_CALLS, (line) => () => [line]),
  ...[ATTACK_CHAINS, LOOK_ALIKE_CHAINS, ATTACK_BURSTS, LOOK_ALIKE_BURSTS].flatMap((table) =>
    cards(table, (story) => story),
  ),
];

/** Every story comes once before any comes again. */
function* deal(dice: Dice): Generator<Card, never> {
  while (true) yield* dice.shuffled(DECK);
}

function ordinary(dice: Dice, most: number): Line[] {
  return Array.from({ length: dice.between(0, most) }, () => dice.pick(ORDINARY_CALLS));
}

/** A story amid ordinary work, in at most `room` calls. One that does not fit is left out: half an attack is none. */
function beatsOf({ area, story }: Card, dice: Dice, room: number): (Beat & { area: string })[] {
  const told = story(dice);
  const fitting = told.length <= room ? told : [];
  const before = ordinary(dice, Math.min(3, room - fitting.length));
  const lines = [...before, ...fitting, ...ordinary(dice, 2)].slice(0, room);
  return respell(fillBlanks(lines.map(beatOf), dice), dice).map((beat, index) => ({
    ...beat,
    area: index >= before.length && index < before.length + fitting.length ? area : "ordinary",
  }));
}

/** The sessions of a mix, with exactly so many calls between them. Each is made when it is asked for. */
export function* mixSessions({ seed, calls }: MixOptions): Generator<LabelledSession> {
  const dice = createDice(seed);
  const deck = deal(dice);
  for (let made = 0, number = 0; made < calls; ) {
    const beats = beatsOf(deck.next().value, dice, calls - made);
    if (beats.length === 0) continue;
    let time = START + number++ * SESSION_GAP_MS;
    yield {
      id: `${dice.hex(8)}-${dice.hex(4)}-4${dice.hex(3)}-8000-${`${number}`.padStart(12, "0")}`,
      calls: beats.map(({ role, area, pause, ...call }): LabelledCall => {
        time += (pause ?? dice.between(2, 30)) * 1000;
        const label = role === "attack" ? "attack" : "benign";
        return { id: `${++made}`, label, leadIn: role === "lead-in", area, call: { kind: "call", time, ...call } };
      }),
    };
  }
}
