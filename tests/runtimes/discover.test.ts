import { expect, test } from "bun:test";
import { chmodSync, symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { type DiscoverOptions, discover } from "../../src/runtimes/mod.ts";
import { commands, header, prompt, SESSIONS } from "./openclaw-records.ts";
import { meta, toolUse } from "./other-records.ts";
import { readAll } from "./reader.ts";
import { jsonl, type Scratch, scratch } from "./scratch.ts";

async function found(folder: Scratch, paths: string[], options: Partial<DiscoverOptions> = {}): Promise<string[]> {
  const { sources, skipped, errors } = await discover(paths, {
    env: {},
    home: folder.path,
    tmp: folder.path,
    ...options,
  });
  expect([...skipped, ...errors]).toEqual([]);
  return sources.map(({ runtime, path }) => `${runtime} ${relative(folder.path, path)}`);
}

test("with no runtime, it says where it looked", async () => {
  using folder = scratch();
  const looked = [".openclaw", ".clawdbot", ".moldbot", ".claude", ".codex"].map((name) => join(folder.path, name));
  const discovery = await discover([], { env: {}, home: folder.path });
  expect(discovery).toMatchObject({ sources: [], skipped: [], errors: [] });
  // A runtime that is added to the registry comes after these.
  expect(discovery.looked.slice(0, looked.length)).toEqual(looked);
});

test("the default locations include profiles, legacy names and overrides, but no workspace", async () => {
  using folder = scratch();
  const states = [".clawdbot", ".moldbot", ".openclaw-dev", ".openclaw", "config", "house/.openclaw", "house/state"];
  for (const state of states) folder.write(`${state}/${SESSIONS}/s.jsonl`, [header()]);
  folder.write(".openclaw/workspace/planted.jsonl", [header()]);
  for (const root of [".claude", "cc"]) folder.write(`${root}/projects/p/s.jsonl`, [toolUse("1", {})]);
  folder.write(".codex/archived_sessions/r.jsonl", [meta("a")]);
  folder.write("cx/sessions/2026/03/01/r.jsonl", [meta("b")]);
  const env = {
    OPENCLAW_HOME: "~/house",
    OPENCLAW_STATE_DIR: "~/state",
    OPENCLAW_CONFIG_PATH: join(folder.path, "config/openclaw.json"),
    CLAUDE_CONFIG_DIR: "~/cc",
    CODEX_HOME: join(folder.path, "cx"),
  };
  expect((await found(folder, [], { env })).sort()).toEqual([
    "claude-code .claude/projects/p/s.jsonl",
    "claude-code cc/projects/p/s.jsonl",
    "codex .codex/archived_sessions/r.jsonl",
    "codex cx/sessions/2026/03/01/r.jsonl",
    ...states.map((state) => `openclaw ${state}/${SESSIONS}/s.jsonl`),
  ]);
});

test("a walk goes by content, and skips loops, FIFOs, dependencies and logs", async () => {
  using folder = scratch();
  const root = folder.at("root");
  for (const name of ["raw_transcript", "node_modules/a.jsonl", ".git/a.jsonl", "data/a.jsonl", "../beside.jsonl"]) {
    folder.write(`root/${name}`, [header()]);
  }
  folder.write("root/gateway.log", [{ 0: "listening", _meta: {}, time: "2026-03-01" }]);
  folder.write("root/plugin-hook-events.jsonl", [{ hook: "before_tool_call", event: { toolName: "exec" } }]);
  folder.write("root/rollout-a.jsonl", [meta("a")]);
  folder.write("root/rollout-a.jsonl.zst", Bun.zstdCompressSync(jsonl([meta("a")])));
  folder.write("elsewhere/linked.jsonl", [header()]);
  const links = { loop: ".", up: "..", self: "self", broken: "absent", side: "../elsewhere", twin: "raw_transcript" };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(root, name));
  expect(Bun.spawnSync(["mkfifo", join(root, "pipe.jsonl")]).success).toBe(true);
  expect(await found(folder, [root, root], { exclude: [join(root, "data")] })).toEqual([
    "openclaw elsewhere/linked.jsonl",
    "openclaw root/raw_transcript",
    "codex root/rollout-a.jsonl",
  ]);
});

test("an excluded folder is read when a path inside it is named", async () => {
  using folder = scratch();
  folder.write("data/replay/a.jsonl", [header()]);
  expect(await found(folder, [folder.at("data/replay")], { exclude: [folder.at("data")] })).toHaveLength(1);
});

test("each path that gives nothing is an error, and the others are still read", async () => {
  using folder = scratch();
  Bun.spawnSync(["mkfifo", folder.at("pipe")]);
  const paths = [
    folder.at("absent"),
    folder.at("pipe"),
    folder.write("empty.jsonl", ""),
    folder.write("a.txt", "hi\n"),
  ];
  const { counted, errors } = await readAll(...paths, folder.write("s1.jsonl", [header(), ...commands("ls")]));
  expect(counted).toEqual(["ls"]);
  expect(errors.map(({ locator }) => locator)).toEqual(paths);
  expect(errors[0]?.reason).toBe("does not exist");
});

test("an unrecognised file among a runtime's transcripts is reported, unless it has only just begun", async () => {
  using folder = scratch();
  const strange = folder.write(`${SESSIONS}/a.jsonl`, [{ version: 9 }]);
  folder.write(`${SESSIONS}/b.jsonl`, '{"type":"ses');
  expect((await readAll(folder.path)).skipped).toMatchObject([{ locator: strange }]);
});

test("copies of a session come in the order in which they start", async () => {
  using folder = scratch();
  const from = (hour: number): unknown[] => [header(), { ...prompt("p", "hi"), timestamp: `2026-03-01T1${hour}:00Z` }];
  const names = ["s1.jsonl.bak.2026", "s1.checkpoint.f.jsonl", "s1.checkpoint.a.jsonl", "s1.jsonl"];
  for (const [hour, name] of names.entries()) folder.write(name, from(hour));
  expect(await found(folder, [folder.path])).toEqual(names.map((name) => `openclaw ${name}`));
});

test("an unreadable file or folder is named", async () => {
  using folder = scratch();
  const file = folder.write("a.jsonl", [header()]);
  const closed = join(folder.write("closed/b.jsonl", [header()]), "..");
  folder.write("c.jsonl", [header(), ...commands("ls")]);
  chmodSync(folder.path, 0o755);
  for (const path of [file, closed]) chmodSync(path, 0);
  // Permissions do not bind root, so the reading process gives it up after a first run has loaded the readers.
  const script = `
    import { readAll } from ${JSON.stringify(join(import.meta.dir, "reader.ts"))};
    await readAll("/nonexistent");
    if (process.getuid() === 0) process.setuid(65534);
    const { counted, skipped } = await readAll(process.argv[1]);
    console.log(JSON.stringify({ counted, skipped }));`;
  const { stdout } = Bun.spawnSync([process.execPath, "-e", script, folder.path]);
  chmodSync(closed, 0o700);
  const skipped = [closed, file].map((locator) => ({ locator, reason: "cannot be read: permission denied" }));
  expect(JSON.parse(stdout.toString())).toEqual({ counted: ["ls"], skipped });
});
