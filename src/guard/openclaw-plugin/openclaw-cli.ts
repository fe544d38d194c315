/** Runs OpenClaw's own command line, so that OpenClaw's records of what is installed stay correct. */
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { messageOf, SecopsError } from "../../base/mod.ts";
import type { Environment } from "../../base/settings/mod.ts";
import { OWN_PLUGIN } from "../../runtimes/mod.ts";
import { readInstallation } from "./plugin-files.ts";

const TIMEOUT_MS = 300_000;
const MAX_ERROR_LINES = 8;

/** Without these flags, newer releases ask before installing from a folder. Older releases reject the flags. */
export const CONSENT_FLAGS = ["--force", "--accept-capabilities"];

export interface OpenClawCli {
  install(folder: string): Promise<void>;
  uninstall(): Promise<void>;
  /** OpenClaw checks a setting against its schema first, so a release that lacks it refuses and changes nothing. */
  set(setting: string, value: string): Promise<void>;
}

/** Undefined when it is not on the PATH. */
export function findOpenClawCli(env: Environment, stateDir: string): OpenClawCli | undefined {
  const program = Bun.which("openclaw", { PATH: env.PATH ?? "" });
  if (program === null) return undefined;

  const run = async (...words: string[]): Promise<string> => {
    const child = Bun.spawn([program, ...words], {
      env: { ...env, NO_COLOR: "1" },
      stderr: "pipe",
      timeout: TIMEOUT_MS,
    });
    const output = (await Promise.all([child.stdout.text(), child.stderr.text()])).join("").trim();
    if ((await child.exited) === 0) return output;
    const cause = child.signalCode
      ? `it was stopped by ${child.signalCode}`
      : output.split("\n").slice(-MAX_ERROR_LINES).join("\n");
    throw new SecopsError(`Cannot run openclaw ${words.join(" ")}: ${cause}`);
  };

  const plugins = (...words: string[]): Promise<string> => run("plugins", ...words);

  async function uninstall(): Promise<void> {
    // An older release removes its record but leaves the files and keeps loading them. A second uninstall then fails
    // with "is not managed by".
    await plugins("uninstall", OWN_PLUGIN, "--force").catch((error) => {
      if (!messageOf(error).includes("is not managed by")) throw error;
    });
    if (readInstallation(installedPluginPath(stateDir))) rmSync(installedPluginPath(stateDir), { recursive: true });
  }

  return {
    async install(folder: string): Promise<void> {
      const supported = new Set((await plugins("install", "--help")).match(/--[\w-]+/g));
      // Without --force, a release cannot install over an earlier copy.
      if (!supported.has("--force") && existsSync(installedPluginPath(stateDir))) await uninstall();
      await plugins("install", folder, ...CONSENT_FLAGS.filter((flag) => supported.has(flag)));
    },
    uninstall,
    async set(setting: string, value: string): Promise<void> {
      await run("config", "set", setting, value);
    },
  };
}

/** Where OpenClaw puts its copy of the plugin. */
export function installedPluginPath(stateDir: string): string {
  return join(stateDir, "extensions", OWN_PLUGIN);
}
