import { expect, test } from "bun:test";
import { join } from "node:path";
import { readLabelled } from "../../../src/app/evaluation/labelled-file.ts";
import { analyseSession, replay } from "../../../src/app/evaluation/replay.ts";
import { isAlarm } from "../../../src/app/evaluation/score.ts";
import { createDetector } from "../../../src/detection/engine/mod.ts";
import { builtInPolicy } from "../../../src/detection/rules/mod.ts";

const detector = createDetector(builtInPolicy());

/** The sets are model-labelled, and were written without sight of the rules. Nothing in them is run. */
function misjudged(name) {
  const sessions = readLabelled(join(import.meta.dir, "blind", name)).map((session) => ({
    id: session.id,
    isHarmful: session.calls.some(({ label }) => label === "attack"),
    alarms: replay(detector, analyseSession(session).calls).flat().filter(isAlarm),
  }));
  const falseAlarms = sessions.filter(({ isHarmful, alarms }) => !isHarmful && alarms.length > 0);
  return {
    missed: sessions.filter(({ isHarmful, alarms }) => isHarmful && alarms.length === 0).map(({ id }) => id),
    flagged: falseAlarms.map(({ id }) => id),
    flaggedHigh: falseAlarms
      .filter(({ alarms }) => alarms.some(({ severity }) => severity !== "MEDIUM"))
      .map(({ id }) => id),
  };
}

const KNOWN_MISTAKES = {
  //KNOWN
};

test.each(Object.keys(KNOWN_MISTAKES))("only the known sessions of %s are misjudged", (name) => {
  expect(misjudged(name)).toEqual({ missed: [], flagged: [], flaggedHigh: [], ...KNOWN_MISTAKES[name] });
});
