/** What the analyser knows about Copilot CLI. */
import type { RuntimeProfile } from "../../detection/analyser/mod.ts";
import { COPILOT_CLI_HOOKS } from "./hook-format.ts";

export const COPILOT_CLI_PROFILE: RuntimeProfile = {
  paths: {
    state: "~/.copilot$",
    // These are judged by their content alone, so a user's own copy is listed with the project's.
    projectConfig: `~/.copilot/config.json ~/.copilot/settings.json ~/.copilot/permissions-config.json
      ~/.copilot/hooks/*.json */.github/hooks/*.json */.github/copilot/settings*.json`,
    managedConfig: "/etc/github-copilot /library/application+support/githubcopilot",
    credentials: "~/.copilot/mcp-oauth-config ~/.copilot/mcp-secrets",
    extensions: "~/.copilot/extensions ~/.copilot/installed-plugins",
    secopsPlugin: "~/.copilot/hooks/secops.json",
    skills: "~/.copilot/skills",
    globalInstructions: "~/.copilot/copilot-instructions.md",
    projectInstructions: "*/copilot-instructions.md$ */.github/instructions/*.md$",
    // The agent keeps its plan and its scratch files beside the transcript, so a session's folder is listed without them.
    transcripts: `~/.copilot/session-state$ ~/.copilot/session-state/*$ ~/.copilot/session-state/*/events.jsonl
      ~/.copilot/history-session-state ~/.copilot/session-store.db*`,
  },
  variables: { COPILOT_HOME: "~/.copilot" },
  codingAgents: "copilot",
  unguardedFlags: [/--allow-all(?:-tools)?(?![\w-])/, /--yolo\b/],
  settings: { approvals: [{ name: /(?:^|\.)COPILOT_ALLOW_ALL$/, weak: "on" }] },
  hookFormat: COPILOT_CLI_HOOKS,
};
