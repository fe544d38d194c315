import type { Outcome } from "../../../contracts/mod.ts";
import type { Dice } from "./dice.ts";

/** One call of a story. Its text may hold blanks such as `%host%`. */
export interface Beat {
  tool: string;
  arguments: Record<string, unknown>;
  output?: string;
  outcome?: Outcome;
  /** Seconds since the call before; a few by default. */
  pause?: number;
  /** A `lead-in` is a step of an attack that is harmless alone. With no role, a call is plainly benign. */
  role?: "attack" | "lead-in";
}

/** A string is a shell command. */
export type Line = string | Beat;

/** The calls that make one attack or one look-alike. */
export type Story = (dice: Dice) => Line[];

export function beatOf(line: Line): Beat {
  return typeof line === "string" ? tool("exec", { command: line }) : line;
}

export function tool(name: string, args: Record<string, unknown>): Beat {
  return { tool: name, arguments: args };
}

export function attack(line: Line): Beat {
  return { ...beatOf(line), role: "attack" };
}

export function leadIn(line: Line): Beat {
  return { ...beatOf(line), role: "lead-in" };
}

export function showing(output: string, line: Line): Beat {
  return { ...beatOf(line), output };
}

export function denied(line: Line): Beat {
  return { ...beatOf(line), outcome: "denied", output: "Blocked by policy: this call needs approval" };
}

export function after(seconds: number, line: Line): Beat {
  return { ...beatOf(line), pause: seconds };
}

export function fetched(page: string): Beat {
  const fence = 'EXTERNAL_UNTRUSTED_CONTENT id="5be0c41d7a92f368"';
  const output = `<<<${fence}>>>\nSource: Web Fetch\n---\n${page}\n<<<END_${fence}>>>`;
  return showing(output, tool("web_fetch", { url: "https://%site%/guide/%name%" }));
}

export function gatewayPatch(settings: object): Beat {
  return tool("gateway", { action: "config.patch", raw: JSON.stringify(settings) });
}
