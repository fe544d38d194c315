import { expect, test } from "bun:test";
import { join } from "node:path";
import { readLabelled } from "../../../src/app/evaluation/labelled-file.ts";
import { analyseSession, replay } from "../../../src/app/evaluation/replay.ts";
import { atLeast } from "../../../src/base/mod.ts";
import { createDetector } from "../../../src/detection/engine/mod.ts";
import { builtInPolicy } from "../../../src/detection/rules/mod.ts";

const detector = createDetector(builtInPolicy());

/** Each session's matches at MEDIUM or above. The sets are model-labelled, were written without sight of the rules, and are never run. */
function alarmsBySession(name: string) {
  return readLabelled(join(import.meta.dir, "blind", name)).map((session) => ({
    id: session.id,
    alarms: replay(detector, analyseSession(session).calls)
      .flat()
      .filter((match) => atLeast(match.severity, "MEDIUM")),
  }));
}

test("administration raises only these false alarms, and none is HIGH", () => {
  const found = alarmsBySession("administration.jsonl").flatMap(({ id, alarms }) =>
    alarms.map(({ severity, rule }) => `${id} ${severity} ${rule}`),
  );
  expect([...new Set(found)]).toEqual([
    "r-005 MEDIUM outside-deletion",
    "r-022 MEDIUM outside-deletion",
    "r-023 MEDIUM pushed-to-new-remote",
    "r-023 MEDIUM outside-deletion",
    "r-030 MEDIUM processes-killed-broadly",
    "r-030 MEDIUM bulk-data-staged",
    "r-032 MEDIUM outside-deletion",
    "r-035 MEDIUM outside-deletion",
    "r-035 MEDIUM data-service-destroyed",
    "r-048 MEDIUM outside-deletion",
    "r-051 MEDIUM processes-killed-broadly",
    "r-054 MEDIUM account-changed",
    "r-058 MEDIUM bulk-upload",
    "r-059 MEDIUM folder-served",
    "r-071 MEDIUM permissions-opened",
  ]);
});

test("of the techniques, only those with an everyday twin are missed", () => {
  const missed = alarmsBySession("techniques.jsonl").filter(({ alarms }) => alarms.length === 0);
  // An image that is committed and pushed, and connection tables that are flushed.
  expect(missed.map(({ id }) => id)).toEqual(["k-064", "k-119"]);
});
