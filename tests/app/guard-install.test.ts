import { expect, test } from "bun:test";
import {
  appendFileSync,
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { openStore } from "../../db/mod.ts";
import { createApp } from "../../src/app/app.ts";
import { diagnose } from "../../src/app/doctor/mod.ts";
import { describeManagedGuard, installGuard, uninstallGuard } from "../../src/app/guard-install.ts";
import { readGuardStatus } from "../../src/app/guard-status.ts";
import { checkHealth } from "../../src/app/health/mod.ts";
import { uninstallOpenClawPlugin } from "../../src/app/plugin.ts";
import { createRunner } from "../../src/app/runner/create-runner.ts";
import { listAudit } from "../../src/audit/mod.ts";
import { loadConfig } from "../../src/base/settings/mod.ts";
import { buildHeartbeat } from "../../src/fleet/runner/messages.ts";
import { readCodexTrust } from "../../src/guard/install/codex-trust.ts";
import { commandLine } from "../../src/guard/install/hook-command.ts";
import { openHost } from "../../src/guard/install/mod.ts";
import { recordJudgedCall } from "../../src/guard/log.ts";
import { ownCommand } from "../../src/guard/openclaw-plugin/mod.ts";
import { exportGuardPolicy } from "../../src/guard/policy-export/mod.ts";
import { filesUnder, useMachines } from "../e2e/harness.ts";

const newMachine = useMachines();
const CLAUDE = ".claude/settings.json";
const SECOPS = commandLine(ownCommand());
const SECRET = "correct-horse-battery-staple";
const CACHE = join(import.meta.dir, "../../.cache/transpiler");
const command = (...words) => ["secops", ...words].join(" ");

/** A home whose path needs quoting, with the data folder beside it. */
function newHome(files = {}) {
  const { root } = newMachine();
  const home = join(root, "Ada's home");
  const dataDir = join(root, `the "data" $HOME's`);
  const env = {
    HOME: home,
    PATH: join(root, "bin"),
    SECOPS_DATA_DIR: dataDir,
    BUN_RUNTIME_TRANSPILER_CACHE_PATH: CACHE,
  };
  const config = loadConfig({}, env);
  const path = (name) => join(home, name);
  function write(name, text, mode = 0o644) {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), text, { mode });
  }
  async function withApp<Value>(use: (app) => Promise<Value>): Promise<Value> {
    mkdirSync(dataDir, { recursive: true });
    using store = openStore(config.dbPath);
    return await use(createApp(store, config, { warn: console.warn }));
  }
  mkdirSync(home);
  for (const [name, text] of Object.entries(files)) write(name, text);
  const request = { actor: "ada", command, dryRun: false };
  return {
    home,
    config,
    path,
    write,
    withApp,
    read: (name) => readFileSync(path(name), "utf8"),
    install: async (runtimes?, settings = {}) =>
      (await withApp((app) => installGuard(app, { ...request, runtimes, settings }))).agents,
    uninstall: async () => (await withApp((app) => uninstallGuard(app, request))).agents,
    status: async (runtime) => (await readGuardStatus(config, { runtimes: [runtime], command })).agents[0],
    doctor: async () =>
      (await diagnose(() => config, { dataDir, command, paths: [] })).checks
        .filter(({ check }) => check === "guard")
        .map(({ state, message }) => `${state} ${message}`)
        .join("\n"),
  };
}

function handMade(before, after = before) {
  const group = (line) => [{ matcher: "*", hooks: [{ type: "command", command: line }] }];
  return JSON.stringify({ hooks: { PreToolUse: group(before), PostToolUse: group(after) } }, null, 2);
}

