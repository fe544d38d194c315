import { Database } from "bun:sqlite";
import { join } from "node:path";
import { type Client, createClient } from "../../src/client/mod.ts";
import { filesUnder, type Machine } from "../e2e/harness.ts";
import { TOKENS } from "../interfaces/http/local/serving.ts";

const ROOT = join(import.meta.dir, "../..");

export interface EdgeProcess extends AsyncDisposable {
  url: string;
  /** With every role's token, and no proxy in between. */
  client: Client;
  /** SIGKILL, for workerd and for its launcher. */
  kill(): Promise<void>;
}

/** `bun run edge` with the machine's settings and data folder, in a process group of its own. */
export async function spawnEdge({ root, data }: Machine): Promise<EdgeProcess> {
  const env = { PATH: process.env.PATH, HOME: root, TMPDIR: root, SECOPS_DATA_DIR: data };
  const cache = { BUN_RUNTIME_TRANSPILER_CACHE_PATH: join(ROOT, ".cache/transpiler") };
  const command = [process.execPath, "--no-orphans", join(ROOT, "scripts/edge.ts"), "--port", "0", "--json"];
  const child = Bun.spawn(command, { env: { ...env, ...cache }, stderr: "pipe", detached: true });
  const stderr = child.stderr.text();
  let announced = "";
  for await (const chunk of child.stdout.values({ preventCancel: true })) {
    announced += Buffer.from(chunk).toString();
    if (announced.trimEnd().endsWith("}")) break;
  }
  if (!announced) throw new Error(`Cannot start the edge: ${await stderr}`);
  const { url } = JSON.parse(announced) as { url: string };
  async function kill(): Promise<void> {
    if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid, "SIGKILL");
    await child.exited;
  }
  return { url, client: createClient({ url, tokens: TOKENS }), kill, [Symbol.asyncDispose]: kill };
}

/** The D1 database of an edge that has ended, straight from its file. */
export function openD1({ data }: Machine): Database {
  const [path, ...others] = filesUnder(join(data, "edge")).filter((file) => /\/[\da-f]{64}\.sqlite$/.test(file));
  if (!path || others.length > 0) throw new Error(`Cannot tell which file under ${data} is the edge's database`);
  return new Database(path);
}
