import { afterAll, beforeAll, expect, test } from "bun:test";
import { dirname } from "node:path";
import { startChangeQueue } from "../../../../src/app/change-queue.ts";
import { createDemoMachine } from "../../../../src/app/demo/mod.ts";
import { writeDemo } from "../../../../src/app/evaluation/mod.ts";
import { runLive } from "../../../../src/app/scan.ts";
import type { RunningServer } from "../../../../src/app/server.ts";
import { TACTICS, tacticsOf } from "../../../../src/base/mod.ts";
import { loadConfig } from "../../../../src/base/settings/mod.ts";
import type { FindingsOverview, FindingsPage } from "../../../../src/contracts/mod.ts";
import { readStory } from "../../../../src/findings/mod.ts";
import { startServer } from "../../../../src/interfaces/http/local/mod.ts";
import { buildTimeAxis } from "../../../../src/interfaces/http/mod.ts";
import { latestRevision, readCheckpoints } from "../../../../src/projection/checkpoints.ts";
import { FindingFixture, ruleMatch } from "../../../findings/finding-fixture.ts";
import { TOKENS } from "./serving.ts";

const scratch = createDemoMachine();
let server: RunningServer;

beforeAll(async () => {
  const env = { HOME: scratch.config.home, SECOPS_READ_TOKEN: TOKENS.read, SECOPS_OPERATOR_TOKEN: TOKENS.operator };
  const config = loadConfig({ dataDir: scratch.config.dataDir }, env);
  writeDemo(scratch.state, new Date());
  await runLive(scratch.store, config, { paths: [scratch.state] });
  server = await startServer(scratch.store, config, { host: "127.0.0.1", port: 0, warn: console.warn });
});
afterAll(async () => {
  await server.stop();
  scratch[Symbol.dispose]();
});

function request(path: string, body?: object): Promise<Response> {
  const headers = { authorization: `Bearer ${body ? TOKENS.operator : TOKENS.read}` };
  return fetch(`${server.url}/api/v1/findings${path}`, {
    method: body ? "POST" : "GET",
    headers,
    body: JSON.stringify(body),
  });
}
const listed = async (query = "") => ((await (await request(`?limit=100&${query}`)).json()) as FindingsPage).items;
const summary = async (query = "") => (await (await request(`/summary?${query}`)).json()) as FindingsOverview;

test.each(["", "min_severity=high", "tactic=Credential-Access", "rule=secret-sent", "search=aws&since=30d"])(
  "with %j, each number of the summary is the length of the list that it leads to",
  async (query) => {
    const { total, buckets, tactics, rules, last_scan } = await summary(query);
    const narrowed = (more: Record<string, string>) =>
      listed(`${new URLSearchParams({ ...Object.fromEntries(new URLSearchParams(query)), ...more })}`);
    expect(last_scan).toBeString();
    expect(total).toBeGreaterThan(0);
    expect(await listed(query)).toHaveLength(total);
    expect(buckets.flatMap(({ counts }) => Object.values(counts)).reduce((sum, each) => sum + each)).toBe(total);
    for (const { since, until, counts } of buckets) {
      for (const [severity, n] of Object.entries(counts))
        expect(await narrowed({ since, until, severity })).toHaveLength(n);
    }
    for (const { tactic, total } of tactics) expect(await narrowed({ tactic })).toHaveLength(total);
    for (const { rule, total } of rules) expect(await narrowed({ rule })).toHaveLength(total);
  },
);

test("a tactic lists exactly the findings with one of its techniques", async () => {
  const all = await listed();
  for (const tactic of TACTICS) {
    expect(await listed(`tactic=${tactic}`)).toEqual(all.filter(({ mitre }) => tacticsOf(mitre).includes(tactic)));
  }
});

test("an axis covers any span in at most 60 steps, and a backward one is empty", async () => {
  for (let span = 1; span < 1e14; span *= 3) {
    const { start, size, length } = buildTimeAxis(1_700_000_123_456, 1_700_000_123_456 + span);
    expect(length).toBeLessThanOrEqual(60);
    expect(start + size * length).toBeGreaterThan(1_700_000_123_456 + span);
  }
  expect(await summary("since=1h&until=7d")).toMatchObject({ total: 0, buckets: [] });
  for (const query of ["until=soon", "tactic=luck"]) expect((await request(`/summary?${query}`)).status).toBe(422);
});

test("bulk triage changes all or none", async () => {
  const ids = (await listed()).slice(0, 2).map(({ id }) => id);
  expect((await request("/triage", { ids: [...ids, "OCF-0000000000000000"], status: "closed" })).status).toBe(404);
  for (const body of [{ ids }, { ids: [], status: "closed" }, { ids, status: "gone" }]) {
    expect((await request("/triage", body)).status).toBe(422);
  }
  expect(await listed("status=closed")).toEqual([]);
  const body = { ids: [...ids, ids[0]?.slice(0, 12)], status: "Closed", disposition: "false-positive" };
  expect(await (await request("/triage", body)).json()).toEqual({ ids, changed: 2 });
  expect((await listed("status=closed&disposition=false_positive")).map(({ id }) => id)).toEqual(ids);
  expect(await (await request("/triage", body)).json()).toEqual({ ids, changed: 0 });
});

test("a story keeps the events near its evidence, and counts those between", () => {
  using own = createDemoMachine();
  using book = new FindingFixture(own.folder);
  book.record(
    ...Array.from({ length: 30 }, (_, at) =>
      book.event(at / 10, at === 4 || at === 19 ? [ruleMatch("a", "HIGH")] : []),
    ),
  );
  const { events, cut } = readStory(book.store, book.firstId, 2);
  expect(events.map(({ id }) => Number(id))).toEqual([3, 4, 5, 6, 7, 18, 19, 20, 21, 22]);
  expect(events.map(({ skipped }) => skipped)).toEqual([0, 0, 0, 0, 0, 10, 0, 0, 0, 0]);
  expect(cut).toBe(false);
});

test("a write does not wait for the projection's backlog, which is finished afterwards", async () => {
  using own = createDemoMachine();
  using book = new FindingFixture(dirname(own.config.dbPath));
  const { store } = book;
  book.record(...Array.from({ length: 320 }, (_, at) => book.event(at * 1440, [ruleMatch(`rule-${at}`, "LOW")])));
  const isBehind = () => readCheckpoints(store, "default").findings < latestRevision(store, "findings");
  const warnings: string[] = [];
  const changes = startChangeQueue(store, own.config, (message) => warnings.push(message));
  await changes.afterChange();
  await changes.afterChange();
  expect(isBehind()).toBe(true);
  while (isBehind() && warnings.length === 0) await Bun.sleep(10);
  expect(warnings).toEqual([]);
  await changes.stop();
});
