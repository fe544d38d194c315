import { expect, test } from "bun:test";
import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { writeState } from "../../src/app/evaluation/mod.ts";
import type { Finding } from "../../src/contracts/mod.ts";
import { useMachines } from "./harness.ts";
import { INCIDENT, session, UPLOAD } from "./stories.ts";

const newMachine = useMachines();

test("triage survives a rerun, a second copy of the session, and the deletion of its transcript", async () => {
  const machine = newMachine();
  writeState(machine.state, [session("incident", INCIDENT)], "jsonl");
  await machine.scan();
  const id = machine.findings()[0]?.id ?? "";
  await machine.output("findings", "set-status", id, "in-progress");
  await machine.output("findings", "set-disposition", id, "true_positive");
  await machine.output("findings", "add-note", id, "alice", "Keys rotated");
  const triaged = await machine.json<Finding>("findings", "show", id);
  expect(triaged).toMatchObject({
    status: "in_progress",
    disposition: "true_positive",
    notes: [{ author: "alice", text: "Keys rotated" }],
  });

  cpSync(machine.state, join(machine.root, "copy"), { recursive: true });
  for (const folder of [machine.state, join(machine.root, "copy")]) {
    expect(await machine.scan(folder)).toMatchObject({ tool_calls: 0, new_findings: 0 });
    expect(machine.findings()).toEqual([triaged]);
  }

  rmSync(machine.state, { recursive: true });
  rmSync(join(machine.root, "copy"), { recursive: true });
  await machine.output("live", "--skip-export");
  expect(machine.findings()).toEqual([triaged]);
  expect(await machine.output("findings", "show", id)).toContain("--data-binary");
  expect(triaged.evidence.map(({ summary }) => summary)).toContain(UPLOAD);
  expect((await machine.run("audit", "verify")).code).toBe(0);
});
