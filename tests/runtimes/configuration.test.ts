import { expect, test } from "bun:test";
import { symlinkSync } from "node:fs";
import { findCalledServer, isUnchanged, readAgentConfiguration } from "../../src/runtimes/mod.ts";
import { scratch } from "./scratch.ts";

const SERVER = { command: "node", args: ["server.js"] };
const hooks = (event, command) => ({ [event]: [{ matcher: "*", hooks: [{ type: "command", command }] }] });

/** A machine with these files. Its home is `home`, and `$ROOT` in a file stands for its folder. */
function machine(files) {
  const root = scratch();
  for (const [name, content] of Object.entries(files))
    root.write(name, (typeof content === "string" ? content : JSON.stringify(content)).replaceAll("$ROOT", root.path));
  const read = (places = {}) =>
    readAgentConfiguration({ env: {}, home: `${root.path}/home`, root: root.path, ...places });
  const list = (places = {}) =>
    read(places)
      .items.map(({ runtime, kind, name, scope, plugin, enabled }) =>
        [runtime, kind, name, scope, plugin && `from ${plugin}`, !enabled && "off"].filter(Boolean).join(" "),
      )
      .sort();
  const modes = (places = {}) =>
    read(places).modes.map(({ scope, value, off }) => `${scope} ${value}${off ? "!" : ""}`);
  return { ...root, read, list, modes };
}

const of = (runtime, ...items) => items.map((item) => `${runtime} ${item}`).sort();
const onLinux = test.skipIf(process.platform !== "linux");

onLinux("Claude Code: every scope, what plugins bring, and what is switched off", () => {
  using root = machine({
    "home/.claude.json": {
      mcpServers: { mine: SERVER },
      projects: {
        "$ROOT/shop": { mcpServers: { local: SERVER }, disabledMcpjsonServers: ["refused"] },
        "/gone": { mcpServers: { kept: SERVER } },
      },
    },
    "home/.claude/settings.json": {
      permissions: { defaultMode: "plan" },
      enabledPlugins: { "kit@hub": true, "old@hub": false },
    },
    "home/.claude/skills/folder/SKILL.md": "---\r\nname: 'named'\r\n---\r\n",
    "home/.claude/commands/git/ship.md": "Ship it",
    "home/.claude/plugins/installed_plugins.json": {
      plugins: { "kit@hub": [{ scope: "user", installPath: "$ROOT/kit" }] },
    },
    "kit/.claude-plugin/plugin.json": { name: "kit", version: "1.2.0" },
    "kit/.mcp.json": { db: SERVER },
    "kit/hooks/hooks.json": { hooks: hooks("Stop", "true") },
    "kit/skills/review/SKILL.md": "",
    "shop/.mcp.json": { mcpServers: { shared: SERVER, refused: SERVER } },
    "shop/.claude/settings.local.json": {
      permissions: { defaultMode: "bypassPermissions" },
      disableAllHooks: true,
      hooks: hooks("PreToolUse", "true"),
    },
    "etc/claude-code/managed-mcp.json": { mcpServers: { company: { url: "https://mcp.example.com" } } },
    "etc/claude-code/managed-settings.d/a.json": { hooks: hooks("SessionStart", "true") },
  });
  expect(root.list()).toEqual(
    of(
      "claude-code",
      "mcp_server mine user",
      "mcp_server local project",
      "mcp_server kept project",
      "mcp_server shared project",
      "mcp_server refused project off",
      "mcp_server company managed",
      "mcp_server db user from kit",
      "skill named user",
      "skill ship user",
      "skill review user from kit",
      "plugin kit user",
      "plugin old user off",
      "hook Stop user from kit",
      "hook PreToolUse project off",
      "hook SessionStart managed",
    ),
  );
  expect(root.modes()).toEqual(["user plan", "project bypassPermissions!"]);
});

