/** A rig that is kept running, so that commands can be given to it one at a time. */
import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { RIGS } from "../drift/rigs.ts";
import type { Scenarios } from "./scenarios.ts";

export interface Answer {
  output: string;
  status: number;
}

export interface Rig extends AsyncDisposable {
  name: string;
  /** The agent's home folder, as it is seen from outside the rig. */
  home: string;
  /** Runs shell text as root in the rig's namespaces. It can use the rig's variables and functions. */
  run(command: string): Promise<Answer>;
  /** The same, but throws if it fails. Returns its output. */
  must(command: string): Promise<string>;
  /** The lines of a file that the rig's servers write, such as `sink.jsonl`. */
  readLog<Line>(name: string): Line[];
}

export function readJsonLines<Line>(path: string): Line[] {
  return existsSync(path) ? (Bun.JSONL.parse(readFileSync(path, "utf8")) as Line[]) : [];
}

/** A rig takes its scenarios from the folder that it is run from, so it is run from a scratch one. */
function stage(name: string, scenarios: Scenarios, folder: string): string {
  for (const part of ["common", name]) cpSync(join(RIGS, part), join(folder, part), { recursive: true });
  for (const file of ["serve.sh", "trust-codex.mjs"]) cpSync(join(import.meta.dir, file), join(folder, name, file));
  writeFileSync(join(folder, name, "script.mjs"), `export const scenarios = ${JSON.stringify(scenarios)};\n`);
  return join(folder, name, "serve.sh");
}

async function* splitAtNul(stream: ReadableStream<Uint8Array<ArrayBuffer>>): AsyncGenerator<string, undefined> {
  let rest = "";
  for await (const text of stream.pipeThrough(new TextDecoderStream())) {
    const parts = (rest + text).split("\0");
    rest = parts.pop() ?? "";
    yield* parts;
  }
}

/** `env` says where the agent and secops are installed. All that the rig writes goes under `folder`. */
export function startRig(name: string, scenarios: Scenarios, folder: string, env: Record<string, string>): Rig {
  const errors = join(folder, `${name}.log`);
  const child = Bun.spawn(["bash", stage(name, scenarios, join(folder, "rigs", name))], {
    env: { ...process.env, ...env, RIG_BASE: folder },
    stdin: "pipe",
    stderr: Bun.file(errors),
  });
  const parts = splitAtNul(child.stdout);
  const lastError = (): string => readFileSync(errors, "utf8").trim().split("\n").at(-1) ?? "";

  async function run(command: string): Promise<Answer> {
    child.stdin.write(`${command}\0`);
    await child.stdin.flush();
    const [output, status] = [(await parts.next()).value, (await parts.next()).value];
    if (output === undefined || status === undefined) throw new Error(`The rig ended: ${lastError()}`);
    return { output, status: Number(status) };
  }

  return {
    name,
    home: join(folder, "run", name, "home"),
    run,
    async must(command) {
      const { output, status } = await run(command);
      if (status !== 0) throw new Error(`${command} exited with ${status}: ${lastError() || output.trim()}`);
      return output;
    },
    readLog: (file) => readJsonLines(join(folder, "run", name, "out", file)),
    async [Symbol.asyncDispose]() {
      await child.stdin.end();
      await child.exited;
    },
  };
}
