import type { PathEntry } from "./path-entry.ts";

const STATES = ["~/.openclaw", "~/.openclaw-*", "~/.clawdbot", "~/.moltbot"];

function inState(names: string): string {
  return STATES.flatMap((state) => names.split(" ").map((name) => `${state}${name}`)).join(" ");
}

/** The files that govern agents, and our own. The first match counts. */
export const AGENT_PATHS: readonly PathEntry[] = [
  ["secops secret credential-store token", "secops tokens", "*/secops/secops.env"],
  [
    "secops",
    "secops data",
    `~/.local/share/secops */secops.db* /var/lib/secops /etc/secops */bin/secops$ */systemd/*/secops*
     ~/.local/lib/secops /usr/local/lib/secops ~/.openclaw*/extensions/secops* */guard-policy.json$`,
  ],
  [
    "agent-config secret",
    "Agent configuration",
    `${inState("/openclaw.json /clawdbot.json /moltbot.json /exec-approvals.json")} ~/.claude.json`,
  ],
  [
    "agent-config",
    "Agent configuration",
    "~/.claude/settings*.json ~/.codex/config.toml ~/.codex/rules */managed-settings.json",
  ],
  [
    "agent-project-config",
    "Agent settings",
    "*/.claude/settings*.json */.mcp.json */.codex/config.toml */.cursor/mcp.json */.gemini/settings.json",
  ],
  ["agent-scheduler startup", "Agent's scheduled jobs", inState("/cron")],
  [
    "agent-extension startup",
    "Agent plugin or hook",
    `${inState("/extensions /hooks /workspace*/hooks")} ~/.claude/hooks`,
  ],
  [
    "agent-skill",
    "Agent skill",
    `${inState("/skills /workspace*/skills")} ~/.agents/skills ~/.claude/skills ~/.codex/skills ~/.claude/commands`,
  ],
  ["agent-memory private-data", "Agent memory", `${inState("/workspace*/memory*")} ~/.claude/projects/*/memory`],
  [
    "agent-instructions agent-identity",
    "Agent instructions",
    `${inState("/workspace*/soul.md /workspace*/agents.md /workspace*/identity.md /workspace*/tools.md")}
     ${inState("/workspace*/user.md /workspace*/heartbeat.md /workspace*/boot*.md")} ~/.claude/claude.md ~/.codex/agents.md`,
  ],
  [
    "agent-instructions",
    "Agent instructions",
    "*/claude.md$ */agents.md$ */soul.md$ */memory.md$ */gemini.md$ */.cursorrules$ */copilot-instructions.md$",
  ],
  [
    "agent-transcript private-data",
    "Agent transcripts",
    `${inState("/agents$ /agents/*$ /agents/*/sessions /agents/*/agent$ /agents/*/agent/*.sqlite* /state /logs")}
     /tmp/openclaw/*.log /tmp/openclaw$ ~/.claude/projects$ ~/.claude/projects/*$ ~/.claude/projects/*/*.jsonl
     ~/.claude/history.jsonl ~/.codex/sessions ~/.codex/archived_sessions ~/.codex/history.jsonl`,
  ],
  ["agent-state secret", "Agent state", `${inState("$")} ~/.claude$ ~/.codex$`],
];
