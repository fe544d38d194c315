import { expect, test } from "bun:test";
import { symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { loadConfig } from "../../src/base/settings/mod.ts";
import { discover, findExtensions, findLoadedExtensions } from "../../src/runtimes/mod.ts";
import { header, SESSIONS } from "../runtimes/openclaw-records.ts";
import { meta, toolUse } from "../runtimes/other-records.ts";
import { readAll } from "../runtimes/reader.ts";
import { type Scratch, scratch } from "../runtimes/scratch.ts";

function service(folder: Scratch, env: Record<string, string> = {}): { env: Record<string, string>; home: string } {
  return {
    env: { SECOPS_HOMES: `${folder.path}/home/*, ${folder.path}/root`, ...env },
    home: `${folder.path}/service`,
  };
}

function loading(...extraDirs: string[]): string {
  return JSON.stringify({ skills: { load: { extraDirs } } });
}

async function skills(folder: Scratch, paths?: string[], env?: Record<string, string>): Promise<string[]> {
  const found = await findExtensions(paths, service(folder, env));
  return found.flatMap(({ packages }) => packages.map(({ name }) => name)).sort();
}

test("with no path, every listed home is searched", async () => {
  using folder = scratch();
  folder.write(`home/ada/.openclaw-work/${SESSIONS}/s.jsonl`, [header()]);
  folder.write("home/bob/.claude/projects/p/s.jsonl", [toolUse("1", {})]);
  folder.write("home/stray-file", "");
  folder.write("root/.codex/sessions/r.jsonl", [meta("a")]);
  folder.write("unlisted/.codex/sessions/r.jsonl", [meta("b")]);
  const { sources, skipped, errors } = await discover([], { ...service(folder), tmp: folder.path });
  expect([...skipped, ...errors]).toEqual([]);
  expect(sources.map(({ path }) => relative(folder.path, path))).toEqual([
    `home/ada/.openclaw-work/${SESSIONS}/s.jsonl`,
    "home/bob/.claude/projects/p/s.jsonl",
    "root/.codex/sessions/r.jsonl",
  ]);
});

test.each(["home/*", "/home/*/x", "/home/a*"])("the entry %s is refused by name", async (entry) => {
  await expect(discover([], { env: { SECOPS_HOMES: entry }, home: "/nonexistent" })).rejects.toThrow(
    `Cannot use "${entry}" in SECOPS_HOMES`,
  );
});

test("the homes may be listed in config.toml", () => {
  using folder = scratch();
  folder.write("config.toml", 'homes = ["/home/*", "/srv/agent"]');
  expect(loadConfig({ dataDir: folder.path }, {}).env.SECOPS_HOMES).toBe("/home/*,/srv/agent");
});

test("a tilde in a configuration is its owner's home, even behind a link", async () => {
  using folder = scratch();
  folder.write("disk/state/openclaw.json", loading("~/extra"));
  const state = folder.at("home/ada/.openclaw");
  symlinkSync(join(folder.path, "disk/state"), state);
  folder.write("home/ada/extra/hers/SKILL.md", "");
  folder.write("service/extra/ours/SKILL.md", "");
  expect(await skills(folder, [state])).toEqual(["hers"]);
  folder.write("home/ada/.agents/skills/shared/SKILL.md", "");
  expect(await skills(folder)).toEqual(["hers", "shared"]);
  const { items } = await findLoadedExtensions([], { ...service(folder), trusts: () => true });
  expect(items.map(({ name }) => name)).toEqual(["shared", "hers"]);
});

test("another user's configuration is not filled in from our variables", async () => {
  using folder = scratch();
  folder.write("home/ada/.openclaw/openclaw.json", loading(`\${HOME}/extra`, `\${OURS}`));
  folder.write("home/ada/extra/hers/SKILL.md", "");
  folder.write("service/extra/ours/SKILL.md", "");
  const env = { HOME: `${folder.path}/service`, OURS: `${folder.path}/service/extra` };
  expect(await skills(folder, undefined, env)).toEqual(["hers"]);
});

test.each(["mnt/state", "mnt/.openclaw"])("a state folder mounted at %s finds its own files", async (mount) => {
  using folder = scratch();
  folder.write(`${mount}/openclaw.json`, loading("~/.openclaw/one", "/nonexistent/ada/.openclaw/two"));
  folder.write(`${mount}/one/by-tilde/SKILL.md`, "");
  folder.write(`${mount}/two/in-full/SKILL.md`, "");
  expect(await skills(folder, [join(folder.path, mount)])).toEqual(["by-tilde", "in-full"]);
});

test("a call's home is the one that its transcript shows, else the one that the transcript lies in", async () => {
  using folder = scratch();
  folder.write("agent/.claude/projects/p/a.jsonl", [toolUse("1", { command: "ls" }, { cwd: "/Users/ada/app" })]);
  folder.write("agent/.claude/projects/p/b.jsonl", [toolUse("2", { command: "id" }, { cwd: "/srv/app" })]);
  const { calls } = await readAll(join(folder.path, "agent/.claude"));
  expect(calls.map(({ home }) => home)).toEqual(["/Users/ada", join(folder.path, "agent")]);
});
