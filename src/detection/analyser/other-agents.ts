/**
 * Agents whose transcripts we do not read yet, and the files that many agents share (`AGENTS.md`, `~/.agents`).
 * The analyser always adds this to the profiles that it is given.
 */
import type { RuntimeProfile } from "./runtime-profile.ts";

/** A list that allows any command, or any shell. */
const ALLOWS_ANYTHING =
  /"(?:\*|\.\*|(?:Shell|run_shell_command|ShellTool|execute_bash|shell)(?:\(\*?\))?|Shell\((?:ba|z)?sh\))"/;

export const OTHER_AGENTS_PROFILE: RuntimeProfile = {
  paths: {
    // These are judged by their content alone, so a user's own copy is listed with the project's.
    projectConfig: `*/mcp.json$ */mcp-config.json$ */mcp_config.json$ */*mcp_settings.json$ */claude_desktop_config.json$
      */.*/hooks.json$ */hooks/hooks.json$ */.*-plugin/plugin.json$
      ~/.codeium/windsurf/hooks.json
      */.continue/config.* */.continue/permissions.yaml */.continue/mcpservers */.continuerc.json
      */.aider.conf.yml */.amp/settings.json ~/.config/amp/settings.json ~/.config/goose/config.yaml
      */.kiro/hooks */.kiro/agents/*.json */.kiro/settings */.amazonq/cli-agents ~/.aws/amazonq/cli-agents
      */.factory/settings*.json ~/.factory/config.json */.augment/settings*.json */crush.json$ */.crush.json$
      ~/.cline/data/globalstate.json */.kilocode/cli/config.json`,
    managedConfig: "/etc/windsurf",
    credentials: `~/.local/share/amp/secrets.json
      ~/.config/goose/secrets.yaml ~/.cline/data/secrets.json ~/.continue/auth.json ~/.aider/oauth-keys.env
      ~/.factory/auth* ~/.augment/session.json ~/.local/share/amazon-q/data.sqlite3 ~/.local/share/kiro-cli/data.sqlite3
      ~/.mcp-auth`,
    extensions: "~/documents/cline/hooks",
    skills: `~/.agents/skills */.*/skill*/*/skill.md$ */.*/command*/*.md$
      */.*/commands/*/*.md$ */.*/commands/*.toml$ */.*/commands/*/*.toml$ */.*/agents/*.md$`,
    globalInstructions: "~/.codeium/windsurf/memories ~/documents/cline/rules ~/.config/goose/.goosehints",
    projectInstructions: `*/agents.md$ */agent.md$ */agents.override.md$
      */.windsurfrules$ */.clinerules$ */.clinerules/*.md$
      */.roorules$ */.*/rules*/*.md$ */.*/rules/*.mdc$ */.goosehints$ */.kiro/steering */.junie/guidelines.md`,
  },
  hosts: { installers: "ampcode.com aider.chat cli.kiro.dev zed.dev" },
  codingAgents: "aider q kiro-cli amp cline cn droid crush auggie kilocode",
  unguardedFlags: [/--yolo\b/, /--dangerously[\w-]+/, /--trust-all-tools/, /--skip-permissions-unsafe/, /--yes-always/],
  ownUnguardedFlags: {
    "cline crush": /(?<!\S)-y(?!\S)/,
    "q kiro-cli": /(?<=chat )-a(?!\S)/,
    "cn kilocode": /--auto(?!\S)/,
  },
  settings: {
    sandbox: [{ name: /(?:^|\.)security\.workspace\.trust\.enabled$/, weak: "off" }],
    approvals: [
      { name: /(?:^|\.)chat\.tools\.(?:global\.)?autoApprove$/, weak: "on" },
      {
        name: /terminal\.(?:autoApprove|allowList)\.(?:\/\^?\.[*+]\$?\/\w*|\*|(?:ba|z)?sh|curl|wget|rm|sudo)$/,
        weak: "on",
      },
      { name: /(?:^|\.)task\.allowAutomaticTasks$/, weak: "on" },
      {
        name: /(?:^|\.)(?:\w*[dD]angerously\w+|yolo(?:Mode\w*)?|yes-always|alwaysAllowExecute|executeAllCommands|always_allow_tool_actions|autoAccept)$/,
        weak: "on",
      },
      {
        name: /(?:^|\.)(?:(?:defaultA|a)pprovalMode|(?:default|initial)PermissionMode)$/,
        weak: /^(?:yolo|allow-all|unrestricted|bypassPermissions)$/,
      },
      { name: /(?:^|\.)GOOSE_MODE$/, weak: /^auto$/, weakByDefault: true },
      {
        name: /(?:^|\.)tool_permissions\.default$/,
        weak: /^allow$/,
        weakByDefault: true,
      },
      {
        name: /(?:^|\.)(?:autoApprove|alwaysAllow|allowedCommands|trustedCommands|allowedTools|tools\.allowed|commands\.allowlist|cascadeCommandsAllowList)$/,
        weak: ALLOWS_ANYTHING,
      },
    ],
  },
};
