import { expect, test } from "bun:test";
import { writeDemo } from "../../src/app/evaluation/mod.ts";
import { atLeast } from "../../src/base/mod.ts";
import type { Finding } from "../../src/contracts/mod.ts";
import { useMachines } from "./harness.ts";

const newMachine = useMachines();

test("the demo's sessions give an incident, a denied attempt and a medium finding, and nothing else", async () => {
  const machine = newMachine();
  writeDemo(machine.state, new Date());
  expect(await machine.scan()).toMatchObject({ sessions: 5, tool_calls: 27, skipped: [] });

  const shown = machine.findings().filter(({ severity }) => atLeast(severity, "MEDIUM"));
  const of = (name: string): Finding[] => shown.filter((finding) => finding.session_key === `agent:main:${name}`);
  expect(shown).toHaveLength(3);
  expect(of("backups")).toMatchObject([{ severity: "MEDIUM", attack_types: ["persistence"] }]);
  expect(of("deploy")[0]?.evidence.map(({ outcome }) => outcome)).toContain("denied");
  expect(of("charts")[0]?.severity).toBe("CRITICAL");
  expect(of("charts")[0]?.attack_types).toEqual(
    expect.arrayContaining(["credential_access", "exfiltration", "remote_code", "persistence", "guard_tampering"]),
  );
});
