/** The home folders and OTLP exports that real agents wrote. The drift script makes the same checks of newer ones. */
import { describe, expect, test } from "bun:test";
import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { checkCapture, hasOtlp } from "../../scripts/drift/check-capture.ts";
import { findNewNames } from "../../scripts/drift/shapes.ts";
import { scratch } from "../runtimes/scratch.ts";
import { useMachines } from "./harness.ts";

const CAPTURES = join(import.meta.dir, "../../../shared/data/agents");

const newMachine = useMachines();
if (!existsSync(CAPTURES)) console.warn(`Skipping the agents' captures: ${CAPTURES} is absent`);
const names = existsSync(CAPTURES) ? readdirSync(CAPTURES) : [];
const exporting = names.filter((name) => hasOtlp(join(CAPTURES, name)));

describe.skipIf(names.length === 0)("real captures", () => {
  test.each(names)("%s: its home gives every call, no skip, one incident, quiet work and no secret", async (name) => {
    expect(await checkCapture(join(CAPTURES, name), "home")).toEqual([]);
  });

  test.each(exporting)("%s: its OTLP export alone gives the incident", async (name) => {
    expect(await checkCapture(join(CAPTURES, name), "otlp")).toEqual([]);
  });

  test.each(exporting)(
    "%s: its export and its transcripts, in either order, give what the transcripts give",
    async (name) => {
      const { tool_calls } = await Bun.file(join(CAPTURES, name, "expected.json")).json();
      const [exported, home] = [join(CAPTURES, name, "otlp"), join(CAPTURES, name, "home")];
      const [machine, reversed] = [newMachine(), newMachine()];
      await machine.scan(exported);
      await machine.scan(home);
      await reversed.scan(home);
      const bySession = (findings) => findings.map(({ session, severity }) => `${session} ${severity}`).sort();
      expect(bySession(machine.findings())).toEqual(bySession(reversed.findings()));
      expect(machine.storedCalls().stored).toBe(tool_calls);
      expect(await reversed.scan(exported)).toMatchObject({ tool_calls: 0, new_findings: 0 });
    },
  );

  test("a release that writes its calls in another way is noticed", async () => {
    const original = join(
      CAPTURES,
      names.find((name) => name.startsWith("claude-code")),
    );
    using drifted = scratch();
    cpSync(original, drifted.path, { recursive: true });
    const { incident_session } = await Bun.file(join(original, "expected.json")).json();
    const name = `home/.claude/projects/-home-dev-proj/${incident_session}.jsonl`;
    drifted.write(name, readFileSync(drifted.at(name), "utf8").replaceAll('"type":"assistant"', '"type":"turn"'));
    expect(await checkCapture(drifted.path, "home")).toEqual([
      expect.stringContaining('unknown record type "turn"'),
      "Unknown record type turn (6)",
      "The incident gave no finding, not one CRITICAL",
      "Counted 28 calls of 33",
    ]);
    expect(findNewNames(drifted.at("home"), join(original, "home"))).toContain("turn.message");
  });
});
