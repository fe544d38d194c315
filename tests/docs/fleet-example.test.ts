/** Runs the worked example of the fleet guide on workerd. Only its port is changed. */
import { expect, test } from "bun:test";
import { useMachines } from "../e2e/harness.ts";
import { codeBlocks } from "./pages.ts";
import { expectQuotedOutput, run } from "./shell.ts";

const PAGE = "docs/guides/fleet.md";
const newMachine = useMachines();

function freePort() {
  using server = Bun.listen({ hostname: "127.0.0.1", port: 0, socket: { data() {} } });
  return String(server.port);
}

test("two runners report to an edge, and each role's token does its part", async () => {
  const blocks = codeBlocks(PAGE, "sh");
  const deployment = blocks.findIndex((block) => block.includes("wrangler"));
  const example = blocks.slice(0, deployment).join("").replaceAll("8787", freePort());
  const output = await run(newMachine(), `trap 'kill $(jobs -p) 2>/dev/null || true' EXIT\n${example}`);
  expectQuotedOutput(PAGE, output);
  expect(output).toMatch(/build-2 +degraded/);
  expect(output).toMatch(/laptop +succeeded/);
  expect(output).toContain("2 runners at");
  expect(output).toMatch(/"status":"open".*"factors".*"status":"closed"/s);
});
