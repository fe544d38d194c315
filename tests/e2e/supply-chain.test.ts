import { expect, test } from "bun:test";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { exec, prompt } from "../../src/app/evaluation/mod.ts";
import type { Finding, Lineage } from "../../src/contracts/mod.ts";
import { configure, TOKENS, useServers } from "../interfaces/http/local/serving.ts";
import { scanSessions } from "../projection/graph.ts";
import { advisory } from "../supply-chain/matching/fixtures.ts";
import { exitOf } from "./harness.ts";
import { session } from "./stories.ts";

const { newMachine, serve } = useServers();

test("an agent installs a package, the advisory arrives later, and lineage leads to the session, machine and owner", async () => {
  const machine = configure(newMachine());
  await scanSessions(machine, [session("colours", [prompt("Add colours."), exec("npm install tint@5.6.1")])]);
  await machine.output("assets", "set", "--owner", "dana");
  const { url } = await serve(machine);
  async function get<T>(path: string): Promise<T> {
    const response = await fetch(`${url}/api/v1/${path}`, { headers: { authorization: `Bearer ${TOKENS.read}` } });
    expect(response.status).toBe(200);
    return (await response.json()) as T;
  }
  const critical = async (): Promise<Finding[]> =>
    (await get<{ items: Finding[] }>("findings?severity=CRITICAL")).items;
  expect(await critical()).toEqual([]);

  const file = join(machine.root, "advisory.json");
  writeFileSync(file, JSON.stringify(advisory("MAL-2025-1", "tint", { versions: ["5.6.1"] })));
  await machine.output("advisories", "import", file);
  const found = await critical();
  expect(found).toMatchObject([
    { package: "pkgver:npm:tint@5.6.1", advisories: ["MAL-2025-1"], session: "session-colours" },
  ]);
  const id = found[0]?.id ?? "";

  const { upstream, downstream } = await get<Lineage>(`ontology/entities/${id}/lineage`);
  expect(upstream.map((entity) => entity.id)).toContain("automation_run:openclaw:session-colours");
  expect(downstream.some((entity) => entity.id.startsWith("asset:edge:"))).toBe(true);
  expect(downstream.find(({ type }) => type === "owner")?.name).toBe("dana");
  const reached = await get<Lineage>("ontology/entities/MAL-2025-1/lineage");
  expect(reached.downstream.map(({ type }) => type)).toEqual(
    expect.arrayContaining(["automation_run", "asset", "owner"]),
  );

  expect(await machine.output("ontology", "lineage", "mal-2025-1")).toMatch(/Downstream[\s\S]*dana/);

  const refused = await machine.run("rules", "suppress", id, "--reason", "known");
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining("set-disposition") });
  expect((await machine.run("live", machine.state, "--fail-on", "critical")).code).toBe(3);
});

test("once a malware record is imported, the guard blocks installing that package", async () => {
  const machine = newMachine();
  await machine.output("guard", "export");
  async function judge(command: string): Promise<string> {
    const event = join(machine.root, "event.json");
    const call = { tool_name: "Bash", tool_input: { command }, tool_use_id: "toolu_1" };
    writeFileSync(
      event,
      JSON.stringify({ session_id: "one", cwd: machine.root, hook_event_name: "PreToolUse", ...call }),
    );
    const withInput = ["sh", "-c", 'exec "$@" <"$0"', event];
    const { stdout } = await exitOf(machine.spawn(["guard", "--mode", "block"], withInput));
    return stdout ? JSON.parse(stdout).hookSpecificOutput.permissionDecision : "allow";
  }
  expect(await judge("npm install tint@5.6.1")).toBe("allow");

  const file = join(machine.root, "advisory.json");
  writeFileSync(file, JSON.stringify(advisory("MAL-2025-1", "tint", { versions: ["5.6.1"] })));
  await machine.output("advisories", "import", file);
  expect(await judge("npm install tint@5.6.1")).toBe("deny");
  expect(await judge("npm install tint@5.6.2")).toBe("allow");
});
