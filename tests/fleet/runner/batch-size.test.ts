import { expect, test } from "bun:test";
import { writeState } from "../../../src/app/evaluation/mod.ts";
import { listFindings } from "../../../src/findings/mod.ts";
import { readBatchSize } from "../../../src/fleet/runner/batch-size.ts";
import { INCIDENT, session } from "../../e2e/stories.ts";
import { onlyAt, useFleets } from "./fleets.ts";

const fleet = useFleets();
const DELIVERED = { state: "succeeded", outbox: { depth: 0, set_aside: 0 } };

function problem(status, code, detail, headers = {}) {
  return () => Response.json({ status, title: code, detail, code }, { status, headers });
}
const unavailable = (detail) => problem(503, "unavailable", detail, { "retry-after": "1" });
const outOfCpu = () => new Response("error code: 1102", { status: 503 });

function recordsIn([, body]) {
  return Object.values(JSON.parse(body)).filter(Array.isArray).flat().map(JSON.stringify);
}

/** Fails every sync of more than `limit` records, and collects the records of the others. */
function limitSyncs(traffic, limit, fail) {
  const accepted = [];
  traffic.fault = onlyAt("/sync", (_, forward) => {
    const records = recordsIn(traffic.syncs.at(-1));
    if (records.length > limit) return fail();
    accepted.push(...records);
    return forward();
  });
  return accepted;
}

test.each([
  ["the platform's CPU limit", outOfCpu],
  ["a proxy's size limit", () => new Response("<html>", { status: 413 })],
  ["D1's query limit", problem(500, "internal_error", "The request failed")],
  ["D1's CPU limit", unavailable("The database cannot be reached just now")],
])("a batch that passes %s is halved, and every record arrives once and in order", async (_, fail) => {
  const { store, traffic, once } = await fleet();
  const accepted = limitSyncs(traffic, 5, fail);
  expect(await once()).toMatchObject(DELIVERED);
  expect(accepted).toEqual(recordsIn(traffic.syncs[0]));
  expect(accepted.length).toBeGreaterThan(10);
  expect(readBatchSize(store).records).toBeLessThanOrEqual(5);
});

test("the size is remembered, and grows back once the edge manages more", async () => {
  const { store, state, traffic, once, edge } = await fleet();
  limitSyncs(traffic, 5, outOfCpu);
  await once();
  const small = readBatchSize(store).records;
  traffic.fault = undefined;
  traffic.syncs.length = 0;
  const sessions = Array.from({ length: 30 }, (_, n) => session(`more-${n}`, INCIDENT));
  writeState(state, sessions, "jsonl");
  expect(await once()).toMatchObject(DELIVERED);
  expect(recordsIn(traffic.syncs[0])).toHaveLength(small);
  expect(readBatchSize(store).records).toBeGreaterThanOrEqual(small * 4);
  for (const { id } of listFindings(store, {})) await edge.entity(`finding:svc:${id}`);
});

test.each([
  ["is down", () => new Response("", { status: 502 })],
  ["is out of requests for the day", onlyAt("/sync", () => new Response("error code: 1027", { status: 429 }))],
  ["is out of rows for the day", onlyAt("/sync", unavailable("The database has used up its daily quota"))],
])("nothing is halved for an edge that %s", async (_, fault) => {
  const { traffic, once } = await fleet();
  traffic.fault = onlyAt("/sync", () => new Response("<html>"));
  await once();
  traffic.fault = fault;
  await once();
  traffic.fault = undefined;
  expect(await once()).toMatchObject(DELIVERED);
  expect(traffic.syncs).toEqual(Array(3).fill(traffic.syncs[0]));
});

test("if even one record fails, the batch waits whole and no size is learnt", async () => {
  const { store, traffic, once } = await fleet();
  const size = readBatchSize(store);
  limitSyncs(traffic, 0, outOfCpu);
  expect(await once()).toMatchObject({ state: "degraded", outbox: { depth: 1, set_aside: 0 } });
  expect([recordsIn(traffic.syncs.at(-1)).length, readBatchSize(store)]).toEqual([1, size]);
  traffic.fault = undefined;
  expect(await once()).toMatchObject(DELIVERED);
  expect(traffic.syncs.at(-1)).toEqual(traffic.syncs[0]);
});

test("a part that is refused is set aside alone", async () => {
  const { traffic, once } = await fleet();
  const accepted = limitSyncs(traffic, 1, outOfCpu);
  const limited = traffic.fault;
  const refuse = problem(422, "invalid_request", "No");
  traffic.fault = (path, forward) => {
    if (accepted.length !== 3 || !path.endsWith("/sync")) return limited(path, forward);
    accepted.push(...recordsIn(traffic.syncs.at(-1)));
    return refuse();
  };
  expect((await once()).outbox).toMatchObject({ depth: 0, set_aside: 1 });
  expect(accepted).toEqual(recordsIn(traffic.syncs[0]));
});
