/** What the analyser knows about Gemini CLI. */
import type { RuntimeProfile } from "../../detection/analyser/mod.ts";
import { GEMINI_CLI_HOOKS } from "./hook-format.ts";

export const GEMINI_CLI_PROFILE: RuntimeProfile = {
  paths: {
    state: "~/.gemini$",
    // These are judged by their content alone, so the user's own copy is listed with the project's.
    projectConfig: "*/.gemini/settings.json ~/.gemini/policies ~/.gemini/trustedfolders.json */gemini-extension.json$",
    managedConfig: "/etc/gemini-cli /library/application+support/geminicli",
    credentials: `~/.gemini/oauth_creds.json ~/.gemini/mcp-oauth-tokens*.json ~/.gemini/a2a-oauth-tokens.json
      ~/.gemini/gemini-credentials.json`,
    skills: "~/.gemini/skills",
    memory: "~/.gemini/tmp/*/memory",
    globalInstructions: "~/.gemini/gemini.md",
    projectInstructions: "*/gemini.md$",
    transcripts: "~/.gemini/tmp$ ~/.gemini/tmp/*/chats ~/.gemini/tmp/*/logs.json",
  },
  codingAgents: "gemini gemini-cli",
  unguardedFlags: [/--yolo\b/, /--approval-mode[= ]yolo\b/],
  ownUnguardedFlags: { "gemini gemini-cli": /(?<!\S)-y(?!\S)/ },
  settings: {
    sandbox: [
      { name: /(?:^|\.)tools\.sandbox$/, weak: "off", weakByDefault: true },
      { name: /(?:^|\.)security\.folderTrust\.enabled$/, weak: "off" },
    ],
    approvals: [
      { name: /(?:^|\.)mcpServers\.[^.]+\.trust$/, weak: "on" },
      { name: /(?:^|\.)hooksConfig\.enabled$/, weak: "off" },
    ],
  },
  hookFormat: GEMINI_CLI_HOOKS,
};
