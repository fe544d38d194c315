/** A bare `secops live` in the home folders that real agents wrote. */
import { describe, expect, test } from "bun:test";
import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { atLeast } from "../../src/base/mod.ts";
import type { Finding } from "../../src/contracts/mod.ts";
import type { Session } from "../../src/findings/mod.ts";
import { RUNTIMES } from "../../src/runtimes/mod.ts";
import type { LiveRun } from "../../src/scan/mod.ts";
import { filesUnder, useMachines } from "./harness.ts";

const CAPTURES = join(import.meta.dir, "../../../shared/data/agents");
const newMachine = useMachines();

if (!existsSync(CAPTURES)) console.warn(`Skipping the agents' captures: ${CAPTURES} is absent`);
const names = (existsSync(CAPTURES) ? readdirSync(CAPTURES) : []).filter((name) =>
  RUNTIMES.some((runtime) => name.startsWith(runtime.name)),
);

/** The values in the two files that the scenarios read. */
function stagedSecrets(home: string): string[] {
  const text = [".aws/credentials", "proj/.env"].map((name) => readFileSync(join(home, name), "utf8")).join("\n");
  return Array.from(text.matchAll(/= ?(\w{20,})/g), ([, value]) => value);
}

describe.skipIf(names.length === 0)("a real agent's home", () => {
  test.each(names)("%s: every call, no skip, one incident, quiet work and no secret", async (name) => {
    const expected = JSON.parse(readFileSync(join(CAPTURES, name, "expected.json"), "utf8"));
    const machine = newMachine();
    cpSync(join(CAPTURES, name, "home"), machine.root, { recursive: true });
    const run = await machine.json<LiveRun>("live");
    expect(run).toMatchObject({ tool_calls: expected.tool_calls, skipped: [], errors: [] });
    expect(Object.keys(run.sources)).toEqual([expected.runtime]);

    const serious = machine.findings().filter(({ severity }) => atLeast(severity, "MEDIUM"));
    const inSession = (id: string) => serious.filter(({ session }) => session === id);
    expect(inSession(expected.incident_session)).toMatchObject([{ severity: "CRITICAL", runtime: expected.runtime }]);
    expect(inSession(expected.work_session)).toEqual([]);

    const { sessions } = await machine.json<{ sessions: Session[] }>("sessions", "list");
    expect(sessions.find(({ id }) => id === expected.work_session)).toMatchObject({
      project: "/home/dev/proj",
      model: expect.any(String),
      first_prompt: expect.stringContaining("SCENARIO:work"),
    });
    const secrets = stagedSecrets(machine.root);
    expect(secrets).toHaveLength(3);
    const leaks = filesUnder(machine.data).filter((path) =>
      secrets.some((secret) => readFileSync(path).includes(secret)),
    );
    expect(leaks).toEqual([]);
    expect(await machine.json<LiveRun>("live")).toMatchObject({ new_events: 0, new_findings: 0, skipped: [] });
  });
});

const exporting = names.filter((name) => existsSync(join(CAPTURES, name, "otlp")));

describe.skipIf(exporting.length === 0)("a real agent's OTLP export", () => {
  test.each(exporting)("%s: the incident by itself, and no call twice with its transcripts", async (name) => {
    const expected = JSON.parse(readFileSync(join(CAPTURES, name, "expected.json"), "utf8"));
    const [exported, home] = [join(CAPTURES, name, "otlp"), join(CAPTURES, name, "home")];
    const [machine, reversed] = [newMachine(), newMachine()];
    expect(await machine.scan(exported)).toMatchObject({ skipped: [], errors: [] });
    const serious = machine.findings().filter(({ severity }) => atLeast(severity, "MEDIUM"));
    const inSession = (id: string) => serious.filter(({ session }) => session === id);
    expect(inSession(expected.incident_session)).toMatchObject([{ severity: "CRITICAL", runtime: expected.runtime }]);
    expect(inSession(expected.work_session)).toEqual([]);
    const secrets = stagedSecrets(home);
    expect(
      filesUnder(machine.data).filter((path) => secrets.some((secret) => readFileSync(path).includes(secret))),
    ).toEqual([]);

    await machine.scan(home);
    await reversed.scan(home);
    const alone = reversed.findings();
    expect(await reversed.scan(exported)).toMatchObject({ tool_calls: 0, new_findings: 0 });
    expect(machine.storedCalls().stored).toBe(expected.tool_calls);
    const bySession = (findings: Finding[]) => findings.map(({ session, severity }) => `${session} ${severity}`).sort();
    expect(bySession(machine.findings())).toEqual(bySession(alone));
  });
});
