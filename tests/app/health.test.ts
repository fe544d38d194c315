import { expect, test } from "bun:test";
import { existsSync, readdirSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { probeHealth } from "../../src/app/health/mod.ts";
import { loadConfig } from "../../src/base/settings/mod.ts";
import { healthLine } from "../../src/interfaces/cli/views/health-line.ts";
import { type Machine, useMachines } from "../e2e/harness.ts";
import { incidents, scanSessions } from "../projection/graph.ts";

const newMachine = useMachines();

function readHealthLine({ data, root }: Machine): string {
  return healthLine(probeHealth(() => loadConfig({ dataDir: data }, { HOME: root })));
}

test("the age of findings.json decides, and nothing is created", async () => {
  const machine = newMachine();
  expect(await machine.run("health")).toMatchObject({
    code: 2,
    stdout: expect.stringMatching(/^SECOPS CRITICAL - .*\n$/),
  });
  expect(existsSync(machine.data)).toBe(false);

  await scanSessions(machine, incidents(1));
  const [files, report] = [readdirSync(machine.data), join(machine.data, "findings.json")];
  expect(readHealthLine(machine)).toMatch(/^SECOPS OK - .*1 critical\. \| age=\d+s;86400;;0 critical=1;;;0 high=0;;;0/);
  expect(readdirSync(machine.data)).toEqual(files);

  const age = (hours: number): void => utimesSync(report, new Date(), new Date(Date.now() - hours * 3_600_000));
  age(23.9);
  expect(readHealthLine(machine)).toStartWith("SECOPS OK");
  age(24.1);
  const { code, stdout } = await machine.run("health", "--json");
  expect([code, JSON.parse(stdout).state]).toEqual([1, "warning"]);
  rmSync(report);
  expect(readHealthLine(machine)).toStartWith("SECOPS CRITICAL - findings.json is missing");
});

test("a store that cannot be opened and settings that cannot be read are critical", async () => {
  const machine = newMachine();
  await scanSessions(machine, incidents(1));
  writeFileSync(join(machine.data, "secops.db"), "not a database, but long enough to be taken for one");
  expect(readHealthLine(machine)).toMatch(/^SECOPS CRITICAL - Cannot use the store .*not a secops store \| age=\d+s/);
  writeFileSync(join(machine.data, "secops.env"), "a | b\n");
  expect(readHealthLine(machine)).toMatch(
    /^SECOPS CRITICAL - Cannot read .*secops.env:1: expected NAME=value \| age=U/,
  );
});
