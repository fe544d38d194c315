/** A scratch machine on which a release runs as processes. */
import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { ROOT } from "../release/targets.ts";
import type { Release } from "./release.ts";

/** This only catches hangs. It is long so that a busy machine does not fail a test. */
export const HANG_MS = 900_000;

export const TOKENS = {
  read: "example-read-token-of-the-fixture",
  intelligence: "example-intelligence-token-of-the-fixture",
  bridge: "example-bridge-token-of-the-fixture",
  operator: "example-operator-token-of-the-fixture",
};
export type Role = keyof typeof TOKENS;

/** What a core and an edge are both given. No lease or rate limit may run out on a busy machine. */
export const SERVER_SETTINGS = {
  ...Object.fromEntries(Object.entries(TOKENS).map(([role, token]) => [`SECOPS_${role.toUpperCase()}_TOKEN`, token])),
  SECOPS_RATE_LIMIT: "0",
  SECOPS_LEASE_SECONDS: "3600",
};

export interface RunOptions {
  env?: Record<string, string>;
  stdin?: string;
  /** The process gets SIGTERM when this settles. */
  until?: Promise<unknown>;
}

export interface Exit {
  status: number;
  stdout: string;
  stderr: string;
}

export interface Running extends AsyncDisposable {
  /** The first JSON value that it printed. */
  json: unknown;
  /** Sends SIGTERM, and resolves to the exit status. */
  stop(): Promise<number>;
}

export class Machine {
  readonly home: string;
  readonly data: string;
  /** Nothing of our own environment is passed on, so no real home, edge or webhook can be reached. */
  readonly env: Record<string, string>;

  constructor(
    readonly release: Release,
    readonly root: string,
  ) {
    this.home = join(root, "home");
    this.data = join(root, "data");
    for (const folder of [this.home, this.data, join(root, "tmp")]) mkdirSync(folder, { recursive: true, mode: 0o700 });
    this.env = {
      HOME: this.home,
      USER: "analyst",
      PATH: `${join(root, "bin")}:${dirname(process.execPath)}:/usr/bin:/bin`,
      TMPDIR: join(root, "tmp"),
      BUN_RUNTIME_TRANSPILER_CACHE_PATH: join(ROOT, ".cache/transpiler"),
      SECOPS_DATA_DIR: this.data,
      SECOPS_RUNNER_NAME: "dev-laptop",
      ...SERVER_SETTINGS,
    };
  }

  async run(args: string[], options: RunOptions = {}): Promise<Exit> {
    const child = this.#spawn(args, options);
    const stopping = options.until?.finally(() => child.kill());
    const [stdout, stderr, status] = await Promise.all([
      child.stdout.text(),
      child.stderr.text(),
      child.exited,
      stopping,
    ]);
    return { status, stdout, stderr };
  }

  /** The output of a command that must succeed. */
  async output(args: string[], options?: RunOptions): Promise<string> {
    const { status, stdout, stderr } = await this.run(args, options);
    if (status !== 0) throw new Error(`Cannot run "secops ${args.join(" ")}": it ended with ${status}: ${stderr}`);
    return stdout;
  }

  async json(...args: string[]): Promise<unknown> {
    return JSON.parse(await this.output([...args, "--json"]));
  }

  /** For a command that runs until it is stopped. It resolves when the command has printed a JSON value. */
  async start(args: string[], options: RunOptions = {}): Promise<Running> {
    const child = this.#spawn([...args, "--json"], options);
    const stderr = child.stderr.text();
    const stop = (): Promise<number> => {
      child.kill();
      return child.exited;
    };
    let text = "";
    for await (const part of child.stdout.pipeThrough(new TextDecoderStream()).values({ preventCancel: true })) {
      text += part;
      const [json] = Bun.JSONL.parseChunk(text).values;
      if (json) return { json, stop, [Symbol.asyncDispose]: async () => void (await stop()) };
    }
    throw new Error(`Cannot start "secops ${args.join(" ")}": ${await stderr}`);
  }

  #spawn(args: string[], { env, stdin = "" }: RunOptions): Bun.Subprocess<Blob, "pipe", "pipe"> {
    return Bun.spawn([...this.release.command, ...args], {
      cwd: this.home,
      env: { ...this.env, ...env },
      stdin: new Blob([stdin]),
      stderr: "pipe",
      timeout: HANG_MS,
    });
  }
}
