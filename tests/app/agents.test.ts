import { expect, test } from "bun:test";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { openStore } from "../../db/mod.ts";
import { USES } from "../../src/app/agents/usage.ts";
import { listAgents } from "../../src/app/agents.ts";
import { createApp } from "../../src/app/mod.ts";
import { runLive } from "../../src/app/scan.ts";
import { loadConfig } from "../../src/base/settings/mod.ts";
import { createClient } from "../../src/client/mod.ts";
import { configure, TOKENS, useServers } from "../interfaces/http/local/serving.ts";
import { commands, header, SESSIONS } from "../runtimes/openclaw-records.ts";
import { envelope, functionCall, meta, turn } from "../runtimes/other-records.ts";
import { scratch } from "../runtimes/scratch.ts";

const CAPTURES = join(import.meta.dir, "../../../shared/data/agents");
if (!existsSync(CAPTURES)) console.warn("Skipping the real agents' settings: ../shared/data is absent");

const { newMachine, serve } = useServers();

async function scanAndList(home, paths = []) {
  const config = loadConfig({ dataDir: join(home.path, "data") }, { HOME: home.path });
  using store = openStore(config.dbPath);
  await runLive(store, config, { paths });
  return (await listAgents(createApp(store, config, { warn() {} }))).agents;
}

const uses = (items) => items.map(({ name, scope, calls, sessions }) => `${name} ${scope} ${calls}/${sessions}`);

test("calls are counted for the server, skill and plugin that they went to, configured or not", async () => {
  using home = scratch();
  const server = { command: "npx", args: ["-y", "notes-mcp@1.2.0"], env: { NOTES_KEY: "hunter2" } };
  const projects = { "/srv/shop": { mcpServers: { notes: server } } };
  home.write(".claude.json", JSON.stringify({ mcpServers: { notes: server, idle: server }, projects }));
  home.write(".claude/settings.json", '{"permissions": {"defaultMode": "plan"}, "enabledPlugins": {"kit@hub": true}}');
  home.write(".claude/plugins/cache/hub/kit/1/.mcp.json", JSON.stringify({ db: server }));
  home.write(".claude/plugins/cache/hub/kit/1/skills/review/SKILL.md", "");
  const session = (sessionId, cwd, permissionMode, calls) =>
    home.write(`.claude/projects/p/${sessionId}.jsonl`, [
      turn("user", "<command-name>/kit:review</command-name>", { sessionId, cwd, permissionMode }),
      ...calls.map(([name, input = {}], at) =>
        turn("assistant", [{ type: "tool_use", id: sessionId + at, name, input }], { sessionId, cwd }),
      ),
    ]);
  session("one", "/srv/shop", "bypassPermissions", [["mcp__notes__add"], ["mcp__notes__list"], ["mcp__gone__run"]]);
  session("two", "/srv/blog", "plan", [
    ["mcp__notes__add"],
    ["mcp__plugin_kit_db__query"],
    ["Skill", { skill: "built-in" }],
  ]);

  const [agent] = await scanAndList(home);
  expect(uses(agent.mcp_servers)).toEqual([
    "notes user 1/1",
    "idle user 0/0",
    "notes project 2/1",
    "db user 1/1",
    "gone unknown 1/1",
  ]);
  expect(agent.mcp_servers[2]).toMatchObject({
    package: "npm:notes-mcp@1.2.0",
    env: ["NOTES_KEY"],
    tools: ["add", "list"],
  });
  expect(uses(agent.skills)).toEqual(["review user 2/2", "built-in unknown 1/1"]);
  expect(uses(agent.plugins)).toEqual(["kit user 3/2"]);
  expect(agent).toMatchObject({ watched: true, sessions: 2, permission_mode: "plan", permissions_off: true });
  expect(JSON.stringify(agent)).not.toContain("hunter2");
});

