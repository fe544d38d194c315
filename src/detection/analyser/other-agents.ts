/**
 * Agents whose transcripts we do not read yet, and the files that many agents share (`AGENTS.md`, `~/.agents`).
 * The analyser always adds this to the profiles that it is given.
 */
import type { RuntimeProfile } from "./runtime-profile.ts";

export const OTHER_AGENTS_PROFILE: RuntimeProfile = {
  paths: {
    projectConfig: "*/.cursor/mcp.json */.gemini/settings.json",
    credentials: "~/.gemini/oauth_creds.json ~/.local/share/opencode/auth.json",
    skills: "~/.agents/skills",
    projectInstructions: "*/agents.md$ */gemini.md$ */.cursorrules$ */copilot-instructions.md$",
  },
  hosts: { installers: "opencode.ai" },
  codingAgents: "gemini gemini-cli opencode aider cursor-agent q",
  unguardedFlags: [/--yolo\b/, /--trust-all-tools/],
};
