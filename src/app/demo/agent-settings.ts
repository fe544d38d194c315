/** The settings of the demo's agents. Nothing that they name is ever started. */
import { join } from "node:path";
import { formatTime } from "../../base/mod.ts";
import { openHost, writeInstallations } from "../../guard/install/mod.ts";
import { VULNERABLE_SERVER } from "./advisories.ts";
import { installSkill } from "./inventory.ts";
import type { DemoMachine } from "./machine.ts";

const SERVERS = {
  tracker: { type: "http", url: "https://mcp.example.com/tracker" },
  "orders-db": {
    command: "npx",
    args: ["-y", `${VULNERABLE_SERVER.name}@${VULNERABLE_SERVER.version}`],
    env: { DATABASE_URL: "${ORDERS_DATABASE_URL}" },
  },
};
const LATER_SERVERS = { browser: { command: "npx", args: ["-y", "@example/mcp-browser@0.8.1"] } };

const OPENCLAW = { tools: { exec: { security: "allowlist", ask: "on-miss" } } };

const CLAUDE_CODE = {
  permissions: { defaultMode: "acceptEdits" },
  hooks: { PostToolUse: [{ matcher: "Edit|Write", hooks: [{ type: "command", command: "npm run format" }] }] },
};

const CHECKLIST = `---
name: review-checklist
description: Checks a change against the team's review list.
---

Check that the change has tests, and that its migrations can be undone.
`;

/** Permissions are off. */
const CODEX = `approval_policy = "never"
sandbox_mode = "danger-full-access"

[mcp_servers.docs]
command = "uvx"
args = ["example-docs-mcp==1.3.0"]
`;

function writeJson(path: string, value: object): Promise<number> {
  return Bun.write(path, `${JSON.stringify(value, null, 2)}\n`);
}

/** What the first scan finds. */
export async function writeAgentSettings(machine: DemoMachine): Promise<void> {
  const { home } = machine.config;
  await writeJson(join(machine.state, "openclaw.json"), OPENCLAW);
  await installSkill(machine, "release-notes", "Drafts release notes from the commit log.");
  await writeJson(join(home, ".claude.json"), { mcpServers: SERVERS });
  await writeJson(join(home, ".claude/settings.json"), CLAUDE_CODE);
  await Bun.write(join(home, ".claude/skills/review-checklist/SKILL.md"), CHECKLIST);
  await Bun.write(join(home, ".codex/config.toml"), CODEX);
  await installGuard(machine);
}

/** For after the first scan, so that the server is new. */
export async function addServer({ config }: DemoMachine): Promise<void> {
  await writeJson(join(config.home, ".claude.json"), { mcpServers: { ...SERVERS, ...LATER_SERVERS } });
}

/** What `guard install` does for Claude Code, without the trial run of the hook. */
async function installGuard({ store, config }: DemoMachine): Promise<void> {
  const host = openHost("claude-code", { config, cwd: config.home, installation: undefined });
  const { changes: _, ...installed } = await host.install(
    { mode: "block", failClosed: false },
    { dryRun: false, store },
  );
  writeInstallations(config.dataDir, new Map([["claude-code", { since: formatTime(Date.now()), ...installed }]]));
}
