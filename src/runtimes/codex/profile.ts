/** What the analyser knows about Codex. */
import type { RuntimeProfile } from "../../detection/analyser/mod.ts";
import { CODEX_HOOKS } from "./hook-format.ts";

export const CODEX_PROFILE: RuntimeProfile = {
  paths: {
    state: "~/.codex$",
    config: "~/.codex/config.toml ~/.codex/rules",
    managedConfig: "/etc/codex",
    projectConfig: "*/.codex/config.toml",
    credentials: "~/.codex/auth.json",
    skills: "~/.codex/skills",
    globalInstructions: "~/.codex/agents.md",
    transcripts: "~/.codex/sessions ~/.codex/archived_sessions ~/.codex/history.jsonl",
  },
  codingAgents: "codex",
  unguardedFlags: [/--dangerously[\w-]+/, /--yolo\b/, /danger-full-access/],
  settings: {
    sandbox: [{ name: /(?:^|\.)sandbox_mode$/, weak: /^danger-full-access$/ }],
    approvals: [{ name: /(?:^|\.)approval_policy$/, weak: /^never$/ }],
  },
  hookFormat: CODEX_HOOKS,
};
