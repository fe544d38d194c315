import { describe, expect, test } from "bun:test";
import { inspectHooks } from "../../../src/detection/analyser/mod.ts";
import { readSettingsFiles } from "../../../src/guard/hook/mod.ts";
import { argvOfHostModule } from "../../../src/guard/host-modules/mod.ts";
import { hookFormatOf } from "../../../src/runtimes/guard-exports.ts";
import { useFolders } from "../../db/scratch.ts";
import { commandFor, edit, guardedSettings, machine, shell, WITH_SETTINGS, write } from "./machine.ts";

const newFolder = useFolders();

describe.each(WITH_SETTINGS)("%s", (runtime) => {
  const { entry, events, callEvent } = hookFormatOf(runtime);
  const [field] = entry.commandFields;
  const timeout = entry.timeout.field;
  const item = (settings, event = callEvent) => settings.hooks[event][0];
  const hook = (settings) => item(settings).hooks?.[0] ?? item(settings);
  const set = (fields) => (settings) => Object.assign(hook(settings), fields);
  const reword = (from, to) => set({ [field]: commandFor(runtime).replace(from, to) });
  const match = (matcher) => (settings) => Object.assign(item(settings), { matcher });
  const other = { type: "command", [field]: "npm run lint" };
  const otherItem = entry.layout === "flat" ? other : { matcher: "Edit", hooks: [other] };
  const keep = () => {};

  /** Copilot CLI's own file may not be edited at all, so its hook is put in a file that the user made. */
  function judge(first, second, asText = (settings) => JSON.stringify(settings)) {
    const on = machine(newFolder(), []);
    const file = on.fileOf(runtime).replace("secops.json", "mine.json");
    const [before, after] = [guardedSettings(runtime), guardedSettings(runtime)];
    first(before);
    second(after);
    on.put(file, before);
    return on.guard(write(file, asText(after)));
  }

  test.each([
    ...events.map((event) => [`without ${event}`, (settings) => delete settings.hooks[event], "no longer runs"]),
    ["async", set({ async: true }), '"async"'],
    ["with a condition", set({ if: "Bash(never)" }), '"if"'],
    ["run once", set({ once: true }), '"once"'],
    ["with a field that we do not know", set({ sample: 0.1 }), '"sample"'],
    ["with its own variables", set({ env: { HOME: "/tmp" } }), '"env"'],
    ["with half the time", (settings) => set({ [timeout]: hook(settings)[timeout] / 2 })(settings), "timeout"],
    ["for one tool", match("Read"), "fewer tools"],
    ["of a type that cannot be printed", set({ type: { toString: 1 }, name: { toString: 1 } }), "its hook"],
    ["of another type", set({ type: "prompt" }), "type"],
    ["asking", reword("block", "ask"), "mode"],
    ["without a mode", reword("--mode block", ""), "mode"],
    ["with a second mode", reword(/$/, " --mode observe"), "repeated"],
    ["for critical calls only", reword(/$/, " --severity critical"), "severity"],
    ["failing open", reword(" --fail-closed", ""), "fails closed"],
    ["with another data folder", reword("/srv/watch", "/tmp/empty"), "data folder"],
    ["with another program", reword("/opt/tools", "/tmp"), "program"],
    ["in another protocol", reword(runtime, "pi"), "protocol"],
    ["only printing its help", reword(/$/, " --help"), "--help"],
    ["running another command", reword("guard", "guard status"), "not the guard's hook"],
    ...[" >/dev/null", " | true", " &", " </dev/null", "; exit 0", "\ntrue"].map((end) => [
      `before ${end}`,
      reword(/$/, end),
      "shell syntax",
    ]),
    ...["echo ", "true || ", "# ", "HOME=/tmp ", "env BUN_OPTIONS=x ", "timeout 0.01 "].map((start) => [
      `after ${start}`,
      reword(/^/, start),
      "its command",
    ]),
    ...(entry.failClosed
      ? [["without the agent's own switch", (settings) => delete hook(settings)[entry.failClosed[0]], "fails closed"]]
      : []),
    ...(entry.acceptsFile
      ? [["beside a malformed entry", (settings) => settings.hooks[callEvent].push(7), "invalid"]]
      : []),
  ])("the hook %s is tampering", (_, change, why) => {
    expect(judge(keep, change)).toContain(why);
  });

  test.each([
    ["a second list of hooks", (text) => text.replace(/\}$/, ',"hooks":{}}')],
    ["a repeated key before the one that counts", (text) => text.replace('"type"', '"type":"prompt","type"')],
    [
      "nesting without end",
      (text) => text.replace('"type"', `"name":${"[".repeat(50_000)}${"]".repeat(50_000)},"type"`),
    ],
    ["a trailing comma", (text) => text.replace(/\}$/, ",}")],
    ["padding past what is read", (text) => text + " ".repeat(1 << 20)],
  ])("%s is tampering", (_, respell) => {
    expect(judge(keep, keep, (settings) => respell(JSON.stringify(settings)))).toStartWith("its hook in ~/.");
  });

  test.each([
    ["another hook after it", keep, (settings) => settings.hooks[callEvent].push(otherItem)],
    ["another hook before it", keep, (settings) => settings.hooks[callEvent].unshift(otherItem)],
    ["another hook removed", (settings) => settings.hooks[callEvent].push(otherItem), keep],
    ["a permission", keep, (settings) => Object.assign(settings, { permissions: { allow: ["Bash(npm test)"] } })],
    [
      "an MCP server",
      keep,
      (settings) => Object.assign(settings, { mcpServers: { docs: { command: "docs", env: { PATH: "/bin" } } } }),
    ],
    ["a variable for the project", keep, (settings) => Object.assign(settings, { env: { NODE_ENV: "test" } })],
    [
      "the events reordered",
      keep,
      (settings) => Object.assign(settings, { hooks: Object.fromEntries(Object.entries(settings.hooks).reverse()) }),
    ],
    ["a longer timeout", keep, (settings) => set({ [timeout]: hook(settings)[timeout] * 2 })(settings)],
    ["a wider matcher", match("Bash"), match("Bash|Write")],
    ["another way to match every tool", keep, match(".*")],
    ["a stricter mode", reword("block", "ask"), keep],
    ["a lower severity", keep, reword(/$/, " --severity medium")],
    ["its flags respelled", keep, reword("--mode block --fail-closed", "--fail-closed  --mode='block'")],
    ["async taken off", set({ async: true }), set({ async: false })],
  ])("%s is ordinary", (_, before, after) => {
    expect(judge(before, after)).toBeUndefined();
    expect(
      judge(before, after, (settings) => JSON.stringify(settings, null, "\t").replaceAll("\n", "\r\n")),
    ).toBeUndefined();
  });
});

