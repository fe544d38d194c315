import { describe, expect, test } from "bun:test";
import { rmSync, symlinkSync } from "node:fs";
import { discover } from "../../src/runtimes/mod.ts";
import { type Entry, header, SESSIONS } from "./openclaw-records.ts";
import { type Reader, type Run, reader } from "./reader.ts";
import { type Scratch, scratch } from "./scratch.ts";

const SANDBOXED = { defaults: { sandbox: { mode: "all" } } };
const OPEN = { dmPolicy: "open", allowFrom: ["*"] };
const NO_AUTH = { auth: { mode: "none" } };

function watch(folder: Scratch): Reader {
  folder.write(`${SESSIONS}/s1.jsonl`, [header()]);
  return reader(folder.path);
}

function changes({ events }: Run): string[] {
  return events
    .flatMap((event) => (event.kind === "record" ? event.actions : []))
    .flatMap((action) =>
      action.type === "configure" ? `${action.setting}: ${action.previous} > ${action.value}` : [],
    );
}

function conditions({ events }: Run): string[] {
  return events
    .flatMap((event) => (event.kind === "record" ? event.actions : []))
    .flatMap((action) => (action.type === "notice" ? action.target : []));
}

describe("changes", () => {
  test.each<[string, Entry, Entry, string[]]>([
    [
      "defaults written out",
      {},
      {
        gateway: { bind: "loopback", auth: { mode: "token" }, controlUi: { dangerouslyDisableDeviceAuth: false } },
        tools: { elevated: { enabled: true }, exec: { security: "full", ask: "off" }, deny: [] },
        agents: { defaults: { sandbox: { mode: "off" } } },
        channels: { telegram: { dmPolicy: "pairing" } },
      },
      [],
    ],
    ["a guard removed", { agents: SANDBOXED }, {}, ["agents.defaults.sandbox.mode: all > off"]],
    [
      "an agent's override",
      { agents: SANDBOXED },
      { agents: { ...SANDBOXED, list: [{ id: "ops", sandbox: { mode: "off" } }] } },
      ["agents.entries.ops.sandbox.mode: all > off"],
    ],
    [
      "an account's override",
      { channels: { slack: { dmPolicy: "disabled" } } },
      { channels: { slack: { dmPolicy: "disabled", accounts: { work: { dm: { policy: "open" } } } } } },
      ["channels.slack.accounts.work.dmPolicy: disabled > open"],
    ],
    [
      "an agent removed with its guard",
      { agents: { entries: { main: {}, ops: { sandbox: { mode: "all" } } } } },
      { agents: { entries: { main: {} } } },
      [],
    ],
    [
      "the main agent's entry removed",
      { agents: { entries: { main: { sandbox: { mode: "all" } } } } },
      {},
      ["agents.entries.main.sandbox.mode: all > off"],
    ],
    [
      "settings that an upgrade renames",
      {
        agents: { list: [{ id: "ops", sandbox: { mode: "all" } }] },
        tools: { exec: { security: "allowlist", ask: "on-miss" }, deny: ["a", "b"] },
      },
      {
        agents: { entries: { ops: { sandbox: { mode: "all" } } } },
        tools: { exec: { mode: "ask" }, deny: ["b", "a"] },
      },
      [],
    ],
    [
      "a guard within a list",
      {},
      { hooks: { mappings: [{ id: "mail", allowUnsafeExternalContent: true }] } },
      ["hooks.mappings.mail.allowUnsafeExternalContent: false > true"],
    ],
    [
      "a key that poses as a path",
      {},
      { gateway: { ...NO_AUTH, "auth.mode": "token" } },
      ["gateway.auth.mode: token > none"],
    ],
    [
      "a variable from the configuration's own env",
      {},
      { env: { vars: { BIND: "lan" } }, gateway: { bind: `\${BIND}` } },
      ["gateway.bind: loopback > lan"],
    ],
    [
      "settings that are not about security",
      {},
      { gateway: { port: 1 }, plugins: { entries: { a: { config: { ask: "off" } } } } },
      [],
    ],
  ])("%s", async (_, before, after, expected) => {
    using folder = scratch();
    const scans = watch(folder);
    folder.write("openclaw.json", JSON.stringify(before));
    expect((await scans.run()).events).toEqual([]);
    folder.write("openclaw.json", JSON.stringify(after));
    expect(changes(await scans.run())).toEqual(expected);
    expect((await scans.run()).batches).toEqual([]);
  });

  test("a legacy name, a link, JSON5, includes and .env all lead to one snapshot", async () => {
    using folder = scratch();
    const scans = watch(folder);
    folder.write("clawdbot.json", JSON.stringify({ agents: SANDBOXED, tools: { deny: ["exec"] } }));
    await scans.run();
    const text = "\uFEFF// mine\r\n{ $include: ['parts/a.json5'], tools: { deny: { $include: 'parts/deny.json' } }, }";
    symlinkSync(folder.write("dotfiles/claw", text), folder.at("openclaw.json"));
    folder.write("parts/a.json5", `{ agents: { $include: "b.json5" }, gateway: { bind: '\${BIND}' } }`);
    folder.write("parts/b.json5", JSON.stringify(SANDBOXED));
    folder.write("parts/deny.json", '["exec"]');
    folder.write(".env", "BIND=lan\n");
    expect(changes(await scans.run())).toEqual(["gateway.bind: loopback > lan"]);
    rmSync(folder.at(".env"));
    expect(changes(await scans.run())).toEqual([]);
  });

  test.each([
    ["{\n  gateway: {\n    bind: lan,\n  },\n}\n", "openclaw.json:3", "not valid JSON5"],
    ['/* a\n b */ {\n  gateway: { bind: "la', "openclaw.json:3", "not valid JSON5"],
    ["", "openclaw.json:1", "not valid JSON5"],
    ["[]", "openclaw.json", "not a JSON object"],
    ['{ $include: "absent.json" }', "absent.json", "does not exist"],
    ['{ $include: "openclaw.json" }', "openclaw.json", "includes itself"],
  ])("%j is a skip that leaves the snapshot alone", async (text, locator, reason) => {
    using folder = scratch();
    const scans = watch(folder);
    folder.write("openclaw.json", JSON.stringify({ agents: SANDBOXED }));
    await scans.run();
    folder.write("openclaw.json", text);
    const { events, skipped } = await scans.run();
    expect([events, skipped]).toEqual([[], [{ locator: folder.at(locator), reason: expect.stringContaining(reason) }]]);
    folder.write("openclaw.json", "{}");
    expect(changes(await scans.run())).toEqual(["agents.defaults.sandbox.mode: all > off"]);
  });
});