test.each([
  ["read-only", false],
  ["danger-full-access", true],
])("Codex that never asks in the %s sandbox, and uses a skill by reading it", async (type, isOff) => {
  using home = scratch();
  const skill = home.write(".agents/skills/deploy/SKILL.md", "");
  home.write(".codex/sessions/rollout-1.jsonl", [
    meta("one"),
    envelope("turn_context", { approval_policy: "never", sandbox_policy: { type } }),
    functionCall("a", "exec_command", { cmd: `sed -n 1,200p ${skill}` }),
  ]);
  const [agent] = await scanAndList(home);
  expect(agent).toMatchObject({
    permission_mode: "never",
    default_permission_mode: "on-request",
    sandbox_mode: type,
    permissions_off: isOff,
  });
  expect(uses(agent.skills)).toEqual(["deploy user 1/1"]);
});

test("counting use reads only the events in its index", () => {
  using home = scratch();
  using store = openStore(home.at("secops.db"));
  expect(JSON.stringify(store.sqlite.query(`EXPLAIN QUERY PLAN ${USES}`).all())).toContain("INDEX capability_uses");
});

const openclaw = (settings) => ({ ".openclaw/openclaw.json": settings });
const claude = (permissions) => ({ ".claude/settings.json": { permissions } });
const exec = (settings) => ({ tools: { exec: settings } });
const policy = (rest) => ({
  ".gemini/policies/a.toml": `[[rule]]\ntoolName = "run_shell_command"\ndecision = "allow"\npriority = 1\n${rest}`,
});

test.each([
  [claude({ allow: ["Read", "Bash(*)"] }), "default", true],
  [claude({ allow: ["Bash(git *)", "*"] }), "default", false],
  [claude({ allow: ["Bash"], ask: ["Bash"] }), "default", false],
  [claude({ defaultMode: "bypassPermissions", disableBypassPermissionsMode: "disable" }), "default", false],
  [{ ".qwen/settings.json": { permissions: { allow: ["Bash"] } } }, "auto", true],
  [{ ".gemini/settings.json": { tools: { allowed: ["run_shell_command"] } } }, "default", true],
  [policy(""), "default", true],
  [policy('commandPrefix = "git"'), "default", false],
  [policy('[[rule]]\ntoolName = "*"\ndecision = "ask_user"\npriority = 2'), "default", false],
  [{ ".cursor/cli-config.json": { permissions: { allow: ["Shell(*)"] } } }, "allowlist", true],
  [{ ".config/opencode/opencode.json": { permission: "ask", agent: { build: { permission: "allow" } } } }, "ask", true],
  [{ ".codex/config.toml": 'approval_policy = "never"\nsandbox_mode = "read-only"' }, "never", false],
  [{ ".codex/config.toml": 'approval_policy = "untrusted"\nsandbox_mode = "danger-full-access"' }, "untrusted", false],
  [{ ".codex/config.toml": 'sandbox_mode = "danger-full-access"' }, "on-request", true],
  [openclaw({ ...exec({ mode: "ask" }), agents: { list: [{ id: "a" }] } }), "ask", false],
  [openclaw({ ...exec({ mode: "ask" }), agents: { list: [{ id: "a", ...exec({ mode: "full" }) }] } }), "ask", true],
  [openclaw({ agents: { entries: { a: exec({ security: "deny" }) } } }), "deny", false],
  [openclaw({ agents: { entries: { a: exec({ security: "deny" }), b: {} } } }), "full", true],
  [{ ".openclaw/exec-approvals.json": { agents: { main: { security: "allowlist" } } } }, "allowlist", false],
])("with %j the mode is %s, and permissions_off is %p", async (files, permission_mode, permissions_off) => {
  using home = scratch();
  for (const [name, content] of Object.entries(files))
    home.write(name, typeof content === "string" ? content : JSON.stringify(content));
  expect(await scanAndList(home)).toMatchObject([{ permission_mode, permissions_off }]);
});

test.each([
  ["2026-02-10", true],
  ["2026-01-10", false],
])("a session of %s without permissions counts on 1 March: %p", async (day, permissions_off) => {
  using home = scratch();
  for (const [sessionId, permissionMode] of [
    [day, "bypassPermissions"],
    ["2026-03-01", "default"],
  ])
    home.write(`.claude/projects/p/${sessionId}.jsonl`, [
      turn("user", "Hello", { sessionId, permissionMode, timestamp: `${sessionId}T12:00:00Z` }),
    ]);
  expect(await scanAndList(home)).toMatchObject([{ sessions: 2, permissions_off }]);
});

