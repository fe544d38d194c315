/** What the analyser knows about Cursor. */
import type { RuntimeProfile } from "../../detection/analyser/mod.ts";
import { CURSOR_HOOKS } from "./hook-format.ts";

export const CURSOR_PROFILE: RuntimeProfile = {
  paths: {
    state: "~/.cursor$",
    // These are judged by their content alone, so the user's own copy is listed with the project's.
    projectConfig: "*/.cursor/cli.json */.cursor/cli-config.json */.cursor/environment.json",
    managedConfig: "/etc/cursor /library/application+support/cursor/hooks.json",
    credentials: `~/.config/cursor/auth.json ~/.cursor/auth.json ~/.config/cursor/user/globalstorage/state.vscdb*
      ~/library/application+support/cursor/user/globalstorage/state.vscdb*`,
    skills: "~/.cursor/skills",
    projectInstructions: "*/.cursorrules$",
    transcripts: "~/.cursor/projects$ ~/.cursor/projects/*$ ~/.cursor/projects/*/agent-transcripts ~/.cursor/chats",
  },
  codingAgents: "cursor-agent",
  ownUnguardedFlags: { "cursor-agent": /(?<!\S)(?:-f|--force)(?!\S)/ },
  hookFormat: CURSOR_HOOKS,
};
