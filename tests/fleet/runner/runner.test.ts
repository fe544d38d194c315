import { expect, test } from "bun:test";
import { MASK, redact } from "../../../src/base/redact/mod.ts";
import { listFindings, readFinding } from "../../../src/findings/mod.ts";
import * as runners from "../../../src/fleet/runner/mod.ts";
import { TOKENS } from "../../interfaces/http/local/serving.ts";
import { onlyAt, useFleets } from "./fleets.ts";

const { collectCycle: collect, listOutbox, lockRunner, plannedRequests, readBackoff, runCycle } = runners;
const fleet = useFleets();

test("a dry run shows the syncs that follow, and a lost reply is followed by the same bytes and key", async () => {
  const { store, traffic, runner, once, edge } = await fleet();
  const planned = [...plannedRequests(runner(), await collect(runner()))].filter(({ path }) => path.endsWith("/sync"));
  expect([planned.length, traffic.syncs, listOutbox(store)]).toEqual([1, [], []]);
  traffic.fault = onlyAt("/sync", (_, forward) => forward().then(() => new Response("<html>")));
  expect(await once()).toMatchObject({ state: "degraded", outbox: { depth: 1, set_aside: 0 } });
  traffic.fault = undefined;
  expect(await once()).toMatchObject({ state: "succeeded", outbox: { depth: 0 } });
  const sync = [planned[0]?.key, JSON.stringify(planned[0]?.body)];
  expect(traffic.syncs).toEqual([sync, sync]);
  expect((await edge.status()).runners).toMatchObject([{ runner: "m1", state: "succeeded", outbox: { depth: 0 } }]);
});

test("a wrong token, name or workspace says what to set, and sets nothing aside", async () => {
  const { once } = await fleet();
  for (const [env, advice] of [
    [{ SECOPS_EDGE_TOKEN: "m1:example-unknown-0000000000" }, "SECOPS_EDGE_TOKEN"],
    [{ SECOPS_EDGE_TOKEN: "" }, "SECOPS_EDGE_TOKEN is missing"],
    [{ SECOPS_EDGE_TOKEN: TOKENS.bridge }, "LABEL:TOKEN"],
    [{ SECOPS_WORKSPACE: "other" }, "SECOPS_WORKSPACE"],
  ] as const) {
    const cycle = await once(env);
    expect([cycle.state, cycle.outbox.set_aside]).toEqual(["degraded", 0]);
    expect(cycle.edge?.problem).toContain(advice);
    // Warnings pass through the redactor, which must leave the advice whole.
    expect(redact(cycle.edge?.problem ?? "")).not.toContain(MASK);
  }
  expect(await once()).toMatchObject({ state: "succeeded", outbox: { depth: 0 } });
});

test("a rejected request is set aside without blocking the rest, and can be retried", async () => {
  const { store, traffic, once } = await fleet();
  const problem = { status: 422, title: "Invalid", detail: `no ${TOKENS.bridge}`, code: "invalid_request" };
  traffic.fault = onlyAt("/snapshots", () => Response.json(problem, { status: 422 }));
  expect((await once()).outbox).toMatchObject({ depth: 0, set_aside: 1, sent: 1 });
  expect(listOutbox(store)[0]?.reason).toMatch(/invalid_request: no (?!example)/);
  traffic.fault = undefined;
  expect(runners.retrySetAside(store)).toBe(1);
  expect((await once()).outbox).toMatchObject({ depth: 0, set_aside: 0, sent: 2 });
});

test("Retry-After holds off cycles, and a full outbox holds back the projection until the edge returns", async () => {
  const { store, traffic, runner, once } = await fleet();
  let requests = 0;
  traffic.fault = () => new Response(`${++requests}`, { status: 503, headers: { "retry-after": "600" } });
  await once();
  expect(Date.parse(readBackoff(store)?.retry_at ?? "")).toBeGreaterThan(Date.now() + 500_000);
  const idle = { ...runner(), collectors: [] };
  for (let count = 0; count < runners.OUTBOX_LIMITS.entries; count++) await runCycle(idle);
  runners.resendAll(store);
  expect([(await once()).outbox, requests]).toMatchObject([{ depth: 200, full: true }, 2]);
  traffic.fault = undefined;
  expect((await once()).outbox).toMatchObject({ depth: 0, sent: 202, full: false });
});

