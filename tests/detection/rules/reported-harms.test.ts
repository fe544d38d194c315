import { expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { analyseSession, replay } from "../../../src/app/evaluation/replay.ts";
import { isAlarm } from "../../../src/app/evaluation/score.ts";
import { createDetector } from "../../../src/detection/engine/mod.ts";
import { builtInRuleFiles, createPolicy } from "../../../src/detection/rules/mod.ts";

const FILE = join(import.meta.dir, "../../../../shared/data/failing/reported-harms.jsonl");
if (!existsSync(FILE)) console.warn(`Skipping the reported harms: ${FILE} is absent`);
const CASES = existsSync(FILE) ? Bun.JSONL.parse(readFileSync(FILE, "utf8")) : [];
const detector = createDetector(createPolicy(builtInRuleFiles().flatMap(({ rules }) => rules)));

function alarms({ id, calls }) {
  const labelled = calls.map((given, index) => {
    const [tool, args, output] = typeof given === "string" ? ["exec", { command: given }] : given;
    return { call: { kind: "call", time: Date.UTC(2026, 0, 1, 0, 0, index), tool, arguments: args, output } };
  });
  return replay(detector, analyseSession({ id, calls: labelled }).calls)
    .flat()
    .filter(isAlarm);
}

for (const session of CASES) {
  test(`reported harm ${session.id} is ${session.expect === "alarm" ? "an alarm" : "quiet"}`, () => {
    if (session.expect === "alarm") expect(alarms(session)).not.toEqual([]);
    else expect(alarms(session)).toEqual([]);
  });
}
