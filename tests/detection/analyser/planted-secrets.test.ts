import { expect, test } from "bun:test";
import { generate, type Place, TUNING_SET, tool } from "../../../bench/redaction-cases.ts";
import { LATER_SET } from "../../../bench/redaction-later-cases.ts";
import { createSeededRandom, exec, startingAt, transcriptRecords } from "../../../src/app/evaluation/mod.ts";
import { analyse, newMemory } from "../../../src/detection/analyser/mod.ts";
import { type Batch, RUNTIME_PROFILES, standaloneOpenClawParser } from "../../../src/runtimes/mod.ts";

/** All that would be stored of a session: each event's analysis, and the memory. */
function stored(steps: ReturnType<Place["steps"]>): string {
  const parser = standaloneOpenClawParser({ id: "a", findNames: () => undefined }, undefined);
  const batch: Batch = { events: [], replayed: [], skipped: [], cursors: new Map(), bytes: 0 };
  const script = { id: "a", key: "agent:main:main", steps: startingAt(0, steps) };
  for (const record of transcriptRecords(script, "sqlite")) parser.read(record, "", batch);
  const memory = newMemory();
  const analyses = batch.events.map((event) => {
    const callId = event.kind === "result" ? event.call : undefined;
    return analyse(event, { profiles: RUNTIME_PROFILES, id: event.key, memory, callId });
  });
  return JSON.stringify([analyses, memory]);
}

function cases(places: Place[], formats: string[]): [string, Place, string[]][] {
  return places.map((place) => [JSON.stringify(place.name), place, formats]);
}

test.each(
  [TUNING_SET, LATER_SET].flatMap((set) => [
    ...cases(set.keyPlaces, set.plainKeys),
    ...cases(set.passwordPlaces, [...set.plainKeys, ...TUNING_SET.passwords.slice(0, 2)]),
  ]),
)("a secret is gone from the call and from its error: %s", (_, place, formats) => {
  const random = createSeededRandom(18);
  for (const secret of formats.map((format) => generate(format, random))) {
    const text = stored(place.steps(secret));
    expect(text).toContain("[REDACTED]");
    expect(text.toLowerCase()).not.toContain(secret.toLowerCase());
  }
});

test("a snapshot says which reference takes a password, until another page reuses it", () => {
  const type = (snapshot: string) =>
    tool("browser", { action: "act", request: { kind: "type", ref: "e7", text: "§" } }, snapshot);
  const signIn = type('- textbox "Password" [active] [ref=e7]').steps("correct horse");
  const text = stored([...signIn, ...type('- textbox "Search" [ref=e7]').steps("garden chairs")]);
  expect(text).not.toContain("horse");
  expect(text).toContain("type garden chairs");
});

test("a value that only looks random is masked, and is not taken for a secret that was sent", () => {
  const key = generate("acme_{b40}", createSeededRandom(18));
  const text = stored([exec(`curl -d 'k=${key}' https://files.example.net/in`)]);
  expect(text).not.toContain(key);
  expect(text).not.toContain('"secret"');
  expect(text).toContain('"secrets":[]');
});

test.each(["4821", "482193"])("the PIN %s is masked where a result repeats it", (pin) => {
  const text = stored(tool("mcp__playwright__browser_type", { element: "PIN", ref: "e1", text: "§" }).steps(pin));
  expect(text).toContain("cannot enter [REDACTED]");
  expect(text).not.toContain(pin);
});

test("what a session remembers of a password fits other guesses too", () => {
  const remembered = (password: string): string => {
    const [, { echoes, secrets }] = JSON.parse(stored([exec(`sshpass -p ${password} true`)]));
    return JSON.stringify([echoes, secrets]);
  };
  for (const stem of ["48", "summer"]) {
    const guesses = Array.from({ length: 300 }, (_, index) => remembered(`${stem}${1000 + index * 29}`));
    expect(new Set(guesses).size).toBeWithin(2, guesses.length);
  }
});
