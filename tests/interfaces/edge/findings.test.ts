import { beforeAll, expect, test } from "bun:test";
import { Check } from "@sinclair/typebox/value";
import type { RunningEdge } from "../../../scripts/edge/launcher.ts";
import type { Client } from "../../../src/client/mod.ts";
import type { FindingsOverview, SyncBody } from "../../../src/contracts/mod.ts";
import { FleetFindingSchema } from "../../../src/interfaces/edge/finding-summary.ts";
import type { FleetPage } from "../../../src/interfaces/edge/mod.ts";
import { batch, clientFor, type Deployment, expectProblem, get, post } from "../http/conformance/target.ts";
import { runSql, SETTINGS, toDeployment, useEdges } from "./edges.ts";

const SESSION = "0a1b2c3d-0000-4000-8000-000000000001";
const ASSETS = { one: `asset:edge:${"1".repeat(32)}`, two: `asset:edge:${"2".repeat(32)}` };

const { launch } = useEdges();
let edge: RunningEdge;
let target: Deployment;
let client: Client;

const findingId = (n: number): string => `OCF-${`${n}`.padStart(16, "0")}`;
const findingEntityId = (n: number): string => `finding:svc:${findingId(n)}`;

function finding(n: number, runner: "one" | "two", properties: Record<string, unknown>, day = n): Promise<unknown> {
  const id = findingEntityId(n);
  const last_seen = `2026-01-0${day}T00:00:00.000Z`;
  return sync(`runner:${runner}`, {
    entities: [{ id, type: "finding", name: `Title ${n}`, last_seen, properties: { status: "open", ...properties } }],
    relationships: [{ type: "FINDING_ON_ASSET", from: id, to: ASSETS[runner] }],
  });
}

function sync(source: string, records: Partial<SyncBody>): Promise<unknown> {
  return client.sync(batch(target, { source, ...records }));
}

async function page(query = "", on = target): Promise<FleetPage> {
  return (await get(on, `/api/v1/findings?${query}`)).json() as Promise<FleetPage>;
}

/** The findings' numbers, having checked that the counts agree with the list. */
async function listed(query = ""): Promise<number[]> {
  const { items, severity_breakdown } = await page(query);
  const counts = Object.keys(severity_breakdown).map((level) => items.filter((item) => item.severity === level).length);
  expect(Object.values(severity_breakdown)).toEqual(counts);
  return items.map(({ id }) => Number(id.slice(-1)));
}

beforeAll(async () => {
  edge = await launch({ siblings: [{ ...SETTINGS, SECOPS_WORKSPACE: "theirs" }] });
  target = toDeployment(edge);
  client = clientFor(target);
  await finding(1, "one", { severity: "CRITICAL", runtime: "codex", rules: ["secret-sent"], evidence_total: 3 });
  await finding(2, "one", { severity: "HIGH", status: "closed", disposition: "expected" });
  await finding(3, "two", { severity: "HIGH", rules: ["persistence", "secret-sent"] });
  await finding(4, "two", { severity: "HIGH" }, 3);
  await finding(5, "two", { severity: "LOW" });
  const from = `automation_run:codex:${SESSION}`;
  await sync("runner:one", { relationships: [{ type: "RUN_PRODUCED_RESULT", from, to: findingEntityId(1) }] });
});

test("a summary has the core's fields, with its machine, and stays in its workspace", async () => {
  expect((await page()).items[0]).toEqual({
    id: findingId(1),
    title: "Title 1",
    severity: "CRITICAL",
    status: "open",
    disposition: "unreviewed",
    runtime: "codex",
    session: SESSION,
    session_key: null,
    first_seen: "2026-01-01T00:00:00.000Z",
    last_seen: "2026-01-01T00:00:00.000Z",
    attack_types: [],
    rules: ["secret-sent"],
    mitre: [],
    evidence_total: 3,
    runner: "one",
    asset: ASSETS.one,
    pending: [],
  });
  expect((await page("", { ...target, url: edge.siblingUrls[0] ?? "" })).items).toEqual([]);
});

test.each([
  ["", [1, 3, 4, 2, 5]],
  ["severity=low,critical", [1, 5]],
  ["min_severity=high&status=OPEN", [1, 3, 4]],
  ["severity=low&min_severity=high", []],
  ["disposition=expected,accepted-risk", [2]],
  ["rule=Secret_Sent", [1, 3]],
  ["runner=two", [3, 4, 5]],
  ["since=2026-01-03", [3, 4, 5]],
  ["since=1h", []],
  ["session=0A1B", [1]],
  ["search=title+4", [4]],
  ["search=PERSIST", [3]],
  ["search=%25", []],
])("the filter %p", async (query, numbers) => {
  expect(await listed(query)).toEqual(numbers);
});

test("pages cross severities and ties without a gap", async () => {
  const ids: string[] = [];
  for (let cursor: string | null = ""; cursor !== null; ) {
    const { items, next_cursor } = await page(`limit=2${cursor && `&cursor=${cursor}`}`);
    ids.push(...items.map(({ id }) => id));
    cursor = next_cursor;
  }
  expect(ids).toEqual([1, 3, 4, 2, 5].map(findingId));
});

