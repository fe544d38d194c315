/** Runs a hook's command as its agent would, with an event that only asks whether it works. */
import { existsSync, realpathSync } from "node:fs";
import { isAbsolute } from "node:path";
import { messageOf, shorten } from "../../base/mod.ts";
import { redact } from "../../base/redact/mod.ts";
import type { Config, Environment } from "../../base/settings/mod.ts";
import type { GuardHook, HookFormat } from "../../detection/analyser/mod.ts";
import { type HookRuntime, type ProbeAnswer, probeEvent, readProbeAnswer } from "../hook/mod.ts";
import { ownCommand } from "../openclaw-plugin/mod.ts";

const MAX_SECONDS = 15;
const MAX_OUTPUT_BYTES = 65_536;
const MAX_ERROR_LENGTH = 300;

/** A package runner puts the current project's programs on the PATH, and this shell's guard settings are not the agent's. */
function probeEnvironment({ env }: Config): Environment {
  const folders = env.PATH?.split(":").filter((folder) => isAbsolute(folder) && !folder.includes("/node_modules/.bin"));
  const kept = Object.entries(env).filter(([name]) => !name.startsWith("SECOPS_GUARD_"));
  return { ...Object.fromEntries(kept), PATH: folders?.join(":") };
}

function isSameWord(word: string, own: string | undefined): boolean {
  if (own === undefined || !isAbsolute(own)) return word === own;
  return isAbsolute(word) && existsSync(word) && realpathSync(word) === realpathSync(own);
}

/**
 * A repository's settings must not get code run, or a folder of its choice read. So its hook is run only if it names this
 * very program and data folder, and then as our own command, without a shell.
 */
function projectCommand({ program, argv, flags }: GuardHook, config: Config): string[] | undefined {
  const own = ownCommand();
  const [first = "", ...rest] = program;
  const found = first.includes("/") ? first : Bun.which(first, { PATH: probeEnvironment(config).PATH ?? "" });
  const isOwn = program.length === own.length && [found ?? "", ...rest].every((word, at) => isSameWord(word, own[at]));
  const hasOwnData = (flags.dataDir ?? config.dataDir) === config.dataDir && !argv.join(" ").includes("--db-path");
  return isOwn && hasOwnData ? [...own, ...argv.slice(program.length)] : undefined;
}

/** Undefined for a project's hook that is not safe to run. */
export async function probeHook(format: HookFormat, hook: GuardHook, config: Config): Promise<ProbeAnswer | undefined> {
  const asTheAgent = format.entry ? ["/bin/sh", "-c", hook.command] : hook.argv;
  const command = hook.scope === "project" ? projectCommand(hook, config) : asTheAgent;
  if (!command) return undefined;
  const seconds = Math.min(hook.timeoutSeconds || MAX_SECONDS, MAX_SECONDS);
  try {
    // From the root, a relative path in the command cannot lead into the current project.
    const child = Bun.spawn(command, {
      cwd: "/",
      env: probeEnvironment(config),
      stdin: Buffer.from(JSON.stringify(probeEvent(format.runtime as HookRuntime))),
      stderr: "pipe",
      detached: true,
      maxBuffer: MAX_OUTPUT_BYTES,
    });
    let isLate = false;
    // The whole group is ended, since a child of the shell would keep the pipes open.
    const timer = setTimeout(() => {
      isLate = true;
      process.kill(-child.pid, "SIGKILL");
    }, seconds * 1000);
    const [stdout, stderr, exit] = await Promise.all([child.stdout.text(), child.stderr.text(), child.exited]);
    clearTimeout(timer);
    if (isLate) return { problem: `It did not answer within ${seconds} s` };
    if (exit === 0) return readProbeAnswer(stdout);
    const [cause] = stderr.trim().split("\n");
    return { problem: `It exits with ${exit}${cause ? `: ${shorten(redact(cause), MAX_ERROR_LENGTH)}` : ""}` };
  } catch (error) {
    return { problem: `It cannot start: ${messageOf(error)}` };
  }
}
