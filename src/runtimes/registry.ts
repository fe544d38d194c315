/** Every runtime that secops reads. To add one, give it a folder with a `runtime.ts`, and list it here. */
import { claudeCode } from "./claude-code/runtime.ts";
import { codex } from "./codex/runtime.ts";
import { openClaw } from "./openclaw/runtime.ts";
import type { Runtime } from "./runtime.ts";

export const RUNTIMES: readonly Runtime[] = [
  // They are searched in this order, and the first one to recognise a file reads it.
  openClaw,
  claudeCode,
  codex,
];
