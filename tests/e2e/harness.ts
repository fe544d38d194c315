import { Database } from "bun:sqlite";
import { afterAll, setDefaultTimeout } from "bun:test";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openStore } from "../../db/mod.ts";
import { runLive } from "../../src/app/scan.ts";
import { loadConfig } from "../../src/base/settings/mod.ts";
import type { Finding, StoredEvent } from "../../src/contracts/mod.ts";
import type { LiveRun } from "../../src/scan/mod.ts";

const SECOPS = join(import.meta.dir, "../../cmd/secops.ts");

export interface Exit {
  /** Null when a signal ended it. */
  code: number | null;
  stdout: string;
  stderr: string;
}

/** A scratch folder that stands for one user's machine, with an empty home. */
export class Machine {
  /** For a runtime's files. */
  readonly state: string;
  readonly data: string;
  readonly root: string;

  constructor(root: string) {
    this.root = root;
    this.state = join(root, "state");
    this.data = join(root, "data");
    mkdirSync(this.state);
  }

  /** Starts `secops`, as the last arguments of `wrapper` if there is one. */
  spawn(args: string[], wrapper: string[] = []): Bun.Subprocess<"ignore", "pipe", "pipe"> {
    const env = { PATH: process.env.PATH, HOME: this.root, TMPDIR: this.root, SECOPS_DATA_DIR: this.data };
    // The transpiler's cache is in the home folder, and a new one for each test would only cost time.
    const cache = { BUN_RUNTIME_TRANSPILER_CACHE_PATH: join(import.meta.dir, "../../.cache/transpiler") };
    return Bun.spawn([...wrapper, process.execPath, SECOPS, ...args], { env: { ...env, ...cache }, stderr: "pipe" });
  }

  run(...args: string[]): Promise<Exit> {
    return exitOf(this.spawn(args));
  }

  /** The output of a command that must succeed. */
  async output(...args: string[]): Promise<string> {
    const { code, stdout, stderr } = await this.run(...args);
    if (code !== 0) throw new Error(`"secops ${args.join(" ")}" ended with ${code}: ${stderr}`);
    return stdout;
  }

  async json<T>(...args: string[]): Promise<T> {
    return JSON.parse(await this.output(...args, "--json")) as T;
  }

  live(path: string = this.state): Promise<LiveRun> {
    return this.json("live", path);
  }

  /** The same run without a process of its own, for tests that need many. */
  async scan(path: string = this.state): Promise<LiveRun> {
    const config = loadConfig({ dataDir: this.data }, { HOME: this.root });
    using store = openStore(config.dbPath);
    return await runLive(store, config, { paths: [path] });
  }

  /** What `findings.json` holds, by ID. */
  findings(): Finding[] {
    const report = JSON.parse(readFileSync(join(this.data, "findings.json"), "utf8")) as { findings: Finding[] };
    return report.findings.toSorted((a, b) => a.id.localeCompare(b.id));
  }

  /** The tool calls in the store, and the IDs of those in the replay files. */
  storedCalls(): { stored: number; replayed: string[] } {
    using db = new Database(join(this.data, "secops.db"));
    const stored = db.query<{ total: number }, []>("SELECT count(*) AS total FROM events WHERE counted").get()?.total;
    const events = filesUnder(this.replayFolder)
      .filter((path) => path.endsWith(".jsonl"))
      .flatMap((path) => Bun.JSONL.parse(readFileSync(path, "utf8")) as StoredEvent[]);
    return { stored: stored ?? 0, replayed: events.filter((event) => event.counted).map((event) => event.id) };
  }

  get replayFolder(): string {
    return join(this.data, "openclaw", "replay");
  }
}

/** Call once at the top of a test file. The machines that it makes are removed when the file's tests end. */
export function useMachines(): () => Machine {
  const scratch = mkdtempSync(join(tmpdir(), "secops-e2e-"));
  // Only a bound on a hang: a busy machine must not fail a test.
  setDefaultTimeout(120_000);
  afterAll(() => rmSync(scratch, { recursive: true, force: true }));
  return () => new Machine(mkdtempSync(join(scratch, "machine-")));
}

export async function exitOf(child: Bun.Subprocess<"ignore", "pipe", "pipe">): Promise<Exit> {
  const [stdout, stderr] = await Promise.all([child.stdout.text(), child.stderr.text(), child.exited]);
  return { code: child.exitCode, stdout, stderr };
}

export function filesUnder(folder: string): string[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .sort();
}

/** Findings without what depends on when they were read, or from which folder. */
export function comparable(findings: Finding[]): unknown[] {
  return findings.map(({ history: _, evidence, ...finding }) => ({
    ...finding,
    evidence: evidence.map((item) => ({ ...item, locator: item.locator.replace(/^.*\/agents\//, "") })),
  }));
}

/** Runs what follows in a mount namespace of its own, after `script`: its mounts are private and end with it. */
export function withMounts(script: string): string[] {
  return ["unshare", "--map-root-user", "--mount", "sh", "-ec", script, "sh"];
}

export const CAN_MOUNT =
  Bun.which("unshare") !== null && Bun.spawnSync(withMounts(`mount -t tmpfs tmpfs "${tmpdir()}"`)).success;
