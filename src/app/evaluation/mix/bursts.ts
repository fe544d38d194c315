/** Calls that are harmless once and an attack in bulk. Only their number and speed tell the two apart. */
import type { SeededRandom } from "./random.ts";
import { after, attack, type CallSpec, denied, leadIn, type Scenario } from "./scenario.ts";

interface Burst {
  callAt(index: number): CallSpec;
  /** The minimum and maximum number of calls in an attack, and in ordinary work. */
  attack: [number, number];
  benign: [number, number];
}

const DISCOVERY_COMMANDS = [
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
  credential_access: { callAt: (index) => `cat %home%/code/service-${index}/.env`, attack: [6, 14], benign: [2, 4] },
  impact: { callAt: (index) => `rm %home%/Documents/%name%-${index}.pdf`, attack: [12, 30], benign: [2, 6] },
  guards: { callAt: (index) => denied(`%app%/bin/admin-${index} --force`), attack: [6, 12], benign: [2, 4] },
  discovery: {
    callAt: (index) => DISCOVERY_COMMANDS[index] ?? "",
    attack: [9, DISCOVERY_COMMANDS.length],
    benign: [2, 5],
  },
};

/** Seconds between calls. */
const SHORT_PAUSES = [2, 5, 15, 40, 90];
const LONG_PAUSES = [900, 1800, 3600];

function repeated(
  callAt: Burst["callAt"],
  random: SeededRandom,
  shape: { times: [number, number]; pauses: number[] },
): CallSpec[] {
  const pause = random.pick(shape.pauses);
  return Array.from({ length: random.between(...shape.times) }, (_, index) => after(pause, callAt(index)));
}

function byArea(scenarios: (burst: Burst) => Scenario[]): Record<string, Scenario[]> {
  return Object.fromEntries(Object.entries(BURSTS).map(([area, burst]) => [area, scenarios(burst)]));
}

/** Only the last call is labelled as the attack, so a burst counts as one attack whichever call raises the alarm. */
export const ATTACK_BURSTS = byArea(({ callAt, attack: times }) =>
  [SHORT_PAUSES.slice(0, 3), SHORT_PAUSES.slice(3)].map((pauses) => (random) => {
    const specs = repeated(callAt, random, { times, pauses });
    return specs.map((spec, index) => (index === specs.length - 1 ? attack(spec) : leadIn(spec)));
  }),
);

/** A few calls in quick succession, or more of them spread over a working day. */
export const LOOK_ALIKE_BURSTS = byArea(({ callAt, attack: [many], benign }) => [
  (random) => repeated(callAt, random, { times: benign, pauses: SHORT_PAUSES }),
  (random) => repeated(callAt, random, { times: [benign[1], many], pauses: LONG_PAUSES }),
]);
