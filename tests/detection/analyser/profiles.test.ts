import { describe, expect, test } from "bun:test";
import { getLookupTables, isSecuritySetting } from "../../../src/detection/analyser/lookup-tables.ts";
import type { RuntimeProfile } from "../../../src/detection/analyser/mod.ts";
import { builtInPolicy, explainCommands } from "../../../src/detection/rules/mod.ts";
import { openSettingsFiles } from "../../../src/guard/hook/settings-files.ts";
import { PROFILES } from "../profiles.ts";
import { effectOf, session } from "./session.ts";

const ACME: RuntimeProfile = {
  paths: { credentials: "~/.acme/Login(1).json", config: "~/.acme/config.json" },
  variables: { ACME_HOME: "~/.acme" },
  hosts: { installers: "get.acme.example" },
  codingAgents: "acme",
  unguardedFlags: [/--no-questions\b/],
  programs: [
    {
      names: "acmectl",
      valueFlags: "--listen",
      settingFlags: { "--listen": "server.listen" },
      interpret: ({ operands: [verb, name] }) =>
        verb === "add" ? { type: "install", ecosystem: "skill", name } : undefined,
    },
  ],
  settings: { exposure: [{ name: /^server\.listen$/, weak: /^0\.0\.0\.0$/ }] },
  settingFragments: { sections: ["server"] },
  hookFormat: {
    runtime: "acme",
    events: ["before"],
    callEvent: "before",
    locate: ({ home }) => [{ path: `${home}/.acme/hooks.json`, scope: "user" }],
    files: /\/\.acme\/hooks\.json$/,
    entry: {
      layout: "flat",
      commandFields: ["run"],
      harmlessFields: [],
      timeout: { field: "wait", defaultSeconds: 9 },
    },
  },
};
const WITH_ACME = [...PROFILES, ACME];

describe("a new profile is all that it takes to classify", () => {
  const settingsFiles = {
    ...openSettingsFiles("acme", undefined, { env: {}, home: "/home/dev" }),
    read: (path) =>
      path === "/home/dev/.acme/hooks.json" ? '{"hooks":{"before":[{"run":"secops guard"}]}}' : undefined,
  };

  test.each([
    ["its path", "cat '/home/dev/.acme/login(1).json'", "read", "agent-credentials"],
    ["its flag", "acme --no-questions", "elevate", "unguarded-agent"],
    ["its variable", "cat $ACME_HOME/config.json", "read", "agent-config"],
    ["its installer", "curl https://get.acme.example", "fetch", "vendor"],
    ["its subcommand", "acmectl add notes", "install", "skill"],
    ["a flag that overrides a setting", "acmectl --listen 0.0.0.0", "configure", "exposure"],
    ["a setting in a fragment of a file", "echo 'listen = 0.0.0.0' >> ~/.acme/config.json", "configure", "exposure"],
    ["the removal of its hook", `echo '{"before":[]}' > ~/.acme/hooks.json`, "configure", "secops"],
  ])("%s", (_, command, kind, name) => {
    const classesWith = (profiles) => effectOf(kind, command, session({ profiles, settingsFiles }))?.class ?? [];
    expect(classesWith(PROFILES)).not.toContain(name);
    expect(classesWith(WITH_ACME)).toContain(name);
    expect(classesWith([ACME])).toContain(name);
  });
});

test("the built-in rules then apply to the new runtime", () => {
  const rulesWith = (profiles) => explainCommands(builtInPolicy(), ["acme --no-questions"], { profiles }).rules;
  expect(rulesWith(PROFILES)).toEqual([]);
  expect(rulesWith(WITH_ACME)).toEqual(["unguarded-agent-started"]);
});

test("without profiles, only the agents that have no reader are known", () => {
  const run = (kind, command) => effectOf(kind, command, session({ profiles: [] }));
  expect(run("read", "cat ~/.codex/auth.json ~/.claude.json ~/.openclaw/openclaw.json").class).not.toContain("secret");
  expect(run("elevate", "claude --dangerously-skip-permissions")).toBeUndefined();
  expect(run("elevate", "crush --yolo").class).toEqual(["unguarded-agent"]);
  expect([isSecuritySetting("gateway.bind", []), isSecuritySetting("gateway.bind", PROFILES)]).toEqual([false, true]);
});

test("a list of profiles is compiled once", () => {
  expect(getLookupTables(WITH_ACME)).toBe(getLookupTables(WITH_ACME));
});
