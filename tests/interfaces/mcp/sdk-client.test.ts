import { expect, test } from "bun:test";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { exec } from "../../../src/app/evaluation/mod.ts";
import { useMachines } from "../../e2e/harness.ts";
import { UPLOAD } from "../../guard/setup.ts";
import { record, request, unmark } from "./client.ts";

const ROOT = join(import.meta.dir, "../../..");
const newMachine = useMachines();

function serverOf({ root, data }) {
  const env = { HOME: root, BUN_RUNTIME_TRANSPILER_CACHE_PATH: join(ROOT, ".cache/transpiler") };
  return { command: process.execPath, args: [join(ROOT, "cmd/secops.ts"), "mcp", "--data-dir", data], env };
}

test("the official client lists and calls every tool, and sees scans that end while it is connected", async () => {
  const machine = newMachine();
  const client = new Client({ name: "test", version: "1" });
  const errors: Error[] = [];
  client.onerror = (error) => errors.push(error);
  await client.connect(new StdioClientTransport(serverOf(machine)));
  const ask = async (name, args = {}) => unmark((await client.callTool({ name, arguments: args })) as never).value;
  try {
    expect(await client.ping()).toEqual({});
    const { tools } = await client.listTools();
    expect(tools.map(({ name, annotations }) => [name, annotations?.readOnlyHint])).toEqual([
      ["secops_check", true],
      ["secops_list", true],
      ["secops_show", true],
      ["secops_search_activity", true],
      ["secops_count_activity", true],
    ]);
    expect(await ask("secops_check")).toMatchObject({ total: 0, stale: true, last_run: null });
    expect(existsSync(machine.data)).toBe(false);

    await record(machine, "one", [exec("ls")]);
    expect(await ask("secops_check")).toMatchObject({ total: 0, stale: false });
    await record(machine, "two", [exec(UPLOAD)]);
    const [{ id, title }] = machine.findings();
    expect(await ask("secops_check", { kind: "exfil" })).toMatchObject({ total: 1, findings: [{ id, title }] });
    expect(await ask("secops_list")).toMatchObject({ findings: [{ id, status: "open" }] });
    expect(await ask("secops_show", { id })).toMatchObject({ id, evidence: [{ tool: "exec" }] });
    expect(await ask("secops_search_activity", { path: "~/.aws" })).toMatchObject({ items: [{ finding: id }] });
    expect(await ask("secops_count_activity", { by: "hosts" })).toMatchObject({
      items: [{ name: "files.example.net", calls: 1 }],
    });
    await expect(client.callTool({ name: "secops_close" })).rejects.toMatchObject({ code: -32602 });
    expect(errors).toEqual([]);
  } finally {
    await client.close();
  }
});

test("at the end of stdin it has answered everything, printed nothing else, and exits with 0", () => {
  const { command, args, env } = serverOf(newMachine());
  const stdin = Buffer.from(`oops\n${request("tools/call", { name: "secops_list" })}${request("ping", {}, 2)}`);
  const { exitCode, stdout, stderr } = Bun.spawnSync([command, ...args, "--verbose"], { env, stdin });
  expect([exitCode, stderr.toString()]).toEqual([0, ""]);
  expect(Bun.JSONL.parse(stdout.toString())).toMatchObject([{ id: null }, { id: 1 }, { id: 2 }]);
  expect(stdout.toString().split("\n")).toHaveLength(4);
});

test("it ends when nobody reads its answers, though stdin stays open", async () => {
  const { command, args, env } = serverOf(newMachine());
  const server = spawn(command, args, { env, stdio: ["pipe", "pipe", "ignore"] });
  try {
    await once(server.stdout.destroy(), "close");
    server.stdin.write(request("ping"));
    expect(await once(server, "exit")).toEqual([0, null]);
  } finally {
    server.kill();
  }
});
