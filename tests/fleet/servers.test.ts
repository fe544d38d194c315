import { expect, test } from "bun:test";
import { localOntology } from "../../src/app/ontology.ts";
import { createRunner } from "../../src/app/runner/mod.ts";
import { loadConfig } from "../../src/base/settings/mod.ts";
import { createClient } from "../../src/client/mod.ts";
import { SCHEMA_VERSION } from "../../src/contracts/mod.ts";
import { runCycle } from "../../src/fleet/runner/mod.ts";
import { checkHosted, locateServer } from "../../src/ontology/mod.ts";
import { useEdges } from "../interfaces/edge/edges.ts";
import { MACHINE_TOKENS } from "../interfaces/http/conformance/target.ts";
import { TOKENS } from "../interfaces/http/local/serving.ts";
import { advisory, publish } from "../supply-chain/matching/fixtures.ts";
import { run, withServers } from "../supply-chain/servers/homes.ts";
import { onlyAt, useFleets } from "./runner/fleets.ts";

const { launch } = useEdges();
const newFleet = useFleets();

async function report({ store, data, home }, url, token) {
  const env = { HOME: home.path, SECOPS_EDGE_URL: url, SECOPS_EDGE_TOKEN: token };
  const runner = createRunner(store, loadConfig({ dataDir: data.path }, env), { warn: () => {} });
  const { outbox, edge } = await runCycle(runner, { force: true });
  expect([edge.problem, outbox.refused, outbox.depth]).toEqual([null, 0, 0]);
}

test("two runners tell workerd which machines have a server, and which sessions called it", async () => {
  const { url } = await launch();
  const edge = createClient({ url, tokens: TOKENS });
  const send = (pc, name) => report(pc, url, `${name}:${MACHINE_TOKENS[name]}`);
  const where = async (name) =>
    (await locateServer(edge, name)).servers.map(({ machines, sessions }) => [
      ...machines.map(({ name, names, versions, until }) =>
        [name, names, versions, until && "ended"].flat().join(" ").trim(),
      ),
      ...sessions.map(({ machine, calls }) => `${calls} on ${machine}`).sort(),
    ]);
  const wiki = { url: "https://mcp.example.com/team/mcp" };
  using alpha = withServers({ notes: run("npx notes-mcp@1.2.3"), wiki, db: run("node /srv/a.js") });
  using beta = withServers({ jotter: run("npx notes-mcp"), pages: wiki, db: run("node /srv/b.js") });
  // The same session on both, as after copying a transcript.
  const session = crypto.randomUUID();
  for (const name of ["notes", "notes", "wiki", "db"]) alpha.use(session, name);
  beta.use(session, "jotter");
  await send(alpha, "alpha");
  await send(beta, "beta");

  expect(await where("jotter")).toEqual([["alpha notes 1.2.3", "beta jotter unknown", "1 on beta", "2 on alpha"]]);
  expect(await where("wiki")).toEqual([["alpha wiki", "beta pages", "1 on alpha"]]);
  expect((await where("db")).sort()).toEqual([["alpha db", "1 on alpha"], ["beta db"]]);
  expect((await edge.quality()).open_conflicts).toBe(0);

  beta.configure({});
  await send(beta, "beta");
  expect(await where("wiki")).toEqual([["alpha wiki", "beta pages ended", "1 on alpha"]]);

  using reinstalled = withServers({ notes: run("npx notes-mcp@2.0.0") });
  await send(reinstalled, "alpha");
  expect(await where("wiki")).toEqual([["beta pages ended", "1 on alpha"]]);
  await edge.retireRunner({ runner: "alpha" });
  expect((await where("notes"))[0]).not.toContain("alpha notes 2.0.0");
  await send(reinstalled, "alpha");
  expect((await where("notes"))[0]).toContain("alpha notes 2.0.0");
});

test("servers wait for an edge that accepts them, and nothing private goes with them", async () => {
  const { url, traffic, edge } = await newFleet();
  using pc = withServers({
    notes: { ...run("npx notes-mcp@1.2.3-canaryword /srv/canary-folder"), env: { CANARY_NAME: "canary-value" } },
    wiki: { url: "https://canary-host.example.com/canary-path?canary=query", headers: { "X-Canary": "1" } },
    "canary.corp.example.com": run("node /srv/canary/index.js"),
    "/srv/canary": run("docker run registry.example.com/canary"),
  });
  pc.use("one", "notes");
  traffic.fault = onlyAt("/heartbeats", async (_, forward) =>
    Response.json({ ...(await (await forward()).json()), accepts_servers: undefined }),
  );
  await report(pc, url, `m1:${TOKENS.bridge}`);
  expect(JSON.stringify(traffic.syncs)).toContain("pkg:npm:notes-mcp");
  expect(JSON.stringify(traffic.syncs)).not.toMatch(/service:mcp|RUN_CALLED_SERVER|runtimes|wiki/);

  traffic.fault = undefined;
  await report(pc, url, `m1:${TOKENS.bridge}`);
  expect((await locateServer(edge, "notes")).servers).toMatchObject([{ machines: [{ name: "m1" }], sessions: [{}] }]);
  expect((await edge.search({ type: "service" })).items.map(({ name }) => name).sort()).toEqual([
    "MCP server",
    "MCP server",
    "wiki",
  ]);
  expect(JSON.stringify(traffic.syncs)).not.toMatch(/canary/i);
});

