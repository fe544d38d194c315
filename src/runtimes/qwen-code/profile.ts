/** What the analyser knows about Qwen Code. The flags and settings that it has from Gemini CLI are in that profile. */
import type { RuntimeProfile } from "../../detection/analyser/mod.ts";
import { QWEN_CODE_HOOKS } from "./hook-format.ts";

export const QWEN_CODE_PROFILE: RuntimeProfile = {
  paths: {
    state: "~/.qwen$",
    // It is judged by its content alone, so the user's own copy is listed with the project's.
    projectConfig: "*/.qwen/settings.json ~/.qwen/trustedfolders.json */qwen-extension.json$",
    managedConfig: "/etc/qwen-code /library/application+support/qwencode",
    credentials: "~/.qwen/oauth_creds.json ~/.qwen/mcp-oauth-tokens*.json",
    skills: "~/.qwen/skills",
    memory: "~/.qwen/projects/*/memory",
    globalInstructions: "~/.qwen/qwen.md",
    projectInstructions: "*/qwen.md$",
    transcripts:
      "~/.qwen/projects$ ~/.qwen/projects/*$ ~/.qwen/projects/*/chats ~/.qwen/projects/*/subagents ~/.qwen/tmp/*/chats",
  },
  codingAgents: "qwen qwen-code",
  ownUnguardedFlags: { "qwen qwen-code": /(?<!\S)-y(?!\S)/ },
  hookFormat: QWEN_CODE_HOOKS,
};