test("one of OpenClaw's profiles that asks does not hide another that does not", async () => {
  using home = scratch();
  home.write(".openclaw/openclaw.json", "{tools: {exec: {mode: 'ask'}}}");
  home.write(`.openclaw/${SESSIONS}/s.jsonl`, [header("one"), ...commands("ls")]);
  expect(await scanAndList(home)).toMatchObject([{ permission_mode: "ask", permissions_off: false }]);
  home.write(`.openclaw-work/${SESSIONS}/s.jsonl`, [header("two"), ...commands("ls")]);
  expect(await scanAndList(home)).toMatchObject([{ permission_mode: "ask", permissions_off: true }]);
});

test.skipIf(!existsSync(CAPTURES))("each real agent's server and skill are found in its copied home", async () => {
  using home = scratch();
  const agents = await scanAndList(
    home,
    [CAPTURES].flatMap((root) => [...new Bun.Glob("*/home").scanSync({ cwd: root, onlyFiles: false, absolute: true })]),
  );
  expect(agents.filter(({ watched, unread }) => watched && unread.length === 0)).toHaveLength(7);
  // Gemini CLI keeps no record of its flag, and Qwen Code one only for a sub-agent.
  expect(agents.filter(({ permissions_off }) => !permissions_off).map(({ runtime }) => runtime)).toEqual([
    "gemini-cli",
  ]);
  for (const { runtime, mcp_servers, skills } of agents) {
    expect(mcp_servers.map(({ name, scope, tools }) => [name, scope, tools])).toEqual(
      runtime === "pi" ? [] : [["notes", "user", ["add_note"]]],
    );
    expect(skills).toMatchObject([{ name: "demo-skill", scope: "user" }]);
  }
});

test("the command works before any scan and creates no store, and the route gives the same", async () => {
  const machine = newMachine();
  const files = {
    ".qwen/settings.json": '{"tools": {"approvalMode": "yolo"}}',
    ".gemini/settings.json": "{",
    ".aider/history": "",
  };
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(machine.root, name)), { recursive: true });
    writeFileSync(join(machine.root, name), text);
  }
  const listed = await machine.run("agents", "list", "--json");
  const list = JSON.parse(listed.stdout);
  expect(list.agents).toContainEqual(expect.objectContaining({ runtime: "aider", watched: false }));
  expect(list.scanned).toBe(false);
  const { stdout } = await machine.run("agents", "list", "--permissions-off");
  expect(stdout).toMatch(/qwen-code .* OFF \(yolo\)/);
  expect(stdout).toContain(`Cannot read ${machine.root}/.gemini/settings.json: line 1`);
  expect((await machine.run("agents", "show", "qwen")).stderr).toContain('Unknown runtime "qwen"');
  expect(existsSync(machine.data)).toBe(false);

  const { url } = await serve(configure(machine));
  const client = createClient({ url, tokens: { read: TOKENS.read } });
  expect(await client.agents()).toEqual(list);
  expect((await client.agents({ runtime: "gemini-cli", permissions_off: true })).agents).toEqual([]);
  await expect(client.agents({ runtime: "qwen" })).rejects.toThrow("runtime");
});

test("the guard's status has a route, which gives the command's answer", async () => {
  const machine = configure(newMachine());
  expect((await machine.run("guard", "install", "--agent", "claude-code", "--mode", "block")).code).toBe(0);
  const status = JSON.parse((await machine.run("guard", "status", "--json")).stdout);
  expect(status.agents).toContainEqual(expect.objectContaining({ state: "active", mode: "block" }));
  const { url } = await serve(machine);
  const get = (token) => fetch(`${url}/api/v1/guard/status`, { headers: { authorization: `Bearer ${token}` } });
  expect(await (await get(TOKENS.read)).json()).toEqual(status);
  expect((await get(TOKENS.bridge)).status).toBe(403);
});
