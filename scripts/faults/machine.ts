/** A scratch machine that runs the compiled binary, and whose state can be saved and restored. */
import { mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { $, type Subprocess } from "bun";
import type { SeededRandom } from "../../src/app/evaluation/mod.ts";

/** This only catches hangs. It is long because a server runs for a whole scenario, possibly on a busy machine. */
const PROCESS_TIMEOUT_MS = 900_000;
const WAIT_TIMEOUT_MS = 120_000;

/** What every scenario is given. */
export interface ScenarioContext {
  binary: string;
  folder: string;
  random: SeededRandom;
  /** A state folder with all the transcripts. They are copied to a machine in six groups, called waves. */
  transcripts: string;
}

/** One line of the report. */
export interface Outcome {
  name: string;
  /** How often each thing happened. */
  counts: Record<string, number>;
  problems: string[];
}

export interface Machine {
  binary: string;
  home: string;
  state: string;
  data: string;
  store: string;
  env: Record<string, string>;
}

export interface ProcessResult {
  code: number | null;
  signal: Subprocess["signalCode"];
  stdout: string;
  stderr: string;
}

export interface RunningProcess {
  process: Subprocess;
  /** Everything that it has printed so far. */
  output(): string;
  ended: Promise<ProcessResult>;
}

export function newOutcome(name: string): Outcome {
  return { name, counts: {}, problems: [] };
}

export function tally({ counts }: Outcome, what: string): void {
  counts[what] = (counts[what] ?? 0) + 1;
}

export function newMachine({ binary, folder }: ScenarioContext, name: string): Machine {
  const [home, data] = [join(folder, name, "home"), join(folder, name, "data")];
  const state = join(home, ".openclaw");
  for (const path of [state, data]) mkdirSync(path, { recursive: true, mode: 0o700 });
  // Nothing of our own environment is passed on, so no real home, edge or webhook can be reached.
  const env = { HOME: home, USER: "analyst", SECOPS_DATA_DIR: data, SECOPS_RUNNER_NAME: name };
  return { binary, home, state, data, store: join(data, "secops.db"), env };
}

export function start({ binary, env, home }: Machine, ...args: string[]): RunningProcess {
  const child = Bun.spawn([binary, ...args], { env, cwd: home, stderr: "pipe", timeout: PROCESS_TIMEOUT_MS });
  const text = { stdout: "", stderr: "" };
  const reading = (["stdout", "stderr"] as const).map(async (name) => {
    for await (const part of child[name].pipeThrough(new TextDecoderStream())) text[name] += part;
  });
  return {
    process: child,
    output: () => text.stdout + text.stderr,
    ended: Promise.all([child.exited, ...reading]).then(() => ({
      code: child.exitCode,
      signal: child.signalCode,
      ...text,
    })),
  };
}

/** Runs a command that must succeed, and returns its JSON. */
export async function run<Json = unknown>(machine: Machine, ...args: string[]): Promise<Json> {
  const { code, signal, stdout, stderr } = await start(machine, ...args, "--json").ended;
  if (code !== 0) throw new Error(`secops ${args.join(" ")} ended with ${code ?? signal}: ${stderr.trim()}`);
  return JSON.parse(stdout);
}

export async function waitFor<T>(what: string, read: () => T | undefined | false | null): Promise<T> {
  for (const deadline = performance.now() + WAIT_TIMEOUT_MS; performance.now() < deadline; await Bun.sleep(25)) {
    const found = read();
    if (found) return found;
  }
  throw new Error(`Gave up waiting for ${what}`);
}

/** Starts `serve` or `daemon`, and waits until it listens. Disposing of it stops it. */
export async function listen(
  machine: Machine,
  ...args: string[]
): Promise<RunningProcess & AsyncDisposable & { url: URL }> {
  const server = start(machine, ...args);
  const url = await waitFor(`${args[0]} to listen`, () => {
    if (server.process.exitCode !== null) throw new Error(`secops ${args[0]} ended: ${server.output()}`);
    return /http:\/\/127\.0\.0\.1:\d+(?=\D)/.exec(server.output())?.[0];
  });
  const stop = async (): Promise<void> => {
    server.process.kill();
    await server.ended;
  };
  return { ...server, url: new URL(url), [Symbol.asyncDispose]: stop };
}

/** Copies the folders' contents, and returns a function that restores them in place. */
export async function snapshotFolders(context: ScenarioContext, ...folders: string[]): Promise<() => Promise<void>> {
  const copies = folders.map((folder) => ({ folder, copy: join(context.folder, `saved-${crypto.randomUUID()}`) }));
  for (const { folder, copy } of copies) await $`/bin/cp -a ${folder} ${copy}`;
  return async () => {
    for (const { folder, copy } of copies) {
      for (const name of readdirSync(folder)) rmSync(join(folder, name), { recursive: true });
      await $`/bin/cp -a ${`${copy}/.`} ${folder}`;
    }
  };
}

/** Writes a file atomically, so that a reader never sees part of it. */
export function writeAtomically(path: string, text: string): void {
  writeFileSync(`${path}.new`, text);
  renameSync(`${path}.new`, path);
}