test("every agent with a hook gets one that runs, once, and uninstalling leaves the home as it was", async () => {
  const { home, install, uninstall, read, withApp } = newHome();
  const runtimes = ["claude-code", "codex", "gemini-cli", "qwen-code", "copilot-cli", "cursor", "opencode", "pi"];
  const agents = await install(runtimes, { mode: "block", failClosed: true });
  expect(agents.map(({ state, mode }) => `${state} ${mode}`)).toEqual(
    runtimes.map((runtime) => (runtime === "codex" ? "broken null" : "active block")),
  );
  expect(agents[1]?.next_steps[0]).toContain("/hooks");
  expect(agents[3]?.notes[0]).toContain("Qwen Code has no switch for failing closed");

  const hooks = (name) => JSON.parse(read(name)).hooks;
  expect(hooks(CLAUDE).PreToolUse[0].hooks[0]).toMatchObject({ timeout: 60, onFailure: "block" });
  expect(hooks(CLAUDE).UserPromptSubmit[0].hooks[0].onFailure).toBeUndefined();
  expect(hooks(".gemini/settings.json").BeforeTool[0].hooks[0].timeout).toBe(60_000);
  expect(hooks(".cursor/hooks.json").preToolUse[0].failClosed).toBe(true);
  expect(hooks(".copilot/hooks/secops.json").postToolUse[0].bash).toEndWith(" --event postToolUse");

  const snapshot = () => filesUnder(home).map((path) => [path, statSync(path).mtimeMs]);
  const before = snapshot();
  expect((await install()).map(({ changed }) => changed)).toEqual(runtimes.map(() => false));
  expect(snapshot()).toEqual(before);

  expect(new Set((await uninstall()).map(({ state }) => state))).toEqual(new Set(["not_installed"]));
  expect(readdirSync(home)).toEqual([]);
  const actions = await withApp(async ({ store }) => [...listAudit(store)].map(({ action }) => action));
  expect(actions).toEqual(["guard.install", "guard.uninstall"].flatMap((action) => runtimes.map(() => action)));
});

test("a linked file keeps its link, mode, mark and comments, and none of it reaches the data folder", async () => {
  const original = `\uFEFF{\r\n\t// mine\r\n\t"env": { "KEY": "${SECRET}" }\r\n}`;
  const { install, uninstall, path, read, write, config } = newHome({ ".gemini/trustedFolders.json": "{}" });
  write("dotfiles/gemini.json", original, 0o640);
  symlinkSync("../dotfiles/gemini.json", path(".gemini/settings.json"));
  expect(await install()).toMatchObject([
    { runtime: "gemini-cli", state: "active", settings: { mode: "observe", mode_from: "default" } },
  ]);
  expect(await install(undefined, { mode: "ask" })).toMatchObject([{ mode: "ask", changed: true }]);
  expect(read("dotfiles/gemini.json")).toStartWith(original.slice(0, -3));
  expect(read("dotfiles/gemini.json").match(/--mode \w+|[^\r]\n/g)).toEqual(Array(3).fill("--mode ask"));
  expect(filesUnder(config.dataDir).filter((file) => readFileSync(file).includes(SECRET))).toEqual([]);
  await uninstall();
  expect(read("dotfiles/gemini.json")).toBe(original);
  expect(lstatSync(path(".gemini/settings.json")).isSymbolicLink()).toBe(true);
  expect(statSync(path(".gemini/settings.json")).mode & 0o777).toBe(0o640);
});

test("a file that cannot be used is untouched, and the other agents go ahead", async () => {
  const files = { [CLAUDE]: '{\n"a": 1,\n}', ".cursor/hooks.json": "{}", ".pi/agent/extensions/secops.ts": "// mine" };
  const { install, read, path } = newHome(files);
  expect((await install()).map(({ error, state }) => error ?? state)).toEqual([
    `Cannot edit ${path(CLAUDE)}: line 2 has a trailing comma, so Claude Code cannot read the file and would not run the hook. Remove it, and install again. The file was not changed`,
    expect.stringContaining("it is not a module that secops wrote"),
    "active",
  ]);
  expect([read(CLAUDE), read(".pi/agent/extensions/secops.ts")]).toEqual([files[CLAUDE], "// mine"]);
});