test.each([
  { name: "/srv/notes" },
  { aliases: ["notes", "https://mcp.example.com/path"] },
  { properties: { target: "node index.js" } },
  { properties: { domain: "mcp.corp.example.com" } },
])("the edge refuses a runner's server with %j", (fields) => {
  const check = (more) => () =>
    checkHosted({
      ...{ schema_version: SCHEMA_VERSION, workspace: "default", source: "runner:m1", relationships: [] },
      entities: [{ id: "service:mcp:0123456789abcdef", type: "service", ...more }],
    });
  expect(check({ name: "notes", aliases: ["notes"] })).not.toThrow();
  expect(check(fields)).toThrow("hosted allowlist");
});

test("a machine cannot move or withdraw another's links to a server, and a merge shuts no machine out", async () => {
  const { url } = await launch();
  const edge = createClient({ url, tokens: TOKENS });
  const servers = { db: run("node /srv/db.js"), wiki: { url: "https://mcp.example.com/mcp" } };
  using alpha = withServers(servers);
  using beta = withServers(servers);
  alpha.use(crypto.randomUUID(), "db");
  await report(alpha, url, `alpha:${MACHINE_TOKENS.alpha}`);
  const [[db], [wiki]] = [await alpha.where("db"), await alpha.where("wiki")];
  const before = await locateServer(edge, "db");
  const sync = (bridge, source, records) =>
    createClient({ url, tokens: { bridge } }).sync({
      ...{ schema_version: SCHEMA_VERSION, workspace: "default", source, entities: [], relationships: [] },
      ...records,
    });
  const merges = [{ from: db.id, into: wiki.id }];
  const withdrawals = [{ type: "RUNS_ON_ASSET", from: db.id, to: db.machines[0].id }];
  const entities = [{ id: wiki.id, type: "service", aliases: [db.id] }];
  for (const source of ["runner:beta", "other"])
    for (const records of [{ merges }, { withdrawals }, { entities }])
      await expect(sync(MACHINE_TOKENS.beta, source, records)).rejects.toThrow(/another machine|allowlist/);
  await localOntology(alpha).merge(merges[0], { actor: "ann" });
  await report(alpha, url, `alpha:${MACHINE_TOKENS.alpha}`);
  expect(await locateServer(edge, "db")).toEqual(before);

  await sync(TOKENS.bridge, "analyst", { merges });
  await report(beta, url, `beta:${MACHINE_TOKENS.beta}`);
  expect((await locateServer(edge, "db")).servers).toMatchObject([
    { id: wiki.id, machines: [{ name: "alpha" }, { name: "beta" }] },
  ]);
});

test("an edge that knows no calls to servers has no server, and gives no error", async () => {
  const { url, traffic, edge } = await newFleet();
  using pc = withServers({ notes: run("npx notes-mcp") });
  traffic.fault = onlyAt("/heartbeats", async (_, forward) =>
    Response.json({ ...(await (await forward()).json()), accepts_servers: undefined }),
  );
  await report(pc, url, `m1:${TOKENS.bridge}`);
  const neighbors = (id, { type }) => edge.neighbors(id, { type: type.replace("CALLED", "UNHEARD_OF") });
  expect(await locateServer({ ...edge, neighbors }, "notes-mcp")).toEqual({ servers: [], truncated: false });
});

test("an unpinned server's finding goes to any edge, and its link to the package waits for one that accepts it", async () => {
  const { url, traffic, edge } = await newFleet({ SECOPS_INTELLIGENCE_TOKEN: TOKENS.intelligence });
  using pc = withServers({ evil: run("npx -y evil-mcp") });
  await publish(pc.store, advisory("MAL-2024-1", "evil-mcp"));
  traffic.fault = onlyAt("/heartbeats", async (_, forward) =>
    Response.json({ ...(await (await forward()).json()), accepts_servers: undefined }),
  );
  await report(pc, url, `m1:${TOKENS.bridge}`);
  expect(JSON.stringify(traffic.syncs)).toContain("FINDING_ON_ASSET");
  expect(JSON.stringify(traffic.syncs)).not.toContain("FINDING_ON_PACKAGE");

  traffic.fault = undefined;
  await report(pc, url, `m1:${TOKENS.bridge}`);
  for (const reader of [edge, localOntology(pc)]) {
    const { level, path } = await reader.risk("pkg:npm:evil-mcp");
    expect([level, ...path.map((id) => id.split(":")[0])]).toEqual(["CRITICAL", "pkg", "finding", "asset"]);
  }
});
