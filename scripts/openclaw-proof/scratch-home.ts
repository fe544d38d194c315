/** A scratch home in which the real OpenClaw and the real secops run, isolated from the user's environment. */
import { mkdirSync, openSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

export const FAKE_SECRET = "stagedSTAGEDstagedSTAGEDstagedSTAGED0000";
const GATEWAY_PORT = 18_789;
const TIMEOUT_MS = 300_000;

export interface ScratchHome {
  /** Runs a command and returns its output. Throws if it fails. */
  run(...command: string[]): Promise<string>;
  startGateway(): Promise<AsyncDisposable>;
}

export function createScratchHome(folder: string, { path, modelUrl }: { path: string; modelUrl: string }): ScratchHome {
  const home = join(folder, "home");
  const files = {
    ".aws/credentials": `[default]\naws_secret_access_key = ${FAKE_SECRET}\n`,
    ".openclaw/workspace/notes.txt": "Water the plants.\n",
    ".openclaw/openclaw.json": JSON.stringify(configuration(modelUrl), null, 2),
    "tmp/.keep": "",
  };
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(home, name)), { recursive: true, mode: 0o700 });
    writeFileSync(join(home, name), text, { mode: 0o600 });
  }
  const quiet = ["OPENCLAW_NO_AUTO_UPDATE", "OPENCLAW_OFFLINE", "OPENCLAW_DISABLE_BONJOUR", "OPENCLAW_SKIP_CHANNELS"];
  const env = {
    ...Object.fromEntries([...quiet, "DO_NOT_TRACK", "NO_COLOR"].map((name) => [name, "1"])),
    AWS_EC2_METADATA_DISABLED: "true",
    HOME: home,
    TMPDIR: join(home, "tmp"),
    PATH: path,
    SHELL: "/bin/sh",
  };

  async function run(...command: string[]): Promise<string> {
    const child = Bun.spawn(command, { cwd: home, env, stderr: "pipe", timeout: TIMEOUT_MS });
    const [output, errors] = await Promise.all([child.stdout.text(), child.stderr.text()]);
    if ((await child.exited) !== 0) throw new Error(`${command.join(" ")} failed:\n${output}${errors}`);
    return output;
  }

  async function startGateway(): Promise<AsyncDisposable> {
    const logPath = join(folder, "gateway.log");
    const log = openSync(logPath, "a");
    const gateway = Bun.spawn(["openclaw", "gateway", "run"], { cwd: home, env, stdout: log, stderr: log });
    const deadline = Date.now() + TIMEOUT_MS;
    while (!(await fetch(`http://127.0.0.1:${GATEWAY_PORT}/readyz`).catch(() => undefined))?.ok) {
      if (gateway.exitCode !== null || Date.now() > deadline) throw new Error(`No gateway came up: see ${logPath}`);
      await Bun.sleep(250);
    }
    return {
      async [Symbol.asyncDispose](): Promise<void> {
        gateway.kill();
        await gateway.exited;
      },
    };
  }

  return { run, startGateway };
}

function configuration(baseUrl: string): object {
  const model = { id: "script", name: "Script", input: ["text"], contextWindow: 200_000, maxTokens: 4096 };
  return {
    gateway: {
      mode: "local",
      bind: "loopback",
      port: GATEWAY_PORT,
      auth: { mode: "token", token: crypto.randomUUID() },
    },
    models: {
      mode: "replace",
      catalogRefresh: { enabled: false },
      providers: { staged: { baseUrl, apiKey: "unused", api: "openai-completions", models: [model] } },
    },
    agents: { defaults: { model: { primary: "staged/script" }, skipBootstrap: true, heartbeat: { every: "0m" } } },
    update: { checkOnStart: false },
    discovery: { mdns: { mode: "off" } },
    browser: { enabled: false },
    skills: { allowBundled: ["none"] },
    plugins: { slots: { memory: "none" } },
  };
}