test.each<[Entry, string[]]>([
  [{}, []],
  [{ gateway: NO_AUTH }, []],
  [{ gateway: { bind: "lan" } }, []],
  [{ gateway: { ...NO_AUTH, bind: "custom", customBindHost: "127.0.0.1" } }, []],
  [{ gateway: { ...NO_AUTH, bind: `\${UNSEEN}` } }, []],
  [{ gateway: { ...NO_AUTH, bind: "tailnet" } }, ["gateway"]],
  [{ gateway: { ...NO_AUTH, tailscale: { mode: "funnel" } } }, ["gateway"]],
  [{ channels: { telegram: { ...OPEN, accounts: { a: {} } }, slack: { allowFrom: ["U1"] } } }, ["telegram"]],
  [{ channels: { telegram: { accounts: { a: OPEN, b: { ...OPEN, enabled: false } } } } }, ["telegram.accounts.a"]],
  [{ channels: { telegram: { ...OPEN, enabled: false }, slack: { ...OPEN, dmPolicy: "disabled" } } }, []],
  [{ channels: { signal: { dmPolicy: "allowlist", allowFrom: ["*"] } } }, ["signal"]],
])("the posture of %j", async (config, expected) => {
  using folder = scratch();
  folder.write("openclaw.json", JSON.stringify(config));
  expect(conditions(await watch(folder).run())).toEqual(expected);
});

test("a state folder is found below a given one, but not in a workspace or as a lone example", async () => {
  using folder = scratch();
  for (const name of ["host/.openclaw", "host/.openclaw/workspace/clone", "examples"]) {
    folder.write(`${name}/openclaw.json`, "{}");
    if (name !== "examples") folder.write(`${name}/${SESSIONS}/s1.jsonl`, [header()]);
  }
  const { sources } = await discover([folder.path], { env: {}, home: "/nonexistent" });
  const configs = sources.map(({ path }) => path).filter((path) => path.endsWith(".json"));
  expect(configs).toEqual([folder.at("host/.openclaw/openclaw.json")]);
});
