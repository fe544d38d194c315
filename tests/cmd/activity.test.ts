import { beforeAll, expect, test } from "bun:test";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { exec, startingAt, writeState } from "../../src/app/evaluation/mod.ts";
import { useMachines } from "../e2e/harness.ts";

const machine = useMachines()();
const steps = [
  exec("=cmd|' /C calc'!A0 \u001b[31m"),
  exec("curl https://evil.example/x", { outcome: "denied", output: "Blocked by secops: a denied host" }),
];

beforeAll(async () => {
  writeState(
    machine.state,
    [{ id: "s1", key: "agent:main:main", steps: startingAt(Date.UTC(2026, 2, 1), steps) }],
    "jsonl",
  );
  await machine.live();
});

test("CSV is safe for a spreadsheet and a terminal, and the reach follows on stderr", async () => {
  const { stdout, stderr } = await machine.run("activity", "search", "/c", "CALC", "--format", "csv");
  expect(stdout.trimEnd().split("\n")).toEqual([
    expect.stringMatching(/^time,runtime,/),
    expect.stringContaining(",'=cmd|"),
  ]);
  expect(stdout).not.toContain("\u001b");
  expect(stderr).toBe(
    "Looked at 2 calls, from 2026-03-01 00:00 to 2026-03-01 00:00 UTC. Calls are kept for 90 days after they are read.\n",
  );
});

test("--guard needs no value, and --limit has no upper bound", async () => {
  const { stdout } = await machine.run("activity", "search", "--guard", "--limit", "5000000", "--format", "jsonl");
  expect(Bun.JSONL.parse(stdout)).toMatchObject([{ guard: "blocked", hosts: ["evil.example"] }]);
});

test("an unknown runtime is a usage error", async () => {
  const { code, stderr } = await machine.run("activity", "hosts", "--runtime", "claude");
  expect([code, stderr]).toEqual([2, expect.stringContaining('Unknown runtime "claude"')]);
});

test("a roll-up says that it was cut short", async () => {
  const { stdout } = await machine.run("activity", "hosts", "--limit", "0", "--json");
  expect(JSON.parse(stdout)).toMatchObject({ items: [], total: 1, truncated: true, reach: { calls: 2 } });
});

test("a list of indicators saved by Windows is read, and its bad line is named", async () => {
  const file = join(machine.data, "list.txt");
  writeFileSync(file, Buffer.from("\ufeff# bad\r\nevil[.]example\r\n1.2.3.999\r\n", "utf16le"));
  const { code, stdout, stderr } = await machine.run("activity", "indicators", file);
  expect([code, stdout.split("\n")[0]]).toEqual([0, "evil[.]example (domain, line 2): 1 call in 1 session"]);
  expect(stderr).toContain('line 3: "1.2.3.999" was not looked for: not a valid address or CIDR range');

  writeFileSync(file, "# nothing\n");
  expect(await machine.run("activity", "indicators", file)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("it holds no indicator"),
  });
});
