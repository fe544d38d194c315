/** How each runtime is configured, by its name. This is apart from `registry.ts`, which the guard loads. */
import { CLAUDE_CODE_CONFIGURATION } from "./claude-code/configuration.ts";
import { CODEX_CONFIGURATION } from "./codex/configuration.ts";
import { COPILOT_CLI_CONFIGURATION } from "./copilot-cli/configuration.ts";
import { CURSOR_CONFIGURATION } from "./cursor/configuration.ts";
import { GEMINI_CLI_CONFIGURATION } from "./gemini-cli/configuration.ts";
import { OPENCLAW_CONFIGURATION } from "./openclaw/configuration.ts";
import { OPENCODE_CONFIGURATION } from "./opencode/configuration.ts";
import { PI_CONFIGURATION } from "./pi/configuration.ts";
import { QWEN_CODE_CONFIGURATION } from "./qwen-code/configuration.ts";
import type { ConfigurationFormat } from "./shared/configuration/survey.ts";

export const CONFIGURATION_FORMATS: ReadonlyMap<string, ConfigurationFormat> = new Map([
  ["openclaw", OPENCLAW_CONFIGURATION],
  ["claude-code", CLAUDE_CODE_CONFIGURATION],
  ["codex", CODEX_CONFIGURATION],
  ["opencode", OPENCODE_CONFIGURATION],
  ["cursor", CURSOR_CONFIGURATION],
  ["copilot-cli", COPILOT_CLI_CONFIGURATION],
  ["pi", PI_CONFIGURATION],
  ["gemini-cli", GEMINI_CLI_CONFIGURATION],
  ["qwen-code", QWEN_CODE_CONFIGURATION],
]);