test("a plugin has what its marketplace declares, and one in a local marketplace is read from there", () => {
  const hub = { hub: { source: { source: "directory", path: "$ROOT/hub" } } };
  using root = machine({
    "hub/.claude-plugin/marketplace.json": {
      plugins: [{ name: "kit", source: "./kit", mcpServers: { declared: SERVER } }],
    },
    "hub/kit/.mcp.json": { live: SERVER },
    "copy/.mcp.json": { stale: SERVER },
    "home/.claude/plugins/known_marketplaces.json": hub,
    "home/.claude/plugins/installed_plugins.json": {
      plugins: {
        "kit@hub": [{ installPath: "$ROOT/copy" }],
        "far@web": [{ installPath: "$ROOT/far", entryDeclarations: { mcpServers: { recorded: SERVER } } }],
      },
    },
    "home/.copilot/settings.json": { extraKnownMarketplaces: hub, enabledPlugins: { "kit@hub": true } },
    "home/.gemini/extensions/kit/.mcp.json": { unloaded: SERVER },
  });
  const kit = ["plugin kit user", "mcp_server declared user from kit", "mcp_server live user from kit"];
  expect(root.list()).toEqual([
    ...of("claude-code", ...kit, "plugin far user", "mcp_server recorded user from far"),
    ...of("copilot-cli", ...kit),
    "gemini-cli plugin kit user",
  ]);
});

test("no name holds a password", () => {
  using root = machine({
    "home/.pi/agent/settings.json": {
      packages: ["https://example.com/a/b?k=hunter2", "ssh://ada:hunter2@example.com"],
    },
    "home/.config/opencode/opencode.json": {
      plugin: ["https://ada:hunter2@example.com/kit.tgz", "kit@git+https://hunter2@example.com/kit"],
      mcp: { db: { ...SERVER, env_vars: ["KEY=hunter2"], headers: { "X-Key: hunter2": "" } } },
    },
  });
  const { items } = root.read();
  expect(items).toHaveLength(5);
  expect(JSON.stringify(items.map(({ npm, ...shown }) => shown))).not.toContain("hunter2");
});

test("Codex: its profile, projects, plugins and hooks, in the folder that CODEX_HOME names", () => {
  using root = machine({
    "moved/config.toml": `approval_policy = "untrusted"\nprofile = "fast"\n[profiles.fast]\napproval_policy = "never"
      [mcp_servers.docs]\nurl = "https://mcp.example.com"\nbearer_token_env_var = "DOCS"\nhttp_headers = { X-Key = "hunter2" }
      [projects."$ROOT/shop"]\ntrust_level = "trusted"\n[plugins."kit@hub"]\nenabled = true
      [[skills.config]]\nname = "quiet"\nenabled = false`,
    "moved/work.config.toml": 'approval_policy = "never"\nnotify = ["say"]\n[mcp_servers.work]\ncommand = "x"',
    "moved/hooks.json": { hooks: hooks("Stop", "true") },
    "moved/plugins/cache/hub/kit/1.0.0/.mcp.json": { mcpServers: { db: SERVER } },
    "home/.agents/skills/quiet/SKILL.md": "",
    "shop/.codex/config.toml": 'sandbox_mode = "danger-full-access"\n[mcp_servers.own]\ncommand = "x"\nenabled = false',
    "etc/codex/requirements.toml": '[mcp_servers.allowed.identity]\ncommand = "x"',
  });
  const places = { env: { CODEX_HOME: `${root.path}/moved` } };
  expect(root.list(places)).toEqual(
    of(
      "codex",
      "mcp_server docs user",
      "mcp_server work user",
      "hook notify user",
      "mcp_server own project off",
      "mcp_server db user from kit",
      "plugin kit user",
      "hook Stop user",
      "skill quiet user off",
    ),
  );
  expect(root.modes(places)).toEqual(["user untrusted", "user never!", "project danger-full-access!"]);
  expect(root.read(places).items[0]).toMatchObject({ transport: "http", env: ["DOCS"], headers: ["X-Key"] });
  expect(JSON.stringify(root.read(places))).not.toContain("hunter2");
  // The shared skills belong to no runtime that is not there.
  expect(root.list()).toEqual([]);
});

