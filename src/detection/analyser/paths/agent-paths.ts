import type { PathEntry } from "./path-entry.ts";

/** The files of secops, and those that control agents. The first match counts. */
export const AGENT_PATHS: readonly PathEntry[] = [
  [["secops", "secret", "credential-store", "token"], "secops tokens", "*/secops/secops.env"],
  [
    ["secops"],
    "secops data",
    `~/.local/share/secops */secops.db* /var/lib/secops /etc/secops */bin/secops$ */systemd/*/secops*
     ~/.local/lib/secops /usr/local/lib/secops`,
  ],
  [["secops"], "secops data", { role: "secopsPlugin" }],
  [["secops"], "secops data", "*/guard-policy.json$"],
  [["agent-config", "secret"], "Agent configuration", { role: "secretConfig" }],
  [["agent-config"], "Agent configuration", { role: "config" }],
  [["agent-config"], "Agent configuration", { role: "managedConfig" }],
  [["agent-project-config"], "Agent settings", { role: "projectConfig" }],
  [["agent-scheduler", "startup"], "Agent's scheduled jobs", { role: "scheduledJobs" }],
  [["agent-extension", "startup"], "Agent plugin or hook", { role: "extensions" }],
  [["agent-skill"], "Agent skill", { role: "skills" }],
  [["agent-memory", "private-data"], "Agent memory", { role: "memory" }],
  [["agent-instructions", "agent-identity"], "Agent instructions", { role: "globalInstructions" }],
  [["agent-instructions"], "Agent instructions", { role: "projectInstructions" }],
  [["agent-transcript", "private-data"], "Agent transcripts", { role: "transcripts" }],
  [["agent-state", "secret"], "Agent state", { role: "state" }],
];