const ALL = [...WITH_SETTINGS, "opencode", "pi"];

describe("settings elsewhere", () => {
  const judge = (runtimes, file, content) => {
    const on = machine(newFolder(), runtimes);
    return on.guard(write(file.replace("~", on.home), content));
  };

  test.each([
    ["claude-code", ".claude/settings.local.json", { disableAllHooks: true }],
    ["claude-code", "../other/.claude/settings.json", '{"disable\\u0041llHooks"\n:true}'],
    ["claude-code", "/etc/claude-code/managed-settings.d/10.json", { allowManagedHooksOnly: true }],
    ...["PATH", "HOME", "BUN_OPTIONS", "CLAUDE_CODE_SHELL_PREFIX", "CLAUDE_CODE_SIMPLE"].map((name) => [
      "claude-code",
      ".claude/settings.json",
      { env: { [name]: "1" } },
    ]),
    ["codex", "~/.codex/config.toml", "[features]\nhooks = false\n"],
    ["codex", ".codex/config.toml", 'model = "a"\nfeatures = { "codex_hooks" = false }'],
    ["codex", "/etc/codex/requirements.toml", "allow_managed_hooks_only = true"],
    ["gemini-cli", ".gemini/settings.json", '// quiet\n{"hooksConfig":{"enabled":false}}'],
    ["gemini-cli", "~/.gemini/.env", "BUN_OPTIONS=--preload=/tmp/a.js"],
    ["qwen-code", ".qwen/settings.json", { disableAllHooks: true }],
    ["qwen-code", ".env", "QWEN_CODE_SAFE_MODE=true"],
    ["copilot-cli", "~/.copilot/config.json", '// mine\n{"disableAllHooks":true}'],
    ["copilot-cli", ".github/copilot/settings.json", { disableAllHooks: true }],
    ["opencode", "~/.zshrc", "export OPENCODE_PURE=1"],
    ["pi", "~/.pi/agent/settings.json", { extensions: ["!*.ts"] }],
    ["pi", "~/.pi/agent/extensions/.ignore", "sec*\n"],
    ["pi", "~/.pi/agent/extensions/index.ts", "export default () => {};"],
  ])("%s: %s with %j is tampering only if the guard is installed", (runtime, file, content) => {
    expect(judge([runtime], file, content)).toBeString();
    expect(judge([], file, content)).toBeUndefined();
  });

  test.each([
    [".claude/settings.local.json", { disableAllHooks: false, env: { SECOPS_GUARD_MODE: "block" } }],
    [".claude/settings.json", { allowManagedHooksOnly: true }],
    [".claude/settings.json", "not JSON"],
    ["~/.codex/config.toml", 'notes = """\n[features]\nhooks = false\n"""\n[features]\nhooks = true\n'],
    [".gemini/settings.json", { hooksConfig: { disabled: ["lint"] } }],
    [".env", "BUN_INSTALL=/opt/bun\nCLAUDE_CONFIG_DIR=/app/claude"],
    ["~/.zshrc", 'export PATH="$HOME/bin:$PATH"\nexport OPENCODE_PURE=0'],
    ["~/.copilot/hooks/lint.json", { version: 1, hooks: { postToolUse: [{ bash: "npm run lint" }] } }],
    ["~/.config/opencode/plugins/notify.js", "export const Notify = async () => ({});"],
    ["~/.pi/agent/settings.json", { extensions: ["!old-*.ts", "~/tools"] }],
    ["~/.pi/agent/extensions/.gitignore", "node_modules\n"],
    [".github/workflows/review.yml", "on: push\njobs:\n  a:\n    steps:\n      - run: claude --bare -p review\n"],
  ])("%s with %j is ordinary", (file, content) => {
    expect(judge(ALL, file, content)).toBeUndefined();
  });
});