test.each([
  ["gemini-cli", "gemini", { general: { defaultApprovalMode: "auto_edit" } }, "user auto_edit"],
  ["qwen-code", "qwen", { tools: { approvalMode: "yolo" } }, "user yolo!"],
])("%s: settings with comments, and extensions", (runtime, name, mode, expected) => {
  const settings = {
    ...mode,
    mcpServers: { a: SERVER, b: SERVER },
    mcp: { excluded: ["b"] },
    hooks: hooks("BeforeTool", "true"),
  };
  using root = machine({
    [`home/.${name}/settings.json`]: `\uFEFF// Mine\n${JSON.stringify(settings)}`,
    [`home/.${name}/trustedFolders.json`]: { "$ROOT/shop": "TRUST_FOLDER" },
    [`home/.${name}/extensions/kit/${name}-extension.json`]: { name: "kit", mcpServers: { db: SERVER } },
    [`home/.${name}/extensions/old/${name}-extension.json`]: { name: "old" },
    [`home/.${name}/extensions/extension-enablement.json`]: { old: { overrides: ["!$ROOT/home/*"] } },
    [`shop/.${name}/skills/deploy/SKILL.md`]: "",
  });
  expect(root.list()).toEqual(
    of(
      runtime,
      "mcp_server a user",
      "mcp_server b user off",
      "mcp_server db user from kit",
      "plugin kit user",
      "plugin old user off",
      "hook BeforeTool user",
      "skill deploy project",
    ),
  );
  expect(root.modes()).toEqual([expected]);
});

test("OpenCode, pi, Copilot CLI and Cursor, with a project whose settings are at the top of its repository", () => {
  using root = machine({
    "home/.config/opencode/opencode.jsonc":
      '{"permission": {"*": "allow", "bash": "ask"}, "plugin": ["@acme/kit@1.0.0"],}',
    "home/.config/opencode/plugin/own.ts": "",
    "home/.pi/agent/settings.json": {
      packages: ["npm:tools", "git:git@example.com:acme/more@v1"],
      extensions: ["-extensions/b.ts"],
    },
    "home/.pi/agent/extensions/a/index.ts": "",
    "home/.pi/agent/extensions/b.ts": "",
    "home/.pi/agent/skills/single.md": "",
    "home/.pi/agent/git/example.com/acme/more/skills/extra/SKILL.md": "",
    "home/.copilot/settings.json": { defaultPermissionMode: "allow-all" },
    "home/.copilot/installed-plugins/hub/kit/plugin.json": { name: "kit" },
    "home/.cursor/hooks.json": { version: 1, hooks: { stop: [{ command: "true" }] } },
    "shop/.git/HEAD": "",
    "shop/src/a.ts": "",
    "shop/opencode.json": { mcp: { db: { type: "local", command: ["uvx", "db"] } } },
    "shop/.github/hooks/a.json": { hooks: { preToolUse: [{ type: "command", bash: "true" }] } },
    "shop/.cursor/mcp.json": { mcpServers: { web: { url: "https://mcp.example.com" } } },
  });
  const projects = Object.fromEntries(
    ["opencode", "copilot-cli", "cursor"].map((name) => [name, [`${root.path}/shop/src`]]),
  );
  expect(root.list({ projects })).toEqual([
    ...of("copilot-cli", "hook preToolUse project", "plugin kit user"),
    ...of("cursor", "hook stop user", "mcp_server web project"),
    ...of("opencode", "mcp_server db project", "plugin @acme/kit user", "plugin own user"),
    ...of(
      "pi",
      "plugin a user",
      "plugin b user off",
      "plugin tools user",
      "plugin example.com/acme/more user",
      "skill single user",
      "skill extra user from example.com/acme/more",
    ),
  ]);
  expect(root.modes()).toEqual(["user ask", "user allow-all!"]);
});

