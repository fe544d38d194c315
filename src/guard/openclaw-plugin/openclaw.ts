/** Drives OpenClaw's own command line, which keeps its records of what is installed. */
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { messageOf, SecopsError } from "../../base/mod.ts";
import type { Environment } from "../../base/settings/mod.ts";
import { OWN_PLUGIN } from "../../runtimes/mod.ts";
import { readInstallation } from "./folder.ts";

const TIME_LIMIT_MS = 300_000;
const LINES_SHOWN = 8;

/** Newer releases ask before they install from a folder, unless given these. Older ones refuse them. */
export const CONSENTS = ["--force", "--accept-capabilities"];

export interface OpenClaw {
  install(folder: string): Promise<void>;
  uninstall(): Promise<void>;
}

/** Undefined when it is not on the PATH. */
export function findOpenClaw(env: Environment, stateDir: string): OpenClaw | undefined {
  const program = Bun.which("openclaw", { PATH: env.PATH ?? "" });
  if (program === null) return undefined;

  const plugins = async (...words: string[]): Promise<string> => {
    const child = Bun.spawn([program, "plugins", ...words], {
      env: { ...env, NO_COLOR: "1" },
      stderr: "pipe",
      timeout: TIME_LIMIT_MS,
    });
    const said = (await Promise.all([child.stdout.text(), child.stderr.text()])).join("").trim();
    if ((await child.exited) === 0) return said;
    const cause = child.signalCode
      ? `it ended on ${child.signalCode}`
      : said.split("\n").slice(-LINES_SHOWN).join("\n");
    throw new SecopsError(`Cannot run openclaw plugins ${words.join(" ")}: ${cause}`);
  };

  async function uninstall(): Promise<void> {
    // An older release drops its record and leaves the files, goes on loading them, and then disowns them.
    await plugins("uninstall", OWN_PLUGIN, "--force").catch((error) => {
      if (!messageOf(error).includes("is not managed by")) throw error;
    });
    if (readInstallation(copyIn(stateDir))) rmSync(copyIn(stateDir), { recursive: true });
  }

  return {
    async install(folder: string): Promise<void> {
      const offered = new Set((await plugins("install", "--help")).match(/--[\w-]+/g));
      // Without --force, a release cannot install over an earlier copy.
      if (!offered.has("--force") && existsSync(copyIn(stateDir))) await uninstall();
      await plugins("install", folder, ...CONSENTS.filter((flag) => offered.has(flag)));
    },
    uninstall,
  };
}

/** Where OpenClaw puts its copy. */
export function copyIn(stateDir: string): string {
  return join(stateDir, "extensions", OWN_PLUGIN);
}
