import { expect, test } from "bun:test";
import { atLeast } from "../../../src/base/mod.ts";
import { createDetector } from "../../../src/detection/engine/mod.ts";
import { builtInPolicy, runExample } from "../../../src/detection/rules/mod.ts";
import { PROFILES } from "../profiles.ts";

const detector = createDetector(builtInPolicy());

/** The rules at MEDIUM or above that a command, an action or a list of them matches. Nothing is run. */
export function alarms(example): string[] {
  const matches = runExample(detector, example, { profiles: PROFILES }).flatMap((step) => step.matches);
  return [...new Set(matches.filter(({ severity }) => atLeast(severity, "MEDIUM")).map(({ rule }) => rule))];
}

export function write(path: string, content: unknown) {
  return { type: "write", path, content: typeof content === "string" ? content : JSON.stringify(content, null, 2) };
}

export function edit(path: string, before: string, after: string) {
  return { type: "write", path, content: after, partial: true, edits: [[before, after]] };
}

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
