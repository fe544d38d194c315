/** What the analyser knows about pi. It asks for no approvals and has no sandbox, so no flag or setting weakens it. */
import type { RuntimeProfile } from "../../detection/analyser/mod.ts";
import { PI_HOOKS } from "./hook-format.ts";

export const PI_PROFILE: RuntimeProfile = {
  paths: {
    state: "~/.pi$ ~/.pi/agent$",
    // These are judged by their content alone, so a user's own copy is listed with the project's.
    projectConfig: "*/.pi/settings.json ~/.pi/agent/settings.json ~/.pi/agent/models.json",
    credentials: "~/.pi/agent/auth.json ~/.pi/agent/oauth.json ~/.pi/agent/mcp-auth.json",
    extensions: "~/.pi/agent/extensions ~/.pi/agent/hooks ~/.pi/agent/tools",
    secopsPlugin: "~/.pi/agent/extensions/secops.ts",
    skills: "~/.pi/agent/skills ~/.pi/agent/prompts",
    globalInstructions: "~/.pi/agent/agents.md ~/.pi/agent/system.md ~/.pi/agent/append_system.md",
    projectInstructions: "*/.pi/system.md$ */.pi/append_system.md$",
    transcripts: "~/.pi/agent/sessions",
  },
  variables: { PI_CODING_AGENT_DIR: "~/.pi/agent" },
  codingAgents: "pi pi-coding-agent",
  hookFormat: PI_HOOKS,
};
