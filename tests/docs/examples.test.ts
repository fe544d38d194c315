/** Runs the manual's shell blocks as they are typed, from the root, for a user with an empty home folder. */
import { expect, test } from "bun:test";
import { join } from "node:path";
import { exitOf, useMachines } from "../e2e/harness.ts";
import { codeBlocks, ROOT } from "./pages.ts";

const newMachine = useMachines();
const SCAN_EXAMPLE = "./secops live docs/example-session.jsonl";

async function run(machine, script) {
  const env = {
    PATH: process.env.PATH,
    HOME: machine.root,
    TMPDIR: machine.root,
    SECOPS_DATA_DIR: machine.data,
    BUN_RUNTIME_TRANSPILER_CACHE_PATH: join(ROOT, ".cache/transpiler"),
  };
  const exit = await exitOf(Bun.spawn(["bash", "-eo", "pipefail", "-c", script], { env, cwd: ROOT, stderr: "pipe" }));
  if (exit.code !== 0) throw new Error(`Exit status ${exit.code} from:\n${script}\n${exit.stdout}\n${exit.stderr}`);
  return exit.stdout;
}

/** Checks that the page's blocks of output were really printed. */
function expectQuotedOutput(page, output) {
  const lines = codeBlocks(page, "text").flatMap((block) => block.split("\n").filter(Boolean));
  for (const line of lines) expect(output).toContain(line);
}

test("the README's example raises and triages a finding", async () => {
  const output = await run(newMachine(), codeBlocks("README.md", "sh")[1]);
  expect(output).toContain("CRITICAL  AWS credentials sent to files.example.net");
  expect(output).toMatch(/true.positive/);
});

test("getting started leads from nothing to a triaged finding", async () => {
  // The last block scans the user's own agents, and this user has none.
  const output = await run(newMachine(), codeBlocks("docs/getting-started.md", "sh").slice(0, -1).join(""));
  expectQuotedOutput("docs/getting-started.md", output);
  expect(output).toMatch(/status.*closed/);
});

test.each([
  ["guides/triage.md", "OCF-11DC24D430DAA2C2,"],
  ["guides/tuning.md", "denied-host-contacted"],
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