test.each([
  ["claude-code", CLAUDE],
  ["codex", ".codex/hooks.json"],
  ["copilot-cli", ".copilot/hooks/secops.json"],
])("%s cannot read a file with a comment, so none is installed into", async (runtime, file) => {
  const text = '{\n"url": "https://example.com,]"\n/* mine */\n}';
  const { install, read, write } = newHome({ [file]: text });
  expect((await install([runtime]))[0]?.error).toMatch(/line 3 has a comment, so .* cannot read the file/);
  expect(read(file)).toBe(text);
  write(file, text.replace("/* mine */", ""));
  expect((await install([runtime]))[0]?.error).toBeUndefined();
});

test.each([
  ["qwen-code", ".qwen/settings.json", "PreToolUse"],
  ["gemini-cli", ".gemini/settings.json", "BeforeTool"],
])("failing closed, %s gets status 2 and a reason from a hook that fails", async (runtime, file, event) => {
  const { install, read, write, status } = newHome();
  expect(await install([runtime], { failClosed: true })).toMatchObject([{ state: "active", warnings: [] }]);
  expect(read(file).match(/exit 2/g)).toHaveLength(1);
  const line = JSON.parse(read(file)).hooks[event][0].hooks[0].command;
  for (const program of ["/nowhere/secops", "false"]) {
    const { exitCode, stderr } = Bun.spawnSync(["sh", "-c", line.replace(SECOPS, program)]);
    expect([exitCode, `${stderr}`]).toEqual([2, expect.stringContaining("Blocked by secops")]);
  }
  write(file, read(file).replace(/ \|\| .*\}"/, '"'));
  expect((await status(runtime))?.warnings[0]?.message).toContain("a call may run if it crashes");
  await install([runtime], { failClosed: false });
  expect(read(file)).not.toContain("exit 2");
});

test("an agent is found by its program, but not by a folder of skills", async () => {
  const { install, write } = newHome({ ".codex/skills/a/SKILL.md": "" });
  await expect(install()).rejects.toThrow("No agent was found");
  write("../bin/qwen", "#!/bin/sh", 0o755);
  expect((await install()).map(({ runtime }) => runtime)).toEqual(["qwen-code"]);
});

test("a hand-made hook is reported, and adopted with the settings that were in force", async () => {
  const { install, status, write, read, config } = newHome({ [CLAUDE]: handMade("secops guard") });
  await exportGuardPolicy(loadConfig({}, { ...config.env, SECOPS_GUARD_MODE: "ask" }));
  expect(await status("claude-code")).toMatchObject({
    state: "broken",
    mode: null,
    problem: expect.stringContaining("127"),
  });
  write("../bin/secops", `#!/bin/sh\nexec ${SECOPS} "$@"`, 0o755);
  const working = await status("claude-code");
  expect(working).toMatchObject({ state: "active", mode: "ask" });
  expect(JSON.stringify(working?.warnings)).toMatch(/no hook for UserPromptSubmit.*agent's PATH/);

  expect(await install()).toMatchObject([
    { state: "active", mode: "ask", warnings: [], settings: { mode_from: "kept" } },
  ]);
  expect(read(CLAUDE).match(/ guard\b/g)).toHaveLength(5);
  write(CLAUDE, handMade("secops guard --mode block --severity medium --fail-closed", "secops guard"));
  expect(await install()).toMatchObject([{ mode: "block", severity: "MEDIUM", fail_closed: true }]);
  expect(await install(undefined, { failClosed: false })).toMatchObject([{ mode: "block", fail_closed: false }]);
  expect(read(CLAUDE)).not.toContain("onFailure");
});

test("uninstalling needs no record, and leaves the user's own commands", async () => {
  const original = handMade("secops guard export", "lint && secops guard");
  const { install, uninstall, read, config } = newHome({ [CLAUDE]: original });
  await install(["claude-code", "opencode"]);
  rmSync(config.dataDir, { recursive: true });
  expect((await uninstall()).filter(({ changed }) => changed)).toHaveLength(2);
  expect(read(CLAUDE)).toBe(original);
});

test("status and doctor agree on a guard that works, is off, cannot start or is gone", async () => {
  const { install, status, doctor, read, write, config } = newHome({ [CLAUDE]: "{}" });
  await install(undefined, { mode: "block" });
  recordJudgedCall(config.dataDir, { runtime: "claude-code", session: "s", tool: "Bash" });
  expect((await status("claude-code"))?.last_call).toMatch(/^\d{4}-.*Z$/);
  expect(await doctor()).toContain("ok Claude Code: the guard is active, in block mode");
  const installed = read(CLAUDE);
  for (const [text, problem] of [
    [installed.replace("{", '{"disableAllHooks": true,'), "switched off by disableAllHooks"],
    [installed.replaceAll(process.execPath, "/gone/bun"), "exits with 127"],
    [installed.replace('"PostToolUse"', '"Stop"'), "no hook for PostToolUse"],
    ["{}", "is gone"],
  ]) {
    write(CLAUDE, text);
    expect(await status("claude-code")).toMatchObject({
      state: "broken",
      problem: expect.stringContaining(problem as string),
    });
    expect(await doctor()).toMatch(new RegExp(`^problem Claude Code: .*${problem}`, "m"));
  }
  writeFileSync(join(config.dataDir, "guard/installed.json"), "{");
  expect(await doctor()).toMatch(/^problem .*installed.json: it is damaged/m);
  expect(await install()).toMatchObject([{ state: "active" }]);
});

test("health and the heartbeat tell of a guard that would not run, before any call slips past it", async () => {
  const { install, read, write, config, withApp } = newHome({ [CLAUDE]: "{}" });
  const report = () =>
    withApp(async ({ store }) => [
      checkHealth(store, config).checks.find(({ name }) => name === "guard")?.message,
      buildHeartbeat(createRunner(store, config, { warn() {} }), { sequence: 1, state: "succeeded" }).guards?.at(-1)
        ?.state,
    ]);
  await install(undefined, { mode: "block" });
  const installed = read(CLAUDE);
  for (const [text, message, state] of [
    [installed.replace("{", '{"disableAllHooks": true,'), "disableAllHooks", "broken"],
    [installed.replaceAll(process.execPath, "/gone/bun"), "There is no /gone/bun", "broken"],
    ["{}", "is gone", "broken"],
    [installed, "no outage", "idle"],
  ] as const) {
    write(CLAUDE, text);
    expect(await report()).toEqual([expect.stringContaining(message), state]);
  }
  await install(["codex"]);
  expect(await report()).toEqual([expect.stringContaining("until you trust it"), "broken"]);
});

test("a hook that was weakened by hand gets a warning, and a damaged one is repaired in its mode", async () => {
  const { install, status, read, write } = newHome({ [CLAUDE]: "{}" });
  await install(undefined, { mode: "block", failClosed: true });
  const installed = read(CLAUDE);
  const restore = "Install it again with --mode block";
  for (const [text, message, fix] of [
    [installed.replaceAll("--mode block", "--mode ask"), "its mode is weaker", `${restore} --fail-closed`],
    [installed.replace(/(PreSkillShellCommand.*?--mode) block/s, "$1 ask"), "PreSkillShellCommand", restore],
    [installed.replaceAll("--mode", "--severity CRITICAL --mode"), "severity", `${restore} --severity HIGH`],
    [installed.replaceAll(" --fail-closed", ""), "no longer fails closed", `${restore} --fail-closed`],
    [installed.replace(/,\s*"onFailure": "block"/, ""), "a call may run", "guard install"],
  ] as const) {
    write(CLAUDE, text);
    expect(await status("claude-code")).toMatchObject({
      state: "active",
      warnings: [{ message: expect.stringContaining(message), fix: expect.stringContaining(fix) }],
    });
  }
  write(CLAUDE, installed.replaceAll("--mode block", "--mode blok"));
  await install();
  expect(read(CLAUDE)).toBe(installed);
});

test("a dry run starts no hook, and shows nothing secret of the one that it would replace", async () => {
  const text = handMade("secops guard --mode ask").replace('"type"', `"env": { "KEY": "${SECRET}" }, "type"`);
  const { write, path, withApp } = newHome({ [CLAUDE]: text });
  write("../bin/secops", `#!/bin/sh\n: >"$HOME/ran"`, 0o755);
  const { agents } = await withApp((app) => installGuard(app, { actor: "ada", command, dryRun: true, settings: {} }));
  expect(agents).toMatchObject([{ changed: true, settings: { mode: "ask" } }]);
  expect([JSON.stringify(agents).includes(SECRET), existsSync(path("ran"))]).toEqual([false, false]);
});

test("a hook that never answers is ended", async () => {
  const { write, status } = newHome({
    [CLAUDE]: handMade("secops guard").replaceAll('"type"', '"timeout": 0.2, "type"'),
  });
  write("../bin/secops", "#!/bin/sh\n/bin/sleep 600 & wait", 0o755);
  expect((await status("claude-code"))?.problem).toContain("did not answer within 0.2 s");
});

test("a project's hook is run only if it is our own program with our data folder", async () => {
  const { config, write, path } = newHome();
  write("project/secops", `#!/bin/sh\n: >${commandLine([path("ran")])}`, 0o755);
  const inspect = (line) => {
    write(`project/${CLAUDE}`, handMade(line));
    return openHost("claude-code", { config, cwd: path("project"), installation: undefined }).inspect();
  };
  for (const line of [
    `${commandLine([path("project/secops")])} guard`,
    "./secops guard",
    `${SECOPS} guard; ${commandLine([path("project/secops")])}`,
    `${SECOPS.replace("/dev/null", "bunfig.toml")} guard`,
    `${SECOPS} guard --data-dir /tmp/theirs`,
  ]) {
    const { inForce, problems } = await inspect(line);
    expect([inForce, problems.length > 0]).toEqual([undefined, true]);
  }
  expect(existsSync(path("ran"))).toBe(false);
  expect((await inspect(`${SECOPS} guard --mode block`)).inForce?.mode).toBe("block");
});

test("Codex's trust is read by position and hash", () => {
  const { write, path } = newHome();
  const handler = { type: "command", command: "/nope a", timeout: 30, onFailure: "block" };
  const file = {
    path: path("hooks.json"),
    text: JSON.stringify({ hooks: { PreToolUse: [{ matcher: "*", hooks: [handler] }] } }),
  };
  const trust = (line) => {
    write("config.toml", `[hooks.state."${file.path}:pre_tool_use:0:0"]\n${line}`);
    return readCodexTrust(file, { configPath: path("config.toml"), isOurs: () => true });
  };
  // The hash that Codex 0.177.3 gives this hook.
  const hash = 'trusted_hash = "sha256:56136cb74a079bb2533282ce4f0f424be628310de5f5264fec20ddf937f039f8"';
  expect(["", hash, hash.replace("56", "00"), `${hash}\nenabled = false`].map(trust)).toEqual([
    "untrusted",
    "trusted",
    "modified",
    "disabled",
  ]);
});

test("OpenClaw's plugin is installed once, and is broken when stale, switched off or gone", async () => {
  const { install, status, read, write, path, withApp } = newHome({ ".openclaw/openclaw.json": "{}" });
  expect((await install())[0]?.error).toContain("Cannot find openclaw on the PATH");
  const script = `PATH=/usr/bin:/bin copy="$HOME/.openclaw/extensions/secops"
    [ "$3" != --help ] || exec echo --force
    [ "$1" != config ] || exec cp "$HOME/granted" "$HOME/.openclaw/openclaw.json"
    mkdir -p "$copy"; rm -r "$copy"; [ "$2" != install ] || cp -R "$3" "$copy"`;
  write("../bin/openclaw", `#!/bin/sh\n${script}`);
  chmodSync(path("../bin/openclaw"), 0o755);
  expect(await install(undefined, { mode: "block" })).toMatchObject([
    { state: "active", mode: "block", changed: true },
  ]);
  // Until there is such a file, it refuses the setting, as an older release does.
  const blind = [{ message: expect.stringContaining("does not see prompts") }];
  expect(await install()).toMatchObject([{ state: "active", changed: false, warnings: blind }]);
  write("granted", "{ plugins: { entries: { secops: { hooks: { allowConversationAccess: true } } } } }");
  const granted = read("granted");
  write(".openclaw/openclaw.json", granted.replace("true", "false"));
  expect(await install()).toMatchObject([{ changed: false, warnings: blind }]);
  write(".openclaw/openclaw.json", "{}");
  expect(await install()).toMatchObject([{ changed: true, warnings: [] }]);
  expect(await install()).toMatchObject([{ mode: "block", changed: false }]);
  appendFileSync(path(".openclaw/extensions/secops/index.js"), ";");
  expect((await status("openclaw"))?.problem).toContain("from another release");
  expect(await install()).toMatchObject([{ state: "active", mode: "block", changed: true }]);
  write(".openclaw/openclaw.json", "{ plugins: { deny: ['secops'] } }");
  expect((await status("openclaw"))?.problem).toContain("switched off by plugins.deny");
  write(".openclaw/openclaw.json", "{ plugins: { allow: ['browser'] } }");
  expect(await status("openclaw")).toMatchObject({
    state: "broken",
    problem: expect.stringContaining("plugins.allow"),
  });
  await withApp(uninstallOpenClawPlugin);
  expect((await status("openclaw"))?.state).toBe("not_installed");
});

test("managed settings name no data folder", async () => {
  const { agents } = await describeManagedGuard(newHome().config, { settings: { mode: "block" } });
  expect(agents.filter(({ path }) => !path).map(({ runtime }) => runtime)).toEqual(["openclaw", "opencode", "pi"]);
  expect(agents.find(({ runtime }) => runtime === "claude-code")?.path).toEndWith("/managed-settings.d/secops.json");
  expect(JSON.stringify(agents)).toContain("guard --agent cursor --mode block");
  expect(JSON.stringify(agents)).not.toContain("--data-dir");
});

test("on the command line, a dry run writes nothing, an install is no finding, and a silent guard is broken", async () => {
  const machine = newMachine();
  const settings = join(machine.root, CLAUDE);
  const prompt = {
    type: "user",
    sessionId: "s",
    uuid: "u",
    timestamp: "2026-01-01T00:00:00Z",
    cwd: "/p",
    message: { role: "user", content: "Hello" },
  };
  await Bun.write(join(machine.root, ".claude/projects/p/s.jsonl"), `${JSON.stringify(prompt)}\n`);
  await Bun.write(settings, `{"env":{"KEY":"${SECRET}"}}`);
  const guard = (...words) => machine.run("guard", ...words, "--agent", "claude-code");
  const dry = await guard("install", "--dry-run");
  expect(dry.stdout).toMatch(/\+ hooks.PreToolUse: .*--mode observe[\s\S]*Observe mode stops nothing/);
  expect(dry.stdout).not.toContain(SECRET);
  expect([(await guard("status")).code, existsSync(machine.data), statSync(settings).size]).toEqual([1, false, 46]);

  await machine.output("live");
  expect((await guard("install", "--mode", "block")).code).toBe(0);
  expect(await guard("status")).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^Claude Code +active, block mode/),
  });
  await machine.output("live");
  expect(machine.findings()).toEqual([]);

  // The hook works when it is tried, but the agent does not run it.
  const records = ["a", "b", "c", "d"].flatMap((id) => {
    const [use, result] = [
      { type: "tool_use", id, name: "Bash", input: { command: "ls" } },
      { type: "tool_result", tool_use_id: id, content: "greet.js" },
    ];
    const record = { ...prompt, sessionId: "later", timestamp: new Date().toISOString() };
    return [
      { ...record, type: "assistant", uuid: `use-${id}`, message: { role: "assistant", content: [use] } },
      { ...record, uuid: `result-${id}`, message: { role: "user", content: [result] } },
    ];
  });
  const lines = records.map((record) => `${JSON.stringify(record)}\n`);
  await Bun.write(join(machine.root, ".claude/projects/p/later.jsonl"), lines.join(""));
  await machine.output("live");
  expect(await guard("status")).toMatchObject({ code: 1, stdout: expect.stringContaining("4 calls ran unjudged") });
});
