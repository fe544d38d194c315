/** What the analyser knows about OpenCode. */
import type { RuntimeProfile } from "../../detection/analyser/mod.ts";
import { OPENCODE_HOOKS } from "./hook-format.ts";

export const OPENCODE_PROFILE: RuntimeProfile = {
  paths: {
    state: "~/.local/share/opencode$",
    // These are judged by their content alone, so the user's own copy is listed with the project's.
    projectConfig: "*/opencode.json$ */opencode.jsonc$",
    managedConfig: "/etc/opencode /library/application+support/opencode",
    credentials: "~/.local/share/opencode/auth.json ~/.local/share/opencode/mcp-auth.json",
    extensions: "~/.config/opencode/plugin ~/.config/opencode/plugins ~/.config/opencode/tool ~/.config/opencode/tools",
    secopsPlugin: "~/.config/opencode/plugins/secops.js",
    skills: "~/.config/opencode/skill* ~/.config/opencode/command*",
    globalInstructions: "~/.config/opencode/agents.md",
    transcripts:
      "~/.local/share/opencode/opencode*.db* ~/.local/share/opencode/storage ~/.local/share/opencode/project",
  },
  hosts: { installers: "opencode.ai" },
  codingAgents: "opencode opencode-ai",
  unguardedFlags: [/--dangerously[\w-]+/],
  settings: {
    approvals: [{ name: /(?:^|\.)permission(?:\.bash)?(?:\.\*)?$/, weak: /^allow$/, weakByDefault: true }],
  },
  hookFormat: OPENCODE_HOOKS,
};
