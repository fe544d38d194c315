import { expect, test } from "bun:test";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { createDemoMachine, fillDemo } from "../../src/app/demo/mod.ts";
import { listFindings, listSessions } from "../../src/findings/mod.ts";
import { listCycles, outboxDepth } from "../../src/fleet/runner/mod.ts";
import { approveAction, executeAction, listActions, rollbackAction } from "../../src/response/actions/mod.ts";
import { listCases } from "../../src/response/cases/mod.ts";
import { listModelResults } from "../../src/response/llm/mod.ts";
import { listAssets, listCandidates } from "../../src/supply-chain/mod.ts";
import { useFolders } from "../db/scratch.ts";

const newFolder = useFolders();

function distinct<Item>(items: Iterable<Item>, key: keyof Item): unknown[] {
  return [...new Set(Array.from(items, (item) => item[key]))].sort();
}

test("the demo has something for every section, and its skill can be quarantined and put back", async () => {
  using scratch = createDemoMachine();
  await fillDemo(scratch);
  const { store, config } = scratch;
  const findings = [...listFindings(store)];
  expect(distinct(findings, "severity")).toEqual(["CRITICAL", "HIGH", "LOW", "MEDIUM"]);
  expect(distinct(findings, "status")).toEqual(["closed", "in_progress", "open", "triaged"]);
  expect(distinct(findings, "title")).toContain("Agent installed malicious @example/tint 5.6.1 (MAL-DEMO-0001)");
  expect(distinct(listSessions(store, {}), "runtime")).toEqual(["claude-code", "codex", "openclaw"]);
  expect(listAssets(store).flatMap(({ deployments }) => deployments)).toHaveLength(3);
  expect(distinct(listCandidates(store, {}), "state")).toEqual(["new", "promoted"]);
  expect(distinct(listCases(store), "status")).toEqual(["investigating", "open"]);
  expect(distinct(listActions(store, {}), "state")).toEqual([
    "approved",
    "executed",
    "proposed",
    "rejected",
    "rolled_back",
  ]);
  expect(listModelResults(store, { limit: 5 })).toMatchObject([
    { result: { model: "scripted-demo", facts: [{}, {}], inferences: [{}], unsupported_claims: [{}] } },
  ]);
  expect(listCycles(store, 5).map(({ state }) => state)).toEqual(["degraded", "succeeded", "succeeded"]);
  expect(outboxDepth(store).depth).toBeGreaterThan(0);
  expect(store.sqlite.query("SELECT property FROM conflicts").all()).toEqual([{ property: "criticality" }]);

  const [{ id } = { id: "" }] = listActions(store, { kind: "quarantine" });
  const [context, by, skill] = [
    { store, config },
    { actor: "tester" },
    join(scratch.state, "skills/quickchart-helper"),
  ];
  await approveAction(context, id, by);
  await executeAction(context, id, by);
  expect(existsSync(skill)).toBe(false);
  await rollbackAction(context, id, by);
  expect(existsSync(skill)).toBe(true);
});

test("demo --serve prints a link, uses nothing that the environment names, and leaves nothing", async () => {
  const heard: string[] = [];
  await using listener = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    fetch: (request) => new Response(null, { status: heard.push(request.url) && 500 }),
  });
  const [home, temporary] = [newFolder(), newFolder()];
  const urls = ["SECOPS_EDGE_URL", "SECOPS_MODEL_URL", "SECOPS_NPM_URL", "SECOPS_OSV_URL", "HTTP_PROXY", "http_proxy"];
  const env = {
    ...Object.fromEntries(urls.map((name) => [name, listener.url.origin])),
    HOME: home,
    TMPDIR: temporary,
    SECOPS_DATA_DIR: join(home, "data"),
    BUN_RUNTIME_TRANSPILER_CACHE_PATH: "0",
  };
  const command = [process.execPath, join(import.meta.dir, "../../cmd/secops.ts"), "demo", "--serve", "--json"];
  await using child = Bun.spawn(command, { env, stderr: "pipe" });
  let printed = "";
  for await (const chunk of child.stdout) {
    printed += Buffer.from(chunk).toString();
    if (printed.trimEnd().endsWith("}")) break;
  }
  const { url, sign_in_link, data_dir } = JSON.parse(printed);
  expect(sign_in_link).toStartWith(url);
  expect(existsSync(join(data_dir, "secops.db"))).toBe(true);
  expect((await fetch(url)).headers.get("content-type")).toStartWith("text/html");

  child.kill("SIGINT");
  expect({ code: await child.exited, stderr: await child.stderr.text() }).toEqual({ code: 0, stderr: "" });
  expect({ heard, left: [home, temporary].flatMap((folder) => readdirSync(folder)) }).toEqual({ heard: [], left: [] });
});