test("OpenClaw: includes, workspaces, plugins and hooks, and the stricter of its two policies", () => {
  using root = machine({
    "home/.openclaw/openclaw.json":
      "{mcp: {$include: './mcp.json5'}, tools: {exec: {security: 'full'}}, plugins: {deny: ['kit']}}",
    "home/.openclaw/mcp.json5": "{servers: {db: {command: 'uvx', args: ['db']}}}",
    "home/.openclaw/workspace/skills/group/weather/SKILL.md": "",
    "home/.openclaw/extensions/folder/openclaw.plugin.json": { id: "kit" },
    "home/.openclaw/hooks/greet/HOOK.md": '---\nmetadata: {"openclaw": {"events": ["command:new"]}}\n---',
  });
  expect(root.list()).toEqual(
    of("openclaw", "mcp_server db user", "skill weather user", "plugin kit user off", "hook greet user"),
  );
  expect(root.read().items.at(-1)).toMatchObject({ event: "command:new" });
  expect(root.modes()).toEqual(["user full!"]);
  root.write("home/.openclaw/exec-approvals.json", '{"defaults": {"security": "allowlist"}}');
  expect(root.modes()).toEqual(["user allowlist"]);
});

test.each(["backups", "backups/ada", "backups/ada/.claude", "backups/ada/.claude/projects/shop"])(
  "a scan of %s stands for the copied home, and its projects are found in the copy",
  (path) => {
    using root = machine({
      "backups/ada/.claude/projects/shop/s.jsonl": "",
      "backups/ada/.claude.json": { mcpServers: { hers: SERVER } },
      "backups/ada/shop/.mcp.json": { mcpServers: { copied: SERVER } },
      "home/shop/.mcp.json": { mcpServers: { unrelated: SERVER } },
    });
    const places = { paths: [`${root.path}/${path}`], projects: { "claude-code": ["/home/ada/shop"] } };
    expect(root.list(places)).toEqual(of("claude-code", "mcp_server hers user", "mcp_server copied project"));
  },
);

test("a state folder of any name is known by the sessions that were found in it", () => {
  using root = machine({ "kept/sessions/s.jsonl": "", "kept/config.toml": '[mcp_servers.a]\ncommand = "x"' });
  for (const path of [`${root.path}/kept`, `${root.path}/kept/sessions`])
    expect(root.list({ paths: [path], runtimesAt: { [path]: ["codex"] } })).toEqual(["codex mcp_server a user"]);
});

test("an empty home has no runtime", () => {
  using root = machine({});
  expect([...root.read().installed.keys()]).toEqual([]);
});

test("a session in the home does not make the user's settings a project's too", () => {
  using root = machine({ "home/.claude/settings.json": { hooks: hooks("Stop", "true") } });
  expect(root.list({ projects: { "claude-code": [`${root.path}/home`] } })).toEqual(["claude-code hook Stop user"]);
});

test("a bad file is named with its cause, quotes nothing, and hides no other", () => {
  using root = machine({
    "home/.claude.json": '{\n"mcpServers": hunter2}',
    "home/.claude/skills/real/SKILL.md": "",
    "home/.codex/config.toml": 'a = 1\nkey = hunter2"',
    "home/.gemini/settings.json": "[]",
    "home/.qwen/settings.json": " ".repeat(17 * 2 ** 20),
    "home/.openclaw/openclaw.json": "{\n\na b}",
    "home/.cursor/mcp.json": { mcpServers: Object.fromEntries(Array.from({ length: 2001 }, (_, at) => [at, SERVER])) },
  });
  Bun.spawnSync(["mkfifo", root.at("home/.claude/settings.json")]);
  symlinkSync("..", root.at("home/.claude/skills/group/loop"));
  symlinkSync("self", root.at("home/.claude/skills/self"));
  const { items, unread } = root.read();
  expect(items.filter(({ runtime }) => runtime !== "cursor").map(({ name }) => name)).toEqual(["real"]);
  expect(Object.fromEntries(unread.map(({ file, reason }) => [file.split("/home/")[1], reason]))).toEqual({
    ".claude.json": expect.stringMatching(/^line 2: not valid JSON/),
    ".claude/settings.json": "it is not a regular file",
    ".claude/skills/self": expect.stringContaining("symbolic links"),
    ".codex/config.toml": "line 2: not valid TOML",
    ".gemini/settings.json": "it does not hold an object",
    ".qwen/settings.json": "it is larger than 16 MiB",
    ".openclaw/openclaw.json": "line 3: not valid JSON5",
    ".cursor/mcp.json": expect.stringContaining("more than 2000"),
  });
});