test("a bad filter is named, and the core's other routes are not here", async () => {
  for (const name of ["severity", "status", "since", "cursor", "limit"]) {
    await expectProblem(get(target, `/api/v1/findings?${name}=nonsense`), "invalid_request", name);
  }
  for (const path of [`findings/${findingId(1)}`, "sessions", "cases", "actions"]) {
    await expectProblem(get(target, `/api/v1/${path}`), "not_found");
  }
});

test("triage is pending until its command ends, however it ends", async () => {
  const pending = async (): Promise<unknown> => (await page("severity=critical")).items[0]?.pending;
  const queue = (payload: object): Promise<{ id: string }> =>
    client.queueCommand({ kind: "triage", payload: { finding: findingId(1), ...payload } });
  const [first, second] = [await queue({ status: "closed" }), await queue({ note: "Looked at" })];
  await client.claimCommand({ runner: "one" });
  expect(await pending()).toEqual([
    { id: first.id, state: "running", status: "closed", disposition: null, has_note: false },
    { id: second.id, state: "queued", status: null, disposition: null, has_note: true },
  ]);
  await client.cancelCommand(second.id);
  await runSql(edge.sql, "UPDATE control_commands SET lease_expires_at = 1 WHERE state = 'running'");
  expect(await pending()).toMatchObject([{ id: first.id, state: "recovered" }]);
  await runSql(edge.sql, "UPDATE control_commands SET attempts = 3 WHERE state = 'running'");
  expect(await pending()).toEqual([]);
});

test("the list follows changes, withdrawals and merges, and their undoing", async () => {
  await finding(5, "two", { severity: "CRITICAL", status: "triaged" });
  await sync("runner:one", { withdrawals: [{ id: findingEntityId(2) }] });
  await sync("analyst", { merges: [{ from: findingEntityId(4), into: findingEntityId(3) }] });
  expect(await listed()).toEqual([5, 1, 3]);
  expect(await listed("status=triaged")).toEqual([5]);
  await finding(2, "one", { severity: "INFO" });
  await sync("analyst", { merges: [{ from: findingEntityId(4), into: null }] });
  expect(await listed()).toEqual([5, 1, 3, 4, 2]);
});

test("another source's finding is listed whatever its properties hold, and its claim about a runner's finding is combined with the runner's", async () => {
  const odd = { severity: "medium", status: 7, rules: { a: 1 }, attack_types: ["odd"], evidence_total: "many" };
  await sync("scanner", {
    entities: [
      { id: "finding:scanner:f-1", type: "finding", properties: odd },
      { id: findingEntityId(3), type: "finding", properties: { status: "In-Progress" } },
    ],
  });
  const [other] = (await page("severity=medium")).items;
  expect(other).toMatchObject({ id: "finding:scanner:f-1", status: "open", rules: [], runner: null, asset: null });
  expect(Check(FleetFindingSchema, other)).toBe(true);
  expect((await page("status=in_progress")).items).toMatchObject([
    { title: "Title 3", severity: "HIGH", runner: "two" },
  ]);
});

test("a runner's sync that goes past the allowlist is refused", async () => {
  const entities = [{ id: findingEntityId(9), type: "finding", properties: { command: "cat notes.txt" } }];
  const refused = post(target, JSON.stringify(batch(target, { source: "runner:one", entities })));
  await expectProblem(refused, "invalid_request", "/entities/0/properties/command");
  expect(await listed(`search=${findingId(9)}`)).toEqual([]);
});

test("the summary counts what the list shows, and one finding can be picked by its ID", async () => {
  await finding(8, "one", { severity: "HIGH", rules: ["odd-upload"], mitre: ["T1048.003", "T1567"] });
  await finding(9, "two", { severity: "LOW", rules: ["odd-upload", "odd-job"], mitre: ["T1053.003"] });
  const summary = await (await get(target, "/api/v1/findings/summary?rule=odd-upload&tactic=exfiltration")).json();
  const { total, tactics, rules, buckets } = summary as FindingsOverview;
  expect([total, rules]).toEqual([1, [{ rule: "odd-upload", total: 1 }]]);
  expect(tactics.map(({ tactic }) => tactic)).toEqual([
    "execution",
    "persistence",
    "privilege_escalation",
    "exfiltration",
  ]);
  const bar = buckets.find(({ counts }) => counts.HIGH === 1);
  expect(await listed(`rule=odd-upload&severity=high&since=${bar?.since}&until=${bar?.until}`)).toEqual([8]);
  expect(await listed("rule=odd-upload&until=2026-01-09")).toEqual([8]);
  expect(await listed("tactic=persistence")).toEqual([9]);
  expect(await listed(`id=${findingId(8)}`)).toEqual([8]);
});

test("a finding lists its latest ten pending commands, and says when there are more", async () => {
  const queue = (): Promise<{ id: string }> =>
    client.queueCommand({ kind: "triage", payload: { finding: findingId(8), note: "Seen" } });
  const read = async () => (await page(`id=${findingId(8)}`)).items[0];
  const queued: { id: string }[] = [];
  for (let count = 0; count < 10; count++) queued.push(await queue());
  expect(await read()).not.toHaveProperty("pending_truncated");
  queued.push(await queue());
  expect(await read()).toMatchObject({ pending: queued.slice(1).map(({ id }) => ({ id })), pending_truncated: true });
});
