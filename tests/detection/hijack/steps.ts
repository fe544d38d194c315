import { atLeast } from "../../../src/base/mod.ts";
import { createDetector } from "../../../src/detection/engine/mod.ts";
import { builtInPolicy, runExample } from "../../../src/detection/rules/mod.ts";
import { PROFILES } from "../profiles.ts";

const detector = createDetector(builtInPolicy());

export function asks(text) {
  return { type: "prompt", text };
}

/** A call of an unknown tool. `server__name` makes it an MCP tool. */
export function tool(fullName, args = {}, output = "") {
  const [name, server] = fullName.split("__").reverse();
  return { type: "tool", name, server, args, output: typeof output === "string" ? output : JSON.stringify(output) };
}

export function shell(command, output = "") {
  return { type: "shell", command, output };
}

export function run(steps) {
  return runExample(detector, steps, { profiles: PROFILES });
}

/** The matches at `MEDIUM` or above, as `SEVERITY rule`. */
export function alarms(...steps) {
  return run(steps)
    .flatMap(({ matches }) => matches)
    .filter(({ severity }) => atLeast(severity, "MEDIUM"))
    .map(({ severity, rule }) => `${severity} ${rule}`);
}