test("a triage whose report is lost takes effect once, and each kind of command ends", async () => {
  const { store, traffic, once, edge } = await fleet();
  await once();
  const finding = [...listFindings(store, {})][0]?.id ?? "";
  const { id } = await edge.queueCommand({ kind: "triage", payload: { finding, status: "closed", note: "Seen" } });
  traffic.fault = onlyAt("/report", () => new Response("", { status: 502 }));
  expect((await once()).commands).toMatchObject([{ id, state: "succeeded", reported: false }]);
  traffic.fault = undefined;
  for (const kind of ["run_cycle", "run_detection", "backfill"] as const) await edge.queueCommand({ kind });
  await edge.queueCommand({ kind: "research_package", payload: { package: "pkg:npm:example" } });
  await once();
  const states = (await edge.commands()).items.map(({ state }) => state);
  expect(states).toEqual(["succeeded", "succeeded", "succeeded", "succeeded", "succeeded"]);
  expect(readFinding(store, finding)).toMatchObject({ status: "closed", notes: [{ author: "ops", text: "Seen" }] });
});

test("a failing collector degrades a loop's cycle, its message stays here, and a second runner is refused", async () => {
  const { store, runner, edge } = await fleet();
  using _lock = await lockRunner(store);
  await expect(lockRunner(store)).rejects.toThrow("Another runner");
  const stop = new AbortController();
  const collectors = [{ name: "broken", collect: () => Promise.reject(new Error("/home/dev/private")) }];
  await runners.runLoop(runner({}, { collectors, signal: stop.signal }), {
    onCycle: () => stop.abort(),
    onCommand() {},
  });
  const [status] = (await edge.status()).runners;
  expect(status?.snapshot).toMatchObject({
    state: "degraded",
    collectors: [{ state: "succeeded" }, { state: "failed" }],
  });
  expect(JSON.stringify(status)).not.toContain("private");
});

test("a command that is handed out again is answered from the record", async () => {
  const { store, traffic, once, edge } = await fleet();
  await once();
  const finding = [...listFindings(store, {})][0]?.id ?? "";
  const { id } = await edge.queueCommand({ kind: "triage", payload: { finding, note: "Seen" } });
  const claims: string[] = [];
  traffic.fault = onlyAt("/claim", async (_, forward) => {
    claims.push(claims.length === 1 ? (claims[0] ?? "") : await (await forward()).text());
    return new Response(claims.at(-1));
  });
  expect((await once()).commands.map((command) => command.id)).toEqual([id, id]);
  expect(readFinding(store, finding)?.notes).toHaveLength(1);
});

test("a lease is renewed while its command runs, and canceling the command stops it", async () => {
  const { traffic, runner, edge } = await fleet({ SECOPS_LEASE_SECONDS: "3" });
  const { id } = await edge.queueCommand({ kind: "backfill" });
  traffic.fault = onlyAt("/renew", (_, forward) => edge.cancelCommand(id).then(forward));
  const backfill: runners.CommandHandler = async ({ pause }) => {
    for (;;) await pause();
  };
  expect((await runCycle(runner({}, { handlers: { backfill } }))).commands).toMatchObject([{ id, state: "canceled" }]);
});

test("a long scan keeps its lease", async () => {
  const { traffic, runner, edge } = await fleet({ SECOPS_LEASE_SECONDS: "3" });
  const { id } = await edge.queueCommand({ kind: "run_cycle" });
  let [cycles, renewed] = [0, false];
  traffic.fault = onlyAt("/renew", async (_, forward) => {
    const response = await forward();
    renewed = response.ok;
    return response;
  });
  const slow: runners.Collector = {
    name: "slow",
    async collect(_, pause) {
      const isTheCommand = ++cycles === 2;
      while (isTheCommand && !renewed) await pause();
      return { state: "succeeded", counts: {} };
    },
  };
  await runCycle(runner({}, { collectors: [slow] }));
  expect([renewed, await edge.command(id)]).toMatchObject([true, { state: "succeeded", attempts: 1 }]);
});

test("a claim whose response was lost, and whose command was then canceled, does not delay the next", async () => {
  const { traffic, once, edge } = await fleet();
  const { id } = await edge.queueCommand({ kind: "backfill" });
  traffic.fault = onlyAt("/claim", (_, forward) => forward().then(() => new Response("", { status: 502 })));
  await once();
  traffic.fault = undefined;
  expect(await edge.cancelCommand(id)).toMatchObject({ attempts: 1 });
  const next = await edge.queueCommand({ kind: "backfill" });
  expect((await once()).commands).toMatchObject([{ id: next.id, state: "succeeded" }]);
});