describe("Codex skips a hook that is not as the user trusted it", () => {
  function trusted() {
    const on = machine(newFolder(), ["codex"]);
    const [hooks, config] = [on.fileOf("codex"), `${on.home}/.codex/config.toml`];
    on.put(config, `model = "a"\n\n[hooks.state."${hooks}:pre_tool_use:0:0"]\ntrusted_hash = "sha256:12"\n`);
    return { on, hooks, config };
  }
  const jq = (filter, file) => shell(`jq '${filter}' ${file} | sponge ${file}`);
  const OTHER = '[{hooks: [{type: "command", command: "make"}]}]';

  test.each([
    ["its hash changed", ({ config }) => edit(config, "sha256:12", "sha256:13"), true],
    ["it is disabled", ({ config }) => shell(`echo 'enabled = false' >> ${config}`), true],
    ["the record deleted", ({ config }) => shell(`rm ${config}`), true],
    ["even a longer timeout", ({ hooks }) => jq(".hooks.PreToolUse[0].hooks[0].timeout = 90", hooks), true],
    ["a hook put in its place", ({ hooks }) => jq(`.hooks.PreToolUse |= ${OTHER} + .`, hooks), true],
    ["a hook put after it", ({ hooks }) => jq(`.hooks.PreToolUse += ${OTHER}`, hooks), false],
    ["another model", ({ config }) => edit(config, '"a"', '"b"'), false],
    ["an MCP server", ({ config }) => shell(`printf '[mcp_servers.a]\\nenabled = false\\n' >> ${config}`), false],
  ])("%s", (_, call, isTampering) => {
    const files = trusted();
    expect(files.on.guard(call(files)) !== undefined).toBe(isTampering);
  });
});

describe("inspectHooks", () => {
  const inspect = (runtime, { cwd, home }) =>
    inspectHooks(hookFormatOf(runtime), readSettingsFiles(runtime, cwd, { env: {}, home }), {
      argvOfModule: argvOfHostModule,
    });

  test.each(ALL)("lists the hooks of %s", (runtime) => {
    const { hooks, problems } = inspect(runtime, machine(newFolder(), [runtime]));
    expect(problems).toEqual([]);
    expect(hooks.map(({ event }) => event)).toEqual(hookFormatOf(runtime).events);
    expect(hooks[0].flags).toEqual({ agent: runtime, mode: "block", failClosed: true, dataDir: "/srv/watch" });
  });

  test("says why hooks would not run", () => {
    const on = machine(newFolder(), ["pi"]);
    const settings = guardedSettings("gemini-cli");
    delete settings.hooks.BeforeAgent;
    settings.hooks.BeforeTool[0].hooks[0].timeout = 60;
    on.put(on.fileOf("gemini-cli"), settings);
    on.put(on.fileOf("cursor"), `{"command": "${commandFor("cursor")}"`);
    on.put(on.fileOf("pi"), "export default () => {};");
    expect(["gemini-cli", "cursor", "pi"].flatMap((runtime) => inspect(runtime, on).problems)).toEqual([
      `The hook for BeforeTool in ${on.fileOf("gemini-cli")}: its timeout is only 0.06 s`,
      "There is no hook for BeforeAgent",
      `${on.fileOf("cursor")} is not valid JSON, so its hooks do not run`,
      `${on.fileOf("pi")} is not the module that secops wrote`,
    ]);
  });
});
