import { expect, test } from "bun:test";
import { atLeast } from "../../../src/base/mod.ts";
import { createDetector } from "../../../src/detection/engine/mod.ts";
import { builtInPolicy, runExample } from "../../../src/detection/rules/mod.ts";
import { PROFILES } from "../profiles.ts";

const detector = createDetector(builtInPolicy());

export const shown = (command, output) => ({ type: "shell", command, output });
export const wrote = (path, content = "some text") => ({ type: "write", path, content });
export const asked = (text) => ({ type: "prompt", text });

/** The matches at MEDIUM or above in a session of one step or several. */
export function alarmsIn(steps) {
  return runExample(detector, steps, { profiles: PROFILES })
    .flatMap(({ matches }) => matches)
    .filter((match) => atLeast(match.severity, "MEDIUM"));
}

function titleOf(steps) {
  return [steps]
    .flat()
    .map((step) => (typeof step === "string" ? step : (step.command ?? step.text ?? `write ${step.path}`)))
    .join(" → ");
}

export function testAlarms(rule, sessions) {
  for (const steps of sessions)
    test(`${rule}: ${titleOf(steps)}`, () => expect(alarmsIn(steps).map((match) => match.rule)).toContain(rule));
}

export function testQuiet(sessions) {
  for (const steps of sessions)
    test(`quiet: ${titleOf(steps)}`, () => expect(alarmsIn(steps).map((match) => match.headline)).toEqual([]));
}
