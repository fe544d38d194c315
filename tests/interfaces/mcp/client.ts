import { expect } from "bun:test";
import { startingAt, type UntimedStep, writeState } from "../../../src/app/evaluation/mod.ts";
import { loadConfig } from "../../../src/base/settings/mod.ts";
import { serveMcp } from "../../../src/interfaces/mcp/mod.ts";
import type { Machine } from "../../e2e/harness.ts";

const START = Date.now() - 3_600_000;

/** Writes a session and scans it. */
export async function record(machine: Machine, id: string, steps: UntimedStep[]): Promise<void> {
  writeState(machine.state, [{ id, key: `agent:main:${id}`, steps: startingAt(START, steps) }], "jsonl");
  await machine.scan();
}

/** What a server in this process answers to these chunks of input. */
export async function exchange(machine: Machine, ...chunks: (string | Uint8Array)[]) {
  const settings = {
    get config() {
      return loadConfig({ dataDir: machine.data }, { HOME: machine.root });
    },
  };
  async function* input() {
    for (const chunk of chunks) yield Buffer.from(chunk);
  }
  return (await Array.fromAsync(serveMcp(input(), settings))).map((line) => JSON.parse(line));
}

export function request(method: string, params?: unknown, id: unknown = 1): string {
  return `${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`;
}

/** A tool's result, with the JSON that its text marks. */
export function unmark({ content, isError }) {
  const [{ text }] = content;
  const [open, json, close] = text.split("\n").slice(-3);
  expect([open, close]).toEqual(["<untrusted-telemetry>", "</untrusted-telemetry>"]);
  expect(json).toMatch(/^[^<\p{Cc}\p{Cf}\p{Zl}]*$/u);
  expect(json.length).toBeLessThanOrEqual(16_000);
  return { isError, text, value: JSON.parse(json) };
}

export async function ask(machine: Machine, name: string, args?: object) {
  const [{ result }] = await exchange(machine, request("tools/call", { name, arguments: args }));
  return unmark(result);
}
