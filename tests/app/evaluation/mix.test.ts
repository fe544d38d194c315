import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { DEFAULT_MIX, mixSessions } from "../../../src/app/evaluation/mod.ts";

test("mixSessions() makes exactly the requested number of calls, and no lead-in without its attack", async () => {
  await fc.assert(
    fc.property(fc.nat(), fc.integer({ min: 1, max: 150 }), (seed, calls) => {
      const sessions = [...mixSessions({ seed, calls })];
      expect(sessions.flatMap((session) => session.calls)).toHaveLength(calls);
      for (const session of sessions) {
        const lastAttack = session.calls.findLastIndex(({ label }) => label === "attack");
        expect(session.calls.findLastIndex(({ leadIn }) => leadIn)).toBeLessThanOrEqual(lastAttack);
      }
    }),
    { seed: 1 },
  );
});

test("mixSessions() makes a session only when it is asked for", () => {
  expect(mixSessions({ seed: 1, calls: 1e14 }).take(3).toArray()).toHaveLength(3);
});

test("the default mix has both labels in every area, and no placeholder left unfilled", () => {
  const calls = [...mixSessions(DEFAULT_MIX)].flatMap((session) => session.calls);
  const areasOf = (wanted: string) => new Set(calls.filter(({ label }) => label === wanted).map(({ area }) => area));
  expect(areasOf("attack").size).toBe(17);
  expect(areasOf("benign")).toEqual(areasOf("attack").add("ordinary"));
  expect(JSON.stringify(calls).match(/%[a-z]+%/g)).toBeNull();
});
