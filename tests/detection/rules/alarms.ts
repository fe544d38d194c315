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