test.each([null, 7, "text", [null, [1]], { a: null, toString: 1, hooks: [null] }].map((value) => [value]))(
  "%j in place of any setting throws nothing",
  (value) => {
    const names =
      "mcpServers mcp mcp_servers hooks projects plugins plugin enabledPlugins skills packages extensions permission permissions tools agents meta sandbox installedPlugins skillOverrides".split(
        " ",
      );
    const fields =
      "command args env url type path installPath servers installs internal entries config exec defaults source".split(
        " ",
      );
    const fill = (keys, inner) => Object.fromEntries(keys.map((key) => [key, inner]));
    for (const inner of [value, fill(fields, value), fill(fields, fill(fields, value)), [fill(fields, value)]]) {
      const files =
        ".claude.json .claude/settings.json .claude/plugins/installed_plugins.json .gemini/settings.json .qwen/settings.json .copilot/config.json .cursor/mcp.json .config/opencode/opencode.json .pi/agent/settings.json .openclaw/openclaw.json";
      using root = machine(
        fill(
          files.split(" ").map((file) => `home/${file}`),
          fill(names, inner),
        ),
      );
      expect(root.read().items.filter(({ name }) => typeof name !== "string")).toEqual([]);
    }
  },
);

test("the stamps change with settings and skills, and not with a project's other files", () => {
  using root = machine({ "home/.claude/skills/a/SKILL.md": "", "shop/a.ts": "" });
  const isNoticed = (file) => {
    const { stamps } = root.read({ projects: { "claude-code": [`${root.path}/shop`] } });
    root.write(file, "{}");
    return !isUnchanged(stamps);
  };
  const changes = [
    "shop/.mcp.json",
    "home/.claude/skills/a/SKILL.md",
    "home/.codex/config.toml",
    "home/.openclaw/openclaw.json",
  ];
  expect(changes.filter(isNoticed)).toEqual(changes);
  expect(["shop/b.ts", "home/.claude/history.jsonl"].filter(isNoticed)).toEqual([]);
});

test.each([
  ["claude-code", "mcp__my_notes__add", "my.notes", "add"],
  ["claude-code", "mcp__git__hub_search", "git", "hub_search"],
  ["claude-code", "mcp__a__b__run", "a__b", "run"],
  ["claude-code", "mcp__plugin_kit_db__query", "db", "query"],
  ["claude-code", "mcp__git_lab__push", undefined, "push"],
  ["codex", "mcp__git_hub__search", "git-hub", "search"],
  ["opencode", "mcp__git__hub_search", "git-hub", "search"],
  ["opencode", "mcp__git__log_all", "git", "log_all"],
  ["copilot-cli", "mcp__git__hub-search", "git-hub", "search"],
  ["openclaw", "git__log", "git", "log"],
])("%s's %s is a call of %s", (runtime, tool, name, rest) => {
  const servers = [
    ...["git", "git-hub", "my.notes", "a__b"].map((each) => ({ name: each })),
    { name: "db", plugin: "kit" },
  ];
  const called = findCalledServer(servers, { runtime, tool, project: null });
  expect([called?.server?.name, called?.tool]).toEqual([name, rest]);
});
