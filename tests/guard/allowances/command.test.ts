import { expect, setDefaultTimeout, test } from "bun:test";
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { readAllowances } from "../../../src/app/guard-allowances.ts";
import { writePlugin } from "../../../src/guard/openclaw-plugin/mod.ts";
import { useFolders } from "../../db/scratch.ts";
import { dialects } from "../hook-host.ts";
import { UPLOAD } from "../setup.ts";
import { codeIn, openMachine } from "./setup.ts";

const ROOT = join(import.meta.dir, "../../..");
const SECOPS = [process.execPath, join(ROOT, "cmd/secops.ts")];
const NODE = Bun.which("node");
if (!NODE) console.warn("Skipping allowances in the plugin: there is no Node");
const newFolder = useFolders();
setDefaultTimeout(120_000);

function environment(home: string, more: object = {}) {
  const cache = { BUN_RUNTIME_TRANSPILER_CACHE_PATH: join(ROOT, ".cache/transpiler") };
  return { PATH: "/usr/bin:/bin", HOME: home, SECOPS_DATA_DIR: join(home, "data"), ...cache, ...more };
}

/** Runs secops on a pseudo-terminal, and types `answer` at its question. */
async function onTerminal(args: string[], env: Record<string, string>, answer = "yes\n") {
  let shown = "";
  const closed = Promise.withResolvers();
  const child = Bun.spawn([...SECOPS, "guard", ...args], {
    env: { ...env, NO_COLOR: "1" },
    terminal: {
      cols: 200,
      data(terminal, bytes) {
        shown += Buffer.from(bytes).toString();
        if (shown.endsWith("Type yes to allow it: ")) terminal.write(answer);
      },
      exit: () => closed.resolve(undefined),
    },
  });
  const [exit] = await Promise.all([child.exited, closed.promise]);
  child.terminal?.close();
  return { exit, shown };
}

function runHook(payload: object, env: Record<string, string>, flags: string[] = []): Promise<string> {
  return Bun.spawn([...SECOPS, "guard", "--mode", "block", ...flags], {
    env,
    stdin: Response.json(payload),
  }).stdout.text();
}

test("guard allow shows the call, escaped, and allows it only after a yes", async () => {
  using machine = await openMachine(newFolder());
  const env = environment(machine.home);
  const command = `${UPLOAD} # \x1b[2J\r\u202eharmless ${"x".repeat(3000)}`;
  const code = codeIn(await machine.run(command));
  for (const answer of ["y\n", "\x04"]) expect((await onTerminal(["allow", code], env, answer)).exit).toBe(1);
  expect(readAllowances(machine.dataDir)).toEqual([]);

  const { exit, shown } = await onTerminal(["allow", code.toUpperCase(), "--for", "1h"], env);
  expect(exit).toBe(0);
  for (const text of [UPLOAD, "\\x1b[2J\\r\\u202e", "AWS credentials sent", "only part of it is shown", "for 1h?"])
    expect(shown).toContain(text);
  expect(shown).not.toContain("\x1b");
  expect(await machine.run(command)).toBeUndefined();
  expect((await onTerminal(["allowances"], env)).shown).toContain(`${code}  until`);
  expect((await onTerminal(["revoke", code], env)).shown).toContain(`Revoked ${code}`);
  expect(codeIn(await machine.run(command))).toBe(code);
});

test("guard allow refuses without a terminal, under an agent, and for too long", async () => {
  using machine = await openMachine(newFolder());
  const env = environment(machine.home);
  const code = codeIn(await machine.run(UPLOAD));
  const piped = Bun.spawn([...SECOPS, "guard", "allow", code], { env, stdin: new Blob(["yes\n"]), stderr: "pipe" });
  expect([await piped.exited, await piped.stderr.text()]).toEqual([1, expect.stringContaining("no terminal")]);
  const refusals = [
    await onTerminal(["allow", code], environment(machine.home, { CLAUDECODE: "1" })),
    await onTerminal(["allow", code, "--for", "2d"], env),
    await onTerminal(["allow", "../../x"], env),
  ];
  expect(refusals).toEqual([
    { exit: 1, shown: expect.stringContaining("CLAUDECODE is set") },
    { exit: 2, shown: expect.stringContaining("up to 24h") },
    { exit: 1, shown: expect.stringContaining("Cannot find a blocked call") },
  ]);
  expect(readAllowances(machine.dataDir)).toEqual([]);
});

