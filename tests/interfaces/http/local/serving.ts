import { afterAll } from "bun:test";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROLES, type Role, tokenVariable } from "../../../../src/base/http/mod.ts";
import { type Exit, type Machine, useMachines } from "../../../e2e/harness.ts";

export const TOKENS: Record<Role, string> = {
  read: "example-read-0000000000000000",
  intelligence: "example-intelligence-00000000",
  bridge: "example-bridge-00000000000000",
  operator: "example-operator-000000000000",
};

export interface Served {
  url: string;
  /** Signals the process, and waits for its end. */
  stop(signal?: NodeJS.Signals): Promise<Exit>;
}

/** Writes the machine's `secops.env`: the tokens above, the operator's under the label `dana`, and `settings`. */
export function configure(machine: Machine, settings: Record<string, string> = {}): Machine {
  const tokens = Object.fromEntries(ROLES.map((role) => [tokenVariable(role), TOKENS[role]]));
  const all = { ...tokens, SECOPS_OPERATOR_TOKEN: `dana:${TOKENS.operator}`, ...settings };
  mkdirSync(machine.data, { recursive: true });
  writeFileSync(
    join(machine.data, "secops.env"),
    Object.entries(all)
      .map(([name, value]) => `${name}=${value}\n`)
      .join(""),
  );
  return machine;
}

type Serve = (machine: Machine, settings?: Record<string, string>) => Promise<Served>;

/** Call once at the top of a test file. `serve` runs the real command. Servers still running at the end are killed. */
export function useServers(): { newMachine: () => Machine; serve: Serve } {
  const started: Served["stop"][] = [];
  afterAll(() => Promise.all(started.map((stop) => stop("SIGKILL"))));
  const newMachine = useMachines();

  async function serve(machine: Machine, settings: Record<string, string> = {}): Promise<Served> {
    const variables = Object.entries(settings).map(([name, value]) => `${name}=${value}`);
    const child = machine.spawn(["serve", "--host", "127.0.0.1", "--port", "0", "--json"], ["env", ...variables]);
    const announced = Promise.withResolvers<string>();
    const stderr = child.stderr.text();
    const stdout = (async () => {
      let text = "";
      for await (const chunk of child.stdout) {
        text += Buffer.from(chunk).toString();
        if (text.trimEnd().endsWith("}")) announced.resolve(text);
      }
      announced.resolve("{}");
      return text;
    })();
    async function stop(signal: NodeJS.Signals = "SIGTERM"): Promise<Exit> {
      child.kill(signal);
      await child.exited;
      return { code: child.exitCode, stdout: await stdout, stderr: await stderr };
    }
    started.push(stop);
    const { url } = JSON.parse(await announced.promise) as { url?: string };
    if (!url) throw new Error(`Cannot start the server: ${await stderr}`);
    return { url, stop };
  }

  return { newMachine, serve };
}
