/** Runs the manual's shell blocks as they are typed, from the root, for a user with an empty home folder. */
import { expect, test } from "bun:test";
import { useMachines } from "../e2e/harness.ts";
import { codeBlocks } from "./pages.ts";
import { expectQuotedOutput, run } from "./shell.ts";

const newMachine = useMachines();
const SCAN_EXAMPLE = "./secops live docs/example-session.jsonl";

test("the README's example raises and triages a finding", async () => {
  const output = await run(newMachine(), codeBlocks("README.md", "sh")[1]);
  expect(output).toContain("CRITICAL  AWS credentials sent to files.example.net");
  expect(output).toMatch(/true.positive/);
});

test("getting started leads from nothing to a triaged finding", async () => {
  // One block scans the user's own agents, and this user has none.
  const blocks = codeBlocks("docs/getting-started.md", "sh").filter((block) => !block.includes("./secops live\n"));
  const output = await run(newMachine(), blocks.join(""));
  expectQuotedOutput("docs/getting-started.md", output);
  expect(output).toMatch(/status.*closed/);
});

test.each([
  ["guides/triage.md", "OCF-11DC24D430DAA2C2,"],
  ["guides/activity.md", "~/.aws/credentials"],
  ["guides/secrets.md", "secret"],
  ["guides/tuning.md", "denied-host-contacted"],
  ["guides/report.md", "# AI agent security report"],
  ["guides/guard.md", '"permissionDecision": "deny"'],
  ["guides/operations.md", "SECOPS OK"],
  ["guides/supply-chain.md", "elysia"],
  ["guides/integrations.md", '"check":"both"'],
  ["reference/ontology.md", "files.example.net"],
])("the examples in %s run", async (page, expected) => {
  const output = await run(newMachine(), [SCAN_EXAMPLE, ...codeBlocks(`docs/${page}`, "sh")].join("\n"));
  expect(output).toContain(expected);
});

test("the examples in guides/response.md run, with the IDs that they print", async () => {
  const machine = newMachine();
  let output = await run(machine, SCAN_EXAMPLE);
  for (const block of codeBlocks("docs/guides/response.md", "sh")) {
    const withIds = block.replace(/\b(CASE|ACT)-\w+/g, (_id, kind) => output.match(`${kind}-[0-9A-F]+`)[0]);
    output += await run(machine, withIds);
  }
  expect(output).toContain("The key was stolen");
  expect(await machine.json("actions", "list")).toMatchObject({ actions: [{ state: "rolled_back" }] });
});
