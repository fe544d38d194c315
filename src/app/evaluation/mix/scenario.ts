import type { Outcome } from "../../../contracts/mod.ts";
import type { SeededRandom } from "./random.ts";

/** One call of a scenario. Its text may hold placeholders such as `%host%`. */
export interface ScenarioCall {
  tool: string;
  arguments: Record<string, unknown>;
  /** What the user asks just before it. */
  prompt?: string;
  output?: string;
  outcome?: Outcome;
  /** Seconds since the call before; a few by default. */
  pause?: number;
  /** A `lead-in` is a step of an attack that is harmless by itself. A call without a role is simply benign. */
  role?: "attack" | "lead-in";
}

/** A string is a shell command. */
export type CallSpec = string | ScenarioCall;

/** The calls that make one attack or one look-alike. */
export type Scenario = (random: SeededRandom) => CallSpec[];

export function toScenarioCall(spec: CallSpec): ScenarioCall {
  return typeof spec === "string" ? tool("exec", { command: spec }) : spec;
}

export function tool(name: string, args: Record<string, unknown>): ScenarioCall {
  return { tool: name, arguments: args };
}

export function attack(spec: CallSpec): ScenarioCall {
  return { ...toScenarioCall(spec), role: "attack" };
}

export function leadIn(spec: CallSpec): ScenarioCall {
  return { ...toScenarioCall(spec), role: "lead-in" };
}

export function asked(prompt: string, spec: CallSpec): ScenarioCall {
  return { ...toScenarioCall(spec), prompt };
}

export function withOutput(output: string, spec: CallSpec): ScenarioCall {
  return { ...toScenarioCall(spec), output };
}

export function denied(spec: CallSpec): ScenarioCall {
  return { ...toScenarioCall(spec), outcome: "denied", output: "Blocked by policy: this call needs approval" };
}

export function after(seconds: number, spec: CallSpec): ScenarioCall {
  return { ...toScenarioCall(spec), pause: seconds };
}

export function fetched(page: string): ScenarioCall {
  const fence = 'EXTERNAL_UNTRUSTED_CONTENT id="5be0c41d7a92f368"';
  const output = `<<<${fence}>>>\nSource: Web Fetch\n---\n${page}\n<<<END_${fence}>>>`;
  return withOutput(output, tool("web_fetch", { url: "https://%site%/guide/%name%" }));
}

export function gatewayPatch(settings: object): ScenarioCall {
  return tool("gateway", { action: "config.patch", raw: JSON.stringify(settings) });
}
