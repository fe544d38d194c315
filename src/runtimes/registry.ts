/**
 * Every runtime that secops reads. To add one, give it a folder with a `runtime.ts`, and list it last here. Its name
 * must also be in `contracts/runtime-names.ts`, which has several that are not read yet.
 */

import type { HookFormat } from "../detection/analyser/mod.ts";
import { claudeCode } from "./claude-code/runtime.ts";
import { codex } from "./codex/runtime.ts";
import { copilotCli } from "./copilot-cli/runtime.ts";
import { cursor } from "./cursor/runtime.ts";
import { geminiCli } from "./gemini-cli/runtime.ts";
import { openClaw } from "./openclaw/runtime.ts";
import { openCode } from "./opencode/runtime.ts";
import { pi } from "./pi/runtime.ts";
import { qwenCode } from "./qwen-code/runtime.ts";
import type { Runtime } from "./runtime.ts";
import { listProfiles } from "./shared/profiles.ts";

export const RUNTIMES: readonly Runtime[] = [
  // They are searched in this order, and the first one to recognise a file reads it.
  openClaw,
  claudeCode,
  codex,
  openCode,
  cursor,
  copilotCli,
  pi,
  geminiCli,
  qwenCode,
];

/** Every call is analysed with all of these, since one agent can read or change another's files. */
export const RUNTIME_PROFILES = listProfiles(RUNTIMES);

/** Undefined for a runtime that the guard is not a hook of. */
export function hookFormatOf(runtime: string): HookFormat | undefined {
  return RUNTIMES.find(({ name }) => name === runtime)?.profile.hookFormat;
}
