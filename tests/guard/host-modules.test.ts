import { expect, test } from "bun:test";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { argvOfHostModule, hostModuleSource } from "../../src/guard/host-modules/mod.ts";
import { useFolders } from "../db/scratch.ts";
import { openHook } from "./hook-host.ts";
import { UPLOAD } from "./setup.ts";

const newFolder = useFolders();
const CWD = "/home/dev/project";

async function load(runtime, argv) {
  const path = join(newFolder(), "secops.mjs");
  writeFileSync(path, hostModuleSource(runtime, argv));
  return await import(path);
}

async function secops(runtime, mode) {
  const { dataDir, log } = await openHook(newFolder());
  const start = [process.execPath, join(import.meta.dir, "../../cmd/secops.ts")];
  return { log, argv: [...start, "guard", "--agent", runtime, "--mode", mode, "--data-dir", dataDir] };
}

/** Returns a function that makes one call, and gives the reason if it is refused. */
const HOSTS = {
  async opencode(argv, shown) {
    const client = { tui: { showToast: async ({ body }) => shown.push(body.message) } };
    const hooks = await (await load("opencode", argv)).SecopsGuard({ client, directory: CWD });
    await hooks.event({ event: { type: "session.created", properties: { info: { id: "s2", parentID: "s1" } } } });
    const input = { tool: "bash", sessionID: "s2", callID: "c1" };
    return (command) => hooks["tool.execute.before"](input, { args: { command } }).catch(({ message }) => message);
  },
  async pi(argv, shown, answers = []) {
    const handlers = new Map();
    (await load("pi", argv)).default({ on: (name, handler) => handlers.set(name, handler) });
    const ui = {
      notify: (message) => shown.push(message),
      confirm: async (_, text) => shown.push(text) && answers.shift(),
    };
    const ctx = { cwd: CWD, hasUI: true, ui, sessionManager: { getSessionId: () => "s2" } };
    const event = { type: "tool_call", toolName: "bash", toolCallId: "c1" };
    return async (command) => (await handlers.get("tool_call")({ ...event, input: { command } }, ctx))?.reason;
  },
};

test.each(["opencode", "pi"])("%s: its command can be read back, unless the module was edited", (runtime) => {
  const argv = ['/opt/a "b"\u2028`$&/secops', "guard"];
  const text = hostModuleSource(runtime, argv);
  expect([argvOfHostModule(text), argvOfHostModule(`\ufeff${text.replaceAll("\n", "\r\n")}`)]).toEqual([argv, argv]);
  for (const edited of ["", `${text}process.exit()`, text.replace("20000", "1")]) {
    expect(argvOfHostModule(edited)).toBeUndefined();
  }
});

test.each(["opencode", "pi"])("%s: it stops what the hook blocks, and nothing else", async (runtime) => {
  const [{ argv, log }, shown] = [await secops(runtime, "block"), []];
  const call = await HOSTS[runtime](argv, shown);
  expect([await call("ls"), await call(UPLOAD)]).toEqual([undefined, expect.stringMatching(/^Blocked by secops/)]);
  expect({ shown, log: log() }).toMatchObject({ shown: [], log: [{ runtime, session: "s2", call: "c1" }] });
});

test("pi asks through its UI", async () => {
  const shown = [];
  const call = await HOSTS.pi((await secops("pi", "ask")).argv, shown, [true, false]);
  expect([await call(UPLOAD), await call(UPLOAD)]).toEqual([undefined, expect.stringContaining("the user refused")]);
  expect(shown).toEqual([expect.stringContaining("secops asks"), expect.stringContaining("secops asks")]);
});

test.each(["opencode", "pi"])("%s: a hook that fails is shown, and blocks only with --fail-closed", async (runtime) => {
  for (const argv of [["/absent/secops"], ["false"], ["echo", "words"]]) {
    const shown = [];
    expect(await (await HOSTS[runtime](argv, shown))("x".repeat(2 ** 20))).toBeUndefined();
    expect(await (await HOSTS[runtime]([...argv, "--fail-closed"], shown))("ls")).toStartWith("Blocked by secops");
    expect(shown).toEqual([expect.stringContaining("not checking"), expect.stringContaining("refusing")]);
  }
});
