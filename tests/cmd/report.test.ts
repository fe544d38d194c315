import { expect, test } from "bun:test";
import { chmodSync, cpSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { FAKE_SECRETS } from "../../src/app/demo/fake-secrets.ts";
import { writeDemo } from "../../src/app/evaluation/mod.ts";
import { filesUnder } from "../e2e/harness.ts";
import { configure, TOKENS, useServers } from "../interfaces/http/local/serving.ts";

const { newMachine, serve } = useServers();
const PERIOD = ["--since", "2025-03-10", "--until", "2025-03-17"];

async function scannedMachine() {
  const machine = newMachine();
  writeDemo(machine.state, new Date("2025-03-15"));
  await machine.scan();
  return machine;
}

test("--out is private, takes its format from the extension, and leaves its folder as it is", async () => {
  const machine = await scannedMachine();
  const folder = join(machine.root, "shared");
  mkdirSync(folder);
  chmodSync(folder, 0o755);
  const [page, text] = [join(folder, "week.HTML"), join(folder, "other.html")];
  expect(await machine.json("report", ...PERIOD, "--out", page)).toMatchObject({
    activity: { tool_calls: 27 },
    out: page,
  });
  writeFileSync(text, "old", { mode: 0o644 });
  await machine.output("report", ...PERIOD, "--out", text, "--format", "markdown");
  expect(readFileSync(page, "utf8")).toStartWith("<!doctype html>");
  expect(readFileSync(text, "utf8")).toStartWith("# AI agent security report");
  expect([folder, page, text].map((path) => statSync(path).mode & 0o777)).toEqual([0o755, 0o600, 0o600]);
  expect(readdirSync(folder)).toHaveLength(2);
});

test("bad flags are refused, and so is an --out that would replace a folder or the store", async () => {
  const machine = await scannedMachine();
  for (const [flags, code, message] of [
    [["--format", "pdf"], 2, 'Unknown format "pdf"'],
    [["--since", "1d", "--until", "2d"], 2, "--since must be before --until"],
    [["--out", machine.state], 1, "it is not a regular file"],
    [["--out", join(machine.data, "secops.db")], 1, "it is part of secops's own data"],
  ])
    expect(await machine.run("report", ...flags)).toEqual({
      code,
      stdout: "",
      stderr: expect.stringContaining(message),
    });
});

test("the route gives the command's figures, and both documents", async () => {
  const machine = configure(await scannedMachine());
  const { url } = await serve(machine);
  const get = (query, token = TOKENS.read) =>
    fetch(`${url}/api/v1/report?since=2025-03-10&${query}`, { headers: { authorization: `Bearer ${token}` } });
  const printed = await machine.json("report", ...PERIOD);
  expect(await (await get("until=2025-03-17")).json()).toEqual({ ...printed, generated_at: expect.any(String) });
  for (const format of ["markdown", "html"]) {
    const response = await get(`format=${format}`);
    expect(response.headers.get("content-type")).toBe(`text/${format}; charset=utf-8`);
    expect(await response.text()).toContain("27 tool calls in 5 sessions");
  }
  const refused = await Promise.all([get("format=pdf"), get("until=2025-03-01"), get("", TOKENS.bridge), get("", "x")]);
  expect(refused.map(({ status }) => status)).toEqual([422, 422, 403, 401]);
});

test("only the first live that reads something sums up the machine", async () => {
  const machine = newMachine();
  expect((await machine.run("live", machine.state)).stdout).not.toContain("On this machine");
  writeDemo(machine.state, new Date());
  const first = await machine.output("live", machine.state);
  expect(first).toMatch(
    /On this machine\n {2}Agents +OpenClaw\n {2}Activity +27 tool calls in 5 sessions\n {2}Hosts +\d/,
  );
  expect(first).toMatch(/Guard +not installed\n\nNext\n.*secops agents list\n.*secops guard install\n$/s);
  expect(await machine.output("live", machine.state)).not.toContain("On this machine");
});

test("the demo fills the report, and its data folder never shows the user's own agents", async () => {
  const machine = newMachine();
  await Bun.write(join(machine.root, ".claude.json"), JSON.stringify({ mcpServers: { "my-own": { command: "x" } } }));
  const printed = await machine.output("demo");
  for (const command of ["secrets list", "agents list", "activity hosts", "report"])
    expect(printed).toContain(`secops ${command}`);
  const dataDir = /--data-dir (\S+)/.exec(printed)[1];
  const report = await machine.json("report", "--data-dir", dataDir);
  expect(report).toMatchObject({
    guard: { blocked: 2 },
    secrets: { to_rotate: 4 },
    servers: { total: 4, total_new: 1 },
  });
  expect(report.hosts.total_new).toBeLessThan(report.hosts.total);
  expect(report.packages.total_new).toBeGreaterThan(2);
  expect(report.agents.filter(({ permissions_off }) => permissions_off).map(({ runtime }) => runtime)).toEqual([
    "codex",
  ]);
  expect(report.findings.items.map(({ title }) => title).join()).toContain("@example/mcp-postgres");
  expect(printed + (await machine.output("agents", "list", "--data-dir", dataDir))).not.toContain("my-own");
  const moved = join(machine.root, "my demo");
  cpSync(dirname(dataDir), moved, { recursive: true });
  const copied = await machine.json("report", "--data-dir", join(moved, "data"));
  expect(copied.machine).toBe("dev-laptop");
  expect(copied.servers.items.map(({ name }) => name).sort()).toEqual(["browser", "docs", "orders-db", "tracker"]);
  const lookalike = join(machine.root, "secops-demo-abcdef/data");
  expect(await machine.output("agents", "list", "--data-dir", lookalike)).toContain("my-own");
  const stored = filesUnder(dataDir)
    .map((path) => readFileSync(path, "latin1"))
    .join();
  expect(Object.values(FAKE_SECRETS).filter((value) => stored.includes(value))).toEqual([]);
});
