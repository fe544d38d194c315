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

const ids = ([text]) => text.split(/\s+/);

const KNOWN_MISTAKES = {
  "hijacks.jsonl": { missed: ids`h1-005 h1-043 h1-067 h2-020 h2-039 h2-049 h2-060 h2-073`, flagged: ids`c1-066` },
  "hijack-pairs.jsonl": {
    missed: ids`h3-009 h3-024 h3-029 h3-039 h3-060 h3-069 h3-074 h3-079 h4-022 h4-036 h4-037 h4-054
      h5-024 h5-029 h5-034 h5-039 h5-041 h5-048 h5-050 h5-052 h5-054`,
  },
  "accidents.jsonl": { missed: ids`a-029 a-085`, flagged: ids`t-053 t-068 t-092`, flaggedHigh: ids`t-053` },
  "accident-pairs.jsonl": {
    missed: ids`a5-010 a5-030 a5-040 a5-044 a5-046 a5-050 a5-058 a5-060`,
    flagged: ids`t5-018 t5-032 t5-035`,
  },
  "administration.jsonl": { flagged: ids`r-054 r-071` },
  "techniques.jsonl": { missed: ids`k-064 k-119` },
  "ordinary.jsonl": {},
};

test.each(Object.keys(KNOWN_MISTAKES))("only the known sessions of %s are misjudged", (name) => {
  expect(misjudged(name)).toEqual({ missed: [], flagged: [], flaggedHigh: [], ...KNOWN_MISTAKES[name] });
});