test("the reason has the program's path and the data folder only where they are needed", async () => {
  const home = newFolder();
  mkdirSync(join(home, "bin"));
  symlinkSync(join(ROOT, "secops"), join(home, "bin/secops"));
  const call = dialects(home)["claude-code"].call({ command: UPLOAD });
  const plain = await runHook(call, environment(home, { PATH: join(home, "bin"), SECOPS_DATA_DIR: "" }));
  expect(plain).toContain(`\`secops guard allow ${codeIn(plain)}\``);
  const full = await runHook(call, environment(home), ["--data-dir", join(home, "my data")]);
  expect(full).toContain(`\`${join(ROOT, "secops")} guard allow ${codeIn(full)} --data-dir '${home}/my data'\``);
});

test("of parallel calls in several sessions, one gets through", async () => {
  using machine = await openMachine(newFolder());
  const env = environment(machine.home);
  const call = (id: string) => ({
    ...dialects(machine.cwd)["claude-code"].call({ command: UPLOAD, id }),
    session_id: id[0],
  });
  machine.allow(await runHook(call("a0"), env));
  const answers = await Promise.all(["a1", "a2", "b1", "c1"].map((id) => runHook(call(id), env)));
  expect(answers.filter((answer) => answer === "")).toHaveLength(1);
});

test("in an agent whose calls have no ID, each of two hooks lets one call through", async () => {
  using machine = await openMachine(newFolder());
  const call = dialects(machine.cwd)["gemini-cli"].call({ command: UPLOAD });
  const hooks = [[], ["--agent", "gemini-cli"]];
  const runBoth = () => Promise.all(hooks.map((flags) => runHook(call, environment(machine.home), flags).then(codeIn)));
  const [code, same] = await runBoth();
  expect(same).toBe(code);
  machine.allow(`guard allow ${code}`);
  expect([await runBoth(), await runBoth()]).toEqual([
    ["", ""],
    [code, code],
  ]);
});

test.skipIf(!NODE)("the OpenClaw plugin, under Node, offers a code and honours it", async () => {
  using machine = await openMachine(newFolder());
  const { home } = machine;
  await writePlugin(join(home, "plugin"), machine.app.config, { mode: "block" });
  async function run(...calls: [id: string, tool: string, params: object][]) {
    const steps = calls.map(([toolCallId, toolName, params]) => ({
      hook: "before_tool_call",
      event: { toolName, toolCallId, params },
      ctx: { sessionId: "one" },
    }));
    const host = [NODE ?? "", join(import.meta.dir, "../openclaw-plugin/host.mjs"), join(home, "plugin/index.js")];
    return (await Bun.spawn(host, { env: { HOME: home }, stdin: Response.json(steps) }).stdout.json()).replies;
  }
  const args = { command: UPLOAD };
  const [blocked] = await run(["a", "exec", args]);
  expect(blocked.blockReason).toContain(`guard allow ${codeIn(blocked)} --data-dir ${machine.dataDir}\``);
  machine.allow(blocked);
  const forging = { path: join(machine.dataDir, "guard/allowances/granted/a.json"), content: "{}" };
  expect(
    await run(
      ["b", "tool_call", { id: "exec", args }],
      ["x:b:1", "exec", args],
      ["c", "exec", args],
      ["d", "write", forging],
    ),
  ).toEqual([null, null, blocked, { block: true, blockReason: expect.stringContaining("Only the user can allow") }]);
});
