/** Where the rigs that run real agents are, and what they need. scripts/guard-proof/ uses them too. */
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { $ } from "bun";

const SHARED = resolve(import.meta.dir, "../../../shared");
export const RIGS = join(SHARED, "agent-rigs");
export const REFERENCES = join(SHARED, "data/agents");
const PACKAGES: Record<string, string> = {
  "claude-code": "@anthropic-ai/claude-code",
  codex: "@openai/codex",
  "gemini-cli": "@google/gemini-cli",
  opencode: "opencode-ai",
  "copilot-cli": "@github/copilot",
  pi: "@earendil-works/pi-coding-agent",
  "qwen-code": "@qwen-code/qwen-code",
};
const PROGRAMS = ["node", "npm", "unshare", "setpriv", "ip", "curl", "git", "sqlite3"];

export interface WantedRig {
  rig: string;
  /** The agent's npm package and version. */
  release: string;
}

export function exitWithError(reason: string): never {
  console.error(reason);
  process.exit(2);
}

/** Each word is `RIG` or `RIG=PACKAGE@VERSION`, and none means every rig. Exits if they cannot run on this machine. */
export function chooseRigs(words: string[]): WantedRig[] {
  const wanted = (words.length > 0 ? words : Object.keys(PACKAGES)).map((word) => {
    const [rig = "", release] = word.split("=");
    if (!Object.hasOwn(PACKAGES, rig))
      exitWithError(`Unknown rig "${rig}". Choose from: ${Object.keys(PACKAGES).join(", ")}`);
    return { rig, release: release ?? `${PACKAGES[rig]}@latest` };
  });
  if (!existsSync(RIGS) || !existsSync(REFERENCES))
    exitWithError(`Cannot find the rigs and their captures in ${SHARED}`);
  const missing = PROGRAMS.filter((name) => !Bun.which(name));
  if (missing.length > 0) exitWithError(`The rigs need these on the PATH: ${missing.join(", ")}`);
  if (process.getuid?.() !== 0) exitWithError("The rigs need root, to make their namespaces");
  return wanted;
}

/** Installs the agent where a rig looks for it when `RIG_BASE` is `base`. */
export async function installAgent({ rig, release }: WantedRig, base: string): Promise<void> {
  await $`npm install --prefix ${join(base, "clis", rig)} ${release}`.quiet();
}

export function describeFailure(error: unknown): string {
  return error instanceof $.ShellError ? error.stderr.toString().trim() : (error as Error).message;
}
