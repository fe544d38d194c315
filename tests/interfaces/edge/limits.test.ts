/** Local workerd enforces few of the free plan's limits, so a meter on its database counts them. */
import { beforeAll, expect, test } from "bun:test";
import { join } from "node:path";
import type { Usage } from "../../../bench/metered-worker.ts";
import type { RunningEdge } from "../../../scripts/edge/launcher.ts";
import type { Role } from "../../../src/base/http/mod.ts";
import { ONTOLOGY_LIMITS, SCHEMA_VERSION, type SyncBody } from "../../../src/contracts/mod.ts";
import { entityPath, MACHINE_TOKENS, ONTOLOGY } from "../http/conformance/target.ts";
import { TOKENS } from "../http/local/serving.ts";
import { useEdges } from "./edges.ts";
import { expandingBatches, ladder, largestBatch } from "./worst-cases.ts";

/** A backlog gives the access log a second batch, which a test that sends one request at a time never sees. */
const BACKLOG_QUERIES = 2;

const { launch } = useEdges();
const visited = new Set<string>();
let edge: RunningEdge;

beforeAll(async () => {
  edge = await launch({ entry: join(import.meta.dir, "../../../bench/metered-worker.ts") });
});

/** Checks one request against every limit. With a body it is a POST. */
async function metered<Body>(
  path: string,
  role: Role | "alpha" = "read",
  body?: object,
): Promise<Usage & { json: Body }> {
  const response = await fetch(edge.url + path, {
    method: body ? "POST" : "GET",
    headers: {
      authorization: `Bearer ${role === "alpha" ? MACHINE_TOKENS.alpha : TOKENS[role]}`,
      "idempotency-key": crypto.randomUUID(),
    },
    body: JSON.stringify(body),
  });
  const json = (await response.json()) as Body;
  expect(response.ok ? path : json).toBe(path);
  const usage: Usage = JSON.parse(response.headers.get("d1-usage") ?? "");
  expect(usage.queries + BACKLOG_QUERIES).toBeLessThanOrEqual(50);
  expect(usage.parameters).toBeLessThanOrEqual(100);
  expect(usage.statementBytes).toBeLessThanOrEqual(100_000);
  expect(usage.valueBytes).toBeLessThanOrEqual(2_000_000);
  expect(usage.compoundTerms).toBeLessThanOrEqual(5);
  expect(usage.patternBytes).toBeLessThanOrEqual(50);
  visited.add(`${body ? "post" : "get"} ${path.replace(/\?.*/, "")}`);
  return { ...usage, json };
}

function sync(records: Partial<SyncBody>, role: "bridge" | "alpha" = "bridge"): Promise<Usage> {
  const header = { schema_version: SCHEMA_VERSION, workspace: "default", source: "worst" };
  return metered(`${ONTOLOGY}/sync`, role, { ...header, entities: [], relationships: [], ...records });
}

async function readEveryWay(id: string): Promise<number> {
  const queries = [(await metered(entityPath(id, "/risk"), "intelligence")).queries];
  for (const view of ["", "/neighbors?depth=4", "/lineage", "/timeline?limit=100"]) {
    queries.push((await metered(entityPath(id, view))).queries);
  }
  return Math.max(...queries);
}

test("the largest sync fits, and so does reading its hub and its chain of 499 merges", async () => {
  expect((await sync(largestBatch())).queries).toBeGreaterThan(18);
  await readEveryWay("asset:big:0");
  await readEveryWay("finding:big:0");
});

test("a sync whose rows outgrow one bound value is split, and applied whole", async () => {
  for (const records of expandingBatches()) expect((await sync(records)).valueBytes).toBeGreaterThan(900_000);
  const rows = await edge.sql.query("SELECT count(*) AS total FROM aliases WHERE alias IN ('a0', 'a31')");
  expect(rows).toEqual([{ total: 2 * ONTOLOGY_LIMITS.batch.entities }]);
});

test("walks fit when every node is a merge and every relationship has many sources", async () => {
  const { batches, roots } = ladder();
  for (const records of batches) await sync(records);
  const queryCounts: number[] = [];
  for (const root of roots) queryCounts.push(await readEveryWay(root));
  // Otherwise the graph would not be testing the limit.
  expect(Math.max(...queryCounts)).toBeGreaterThan(30);
});

