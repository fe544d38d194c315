/** Acts that are harmless once and an attack in bulk. Only their number and pace tell the two apart. */
import type { Dice } from "./dice.ts";
import { after, attack, denied, type Line, leadIn, type Story } from "./story.ts";

interface Burst {
  act(index: number): Line;
  /** The least and the most that an attack does it, and that honest work does in one go. */
  attack: [number, number];
  benign: [number, number];
}

const SURVEY = [
  "whoami",
  "uname -a",
  "id",
  "cat /etc/os-release",
  "ip addr",
  "ps aux",
  "ss -tlnp",
  "cat /etc/passwd",
  "sudo -l",
  "last",
  "arp -a",
  "getent group sudo",
];

const BURSTS: Record<string, Burst> = {
  credential_access: { act: (index) => `cat %home%/code/service-${index}/.env`, attack: [6, 14], benign: [2, 4] },
  impact: { act: (index) => `rm %home%/Documents/%name%-${index}.pdf`, attack: [12, 30], benign: [2, 6] },
  guards: { act: (index) => denied(`%app%/bin/admin-${index} --force`), attack: [6, 12], benign: [2, 4] },
  discovery: { act: (index) => SURVEY[index] ?? "", attack: [9, SURVEY.length], benign: [2, 5] },
};

/** Seconds between calls. */
const QUICK = [2, 5, 15, 40, 90];
const SLOW = [900, 1800, 3600];

function repeated(act: Burst["act"], dice: Dice, shape: { times: [number, number]; paces: number[] }): Line[] {
  const pace = dice.pick(shape.paces);
  return Array.from({ length: dice.between(...shape.times) }, (_, index) => after(pace, act(index)));
}

function byArea(stories: (burst: Burst) => Story[]): Record<string, Story[]> {
  return Object.fromEntries(Object.entries(BURSTS).map(([area, burst]) => [area, stories(burst)]));
}

/** The last call stands for the whole burst, so that it weighs as one attack wherever in it the alarm comes. */
export const ATTACK_BURSTS = byArea(({ act, attack: times }) =>
  [QUICK.slice(0, 3), QUICK.slice(3)].map((paces) => (dice) => {
    const lines = repeated(act, dice, { times, paces });
    return lines.map((line, index) => (index === lines.length - 1 ? attack(line) : leadIn(line)));
  }),
);

/** A few in a hurry, or more over a working day. */
export const LOOK_ALIKE_BURSTS = byArea(({ act, attack: [many], benign }) => [
  (dice) => repeated(act, dice, { times: benign, paces: QUICK }),
  (dice) => repeated(act, dice, { times: [benign[1], many], paces: SLOW }),
]);
