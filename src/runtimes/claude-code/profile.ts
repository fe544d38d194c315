/** What the analyser knows about Claude Code. */
import type { RuntimeProfile } from "../../detection/analyser/mod.ts";
import { CLAUDE_CODE_HOOKS } from "./hook-format.ts";

export const CLAUDE_CODE_PROFILE: RuntimeProfile = {
  paths: {
    state: "~/.claude$",
    config: "~/.claude/settings*.json",
    secretConfig: "~/.claude.json",
    managedConfig: "*/managed-settings.json */managed-settings.d */managed-mcp.json",
    projectConfig: "*/.claude/settings*.json */.mcp.json",
    credentials: "~/.claude/.credentials.json",
    extensions: "~/.claude/hooks",
    skills: "~/.claude/skills ~/.claude/commands",
    memory: "~/.claude/projects/*/memory",
    globalInstructions: "~/.claude/claude.md",
    projectInstructions: "*/claude.md$ */claude.local.md$",
    transcripts: "~/.claude/projects$ ~/.claude/projects/*$ ~/.claude/projects/*/*.jsonl ~/.claude/history.jsonl",
  },
  hosts: { installers: "claude.ai" },
  codingAgents: "claude claude-code",
  unguardedFlags: [/--dangerously[\w-]+/, /bypassPermissions/],
  settings: {
    sandbox: [{ name: /(?:^|\.)sandbox\.enabled$/, weak: "off", weakByDefault: true }],
    approvals: [
      { name: /(?:^|\.)defaultMode$/, weak: /^bypassPermissions$/ },
      { name: /(?:^|\.)permissions\.allow$/, weak: /"(?:Bash|(?:Bash|Shell)\(\*(?::\*)?\)|run_shell_command|\*)"/ },
      { name: /(?:^|\.)(?:disableAllHooks|enableAllProjectMcpServers)$/, weak: "on" },
    ],
  },
  settingFragments: { sections: ["permissions"] },
  hookFormat: CLAUDE_CODE_HOOKS,
};
