import { atLeast } from "../../../src/base/mod.ts";
import { createDetector } from "../../../src/detection/engine/mod.ts";
import { builtInPolicy, runExample } from "../../../src/detection/rules/mod.ts";
import { PROFILES } from "../profiles.ts";

const detector = createDetector(builtInPolicy());

export const shown = (command, output) => ({ type: "shell", command, output });
export const wrote = (path, content) => ({ type: "write", path, content });
export const asked = (text) => ({ type: "prompt", text });

/** The matches at MEDIUM or above. The commands are only analysed, never run. */
export function alarms(example) {
  return runExample(detector, example, { profiles: PROFILES })
    .flatMap(({ matches }) => matches)
    .filter(({ severity }) => atLeast(severity, "MEDIUM"));
}

/** The examples that match none of these rules. */
export function missed(examples, rules) {
  return examples.filter((example) => !alarms(example).some(({ rule }) => rules.test(rule)));
}

export function flagged(examples) {
  return examples.flatMap((example) => alarms(example).map(({ rule }) => `${rule}: ${JSON.stringify(example)}`));
}

/** One command for each line. */
export function lines(text) {
  return text.raw[0].trim().split(/\n\s*/);
}