test("search fits at any length, and when it reads all the blocks that it may", async () => {
  for (const q of ["", "a", "big", "asset:big:", "%_".repeat(256)]) {
    await metered(`${ONTOLOGY}/search?limit=100&q=${encodeURIComponent(q)}`);
  }
  // Each entity is listed for its first such alias, so nearly all of a block is passed over.
  const aliases = Array.from({ length: 32 }, (_, n) => `x-needle-${n}`);
  await sync({ entities: Array.from({ length: 80 }, (_, n) => ({ id: `asset:hay:${n}`, type: "asset", aliases })) });
  expect((await metered(`${ONTOLOGY}/search?limit=100&q=needle`)).queries).toBeGreaterThan(14);
  await metered(`${ONTOLOGY}/quality`);
  await metered(`${ONTOLOGY}/conflicts?limit=100`);
});

test("a page of findings reads about as many rows as it shows", async () => {
  const properties = { severity: "HIGH", rules: ["secret-sent"] };
  const entities = Array.from({ length: 500 }, (_, n) => ({ id: `finding:many:${n}`, type: "finding", properties }));
  await sync({ entities });
  const first = await metered<{ next_cursor: string }>("/api/v1/findings?limit=10");
  const second = await metered(`/api/v1/findings?limit=10&status=open&cursor=${first.json.next_cursor}`);
  expect(Math.max(first.rowsRead, second.rowsRead)).toBeLessThan(150);
  const rules = Array.from({ length: 300 }, (_, n) => `r${n}`);
  await metered(`/api/v1/findings?limit=100&rule=${rules}&search=${"x".repeat(512)}&since=7d&runner=a&session=b`);
  await metered("/api/v1/findings/summary");
  await metered(`/api/v1/findings/summary?rule=${rules}&search=${"x".repeat(512)}&tactic=exfiltration&since=7d`);
});

test("a labelled token's sync fits, with the queries that check its ownership", async () => {
  const id = (n: number): string => `finding:svc:OCF-${`${n}`.padStart(16, "0")}`;
  const entities = Array.from({ length: 500 }, (_, n) => ({ id: id(n), type: "finding" }));
  const asset = `asset:edge:${"a".repeat(32)}`;
  const relationships = entities.map(({ id }) => ({ type: "FINDING_ON_ASSET", from: id, to: asset }));
  const merges = entities.slice(1).map((entity) => ({ from: entity.id, into: id(0) }));
  const withdrawals = relationships.slice(1);
  await sync({ source: "runner:alpha", entities, relationships, merges, withdrawals }, "alpha");
  await metered("/api/v1/control/heartbeats", "alpha", { runner: "alpha", asset });
  await metered("/api/v1/control/commands", "operator", { kind: "triage", payload: { finding: id(0), note: "Seen" } });
  await metered("/api/v1/control/acknowledgements", "operator", { runner: "alpha", reason: "Seen" });
  await metered("/api/v1/control/renames", "operator", { from: "alpha", to: "beta" });
  await metered("/api/v1/control/retirements", "operator", { runner: "beta" });
});

test("the control plane and the scheduled handler fit", async () => {
  const control = "/api/v1/control";
  const queue = (): Promise<{ json: { id: string } }> =>
    metered(`${control}/commands`, "operator", { kind: "run_cycle" });
  await metered(`${control}/heartbeats`, "bridge", { runner: "a" });
  await metered(`${control}/snapshots`, "bridge", { runner: "a", sequence: 1, state: "succeeded" });
  const idle = await metered(`${control}/commands/claim`, "bridge", { runner: "a" });
  expect(idle.rowsWritten).toBe(0);
  const { id } = (await queue()).json;
  const claim = { runner: "a", claim_key: "k" };
  const { lease } = (await metered<{ lease: string }>(`${control}/commands/claim`, "bridge", claim)).json;
  await metered(`${control}/commands/${id}/renew`, "bridge", { lease });
  await metered(`${control}/commands/${id}/report`, "bridge", { lease, state: "succeeded" });
  await metered(`${control}/commands/${(await queue()).json.id}/cancel`, "operator", {});
  await metered(`${control}/commands/${id}`);
  await metered(`${control}/commands?limit=100`);
  await metered(`${control}/status`);
  await metered("/scheduled");
});

test("no route has escaped the meter", async () => {
  await metered("/healthz");
  await metered("/api/v1/whoami");
  const { paths } = (await metered<{ paths: Record<string, object> }>("/api/v1/openapi.json")).json;
  const routes = Object.entries(paths).flatMap(([path, methods]) => Object.keys(methods).map((is) => `${is} ${path}`));
  const wasVisited = (route: string): boolean =>
    visited.values().some((seen) => new RegExp(`^${route.replace("{id}", "[^/]+")}$`).test(seen));
  expect(routes.filter((route) => !wasVisited(route))).toEqual([]);
});
