import { expect, test } from "bun:test";
import { mkdirSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Value } from "@sinclair/typebox/value";
import { tables, writeMeta } from "../../../../db/mod.ts";
import { type Core, startCore } from "../../../../scripts/screenshots/core.ts";
import { writeDemo } from "../../../../src/app/evaluation/mod.ts";
import { checkHealth } from "../../../../src/app/health/mod.ts";
import { createRunner } from "../../../../src/app/runner/mod.ts";
import { runLive } from "../../../../src/app/scan.ts";
import { appendAudit } from "../../../../src/audit/mod.ts";
import { type Role, tokenVariable } from "../../../../src/base/http/mod.ts";
import { loadConfig } from "../../../../src/base/settings/mod.ts";
import {
  type AuditPage,
  AuditPageSchema,
  type ConflictsPage,
  type Health,
  type OutboxPage,
  type RunsPage,
  RunsPageSchema,
  type SourcesPage,
  SourcesPageSchema,
} from "../../../../src/contracts/mod.ts";
import { runCycle } from "../../../../src/fleet/runner/mod.ts";
import { resetCheckpoints } from "../../../../src/projection/mod.ts";
import { listSourceLocations } from "../../../../src/scan/mod.ts";
import { SourceLocationTally } from "../../../../src/scan/source-locations.ts";

const HOUR_MS = 3_600_000;
const SECRET = `ghp_${"a1B2".repeat(9)}`;

/** A GET with the read token, or with a body a POST. */
async function callApi<T>(
  core: Core,
  path: string,
  body?: object,
  role: Role = body ? "operator" : "read",
): Promise<T> {
  const listed = loadConfig({ dataDir: core.config.dataDir }, core.config.env).setting(tokenVariable(role));
  const headers = { authorization: `Bearer ${listed?.split(":").at(-1)}` };
  const init = body && { method: "POST", body: JSON.stringify(body) };
  return (await fetch(`${core.url}/api/v1/${path}`, { headers, ...init })).json() as T;
}

function writeDemoState({ config }: Core): string {
  const state = join(config.home, "state");
  writeDemo(state, new Date());
  return state;
}

test("runs hold plain scans and cycles, each once, and sources sum them up by place", async () => {
  await using core = await startCore("empty");
  const { store, config } = core;
  const state = writeDemoState(core);
  const missing = join(config.home, SECRET);
  const first = await runLive(store, config, { paths: [state] });
  const [read] = listSourceLocations(store);
  await runLive(store, config, { paths: [state, missing] });
  const pause = (): Promise<void> => Promise.reject(new Error("Cut short"));
  await expect(runLive(store, config, { paths: [writeDemoState(core)], observer: { pause } })).rejects.toThrow(
    "Cut short",
  );
  const collectors = [{ name: "kev", collect: () => Promise.reject(new Error("The feed is down")) }];
  await runCycle(createRunner(store, config, { paths: [state], collectors, warn: () => undefined }));

  const runs = await callApi<RunsPage>(core, "runs");
  expect(Value.Check(RunsPageSchema, runs)).toBe(true);
  expect(runs.items.map(({ kind, state }) => `${kind} ${state}`)).toEqual([
    "cycle degraded",
    "scan failed",
    "scan degraded",
    "scan succeeded",
  ]);
  expect(runs.items[3]?.collectors[0]?.counts?.new_findings).toBe(first.new_findings);
  const page = await callApi<RunsPage>(core, "runs?kind=Scan&limit=2");
  expect((await callApi<RunsPage>(core, `runs?kind=scan&cursor=${page.next_cursor}`)).items).toEqual(
    runs.items.slice(3),
  );

  const sources = await callApi<SourcesPage>(core, "sources");
  expect(Value.Check(SourcesPageSchema, sources)).toBe(true);
  expect(read).toMatchObject({ place: state, runtimes: first.sources, changed_at: expect.any(String), problem: null });
  expect(sources.items).toMatchObject([
    { read_at: null, problem: { message: expect.stringContaining("does not exist") } },
    { place: state, problem: null },
  ]);
  expect(sources.research).toMatchObject([{ name: "kev", read_at: null, problem: { message: "The feed is down" } }]);
  expect(JSON.stringify([runs, sources])).not.toContain(SECRET);
});

test("what is kept of sources does not grow with their number", async () => {
  await using core = await startCore("empty");
  const tally = new SourceLocationTally(["/example/searched"]);
  for (let n = 0; n < 100_000; n++) {
    const path = n % 2 ? `/example/searched/${n}/a.jsonl` : `/example/named/${n}/a.jsonl`;
    const source = { runtime: "codex", path, bytes: 1, async *read() {} };
    tally.add(source, { readable: true, advanced: false, problem: undefined });
  }
  tally.save(core.store);
  const places = listSourceLocations(core.store);
  expect(places).toHaveLength(200);
  expect(places.find(({ place }) => place === "/example/searched")?.runtimes).toEqual({ codex: 50_000 });
  expect(places.reduce((sum, { bytes }) => sum + bytes, 0)).toBe(100_000);
});

test("health goes by the age of findings.json, and the rest only informs", async () => {
  await using core = await startCore("empty");
  const { store, config } = core;
  const file = join(config.dataDir, "findings.json");
  const states = async (): Promise<string[]> => {
    const { state, checks } = await callApi<Health>(core, "health");
    return [state, ...checks.filter((check) => check.state !== "ok").map(({ name }) => name)];
  };
  expect(await states()).toEqual(["critical", "findings_file"]);
  await runLive(store, config, { paths: [writeDemoState(core)] });
  expect(await states()).toEqual(["ok"]);
  resetCheckpoints(store, "default");
  store.write(() => writeMeta(store, "unread_records", 2));
  expect(checkHealth(store, config)).toMatchObject({
    state: "ok",
    checks: [{ state: "ok" }, { name: "projection", state: "warning" }, { state: "ok" }, { state: "warning" }],
  });

  const written = new Date("2026-01-01T00:00:00Z");
  utimesSync(file, written, written);
  const after = (ms: number): string => checkHealth(undefined, config, { now: written.getTime() + ms }).state;
  expect([after(24 * HOUR_MS), after(24 * HOUR_MS + 1)]).toEqual(["ok", "warning"]);
  rmSync(file);
  mkdirSync(file);
  writeFileSync(join(file, "other"), "");
  expect(after(0)).toBe("critical");
});

test("the outbox is listed without bodies, and an operator queues again what was set aside", async () => {
  await using core = await startCore("empty");
  const { store } = core;
  const entry = { kind: "sync", sequence: 1, key: "k", bytes: 9, queuedAt: 0, body: "the-body" } as const;
  store.write(() => {
    store.db
      .insert(tables.outbox)
      .values([entry, { ...entry, setAside: true, reason: `Refused ${SECRET}` }])
      .run();
    writeMeta(
      store,
      "edge_backoff",
      JSON.stringify({ failures: 2, reason: "No answer", retry_at: "2026-01-01T00:00:00Z" }),
    );
  });
  const before = await callApi<OutboxPage>(core, "outbox");
  expect(before).toMatchObject({
    depth: 1,
    set_aside: 1,
    backoff: { failures: 2 },
    items: [{ state: "waiting" }, { state: "set_aside" }],
  });
  expect(JSON.stringify(before)).not.toMatch(/the-body|a1B2a1B2a1B2/);
  expect(await callApi<object>(core, "outbox/retry", {}, "read")).toMatchObject({ status: 403 });
  expect(await callApi<object>(core, "outbox/retry", {})).toEqual({ queued: 1 });
  expect(await callApi<object>(core, "outbox")).toMatchObject({ depth: 2, set_aside: 0, backoff: null });
});

test("the audit trail is filtered, paged, bounded and verified", async () => {
  await using core = await startCore("empty");
  const { store } = core;
  store.write(() => {
    for (let n = 1; n <= 6; n++) {
      const [actor, action] = n % 2 ? ["Dana", "finding.status"] : ["secops", "case.opened"];
      appendAudit(store, { actor, action, subject: `OCF-A${n}`, detail: { text: "word ".repeat(2000), list: [n] } });
    }
  });
  const seqs = async (query: string): Promise<number[]> =>
    (await callApi<AuditPage>(core, `audit?${query}`)).items.map(({ seq }) => seq);
  const page = await callApi<AuditPage>(core, "audit?actor=dan&limit=2");
  expect(Value.Check(AuditPageSchema, page)).toBe(true);
  expect(page).toMatchObject({ head: { seq: 6 }, items: [{ seq: 5 }, { seq: 3 }] });
  expect(JSON.stringify(page.items[0]?.detail).length).toBeLessThan(520);
  expect(await seqs(`actor=dan&cursor=${page.next_cursor}`)).toEqual([1]);
  expect(await seqs("action=Case")).toEqual([6, 4, 2]);
  expect(await seqs("subject=a4")).toEqual([4]);
  expect(await seqs("subject=%25")).toEqual([]);
  expect(await callApi<object>(core, "audit/verification")).toEqual({ ok: true, entries: 6, head: page.head.hash });
  store.sqlite.run("UPDATE audit_entries SET actor = 'other' WHERE seq = 3");
  expect(await callApi<object>(core, "audit/verification")).toMatchObject({ ok: false, first_bad_entry: 3 });
});

test("conflicts are paged, and resolving one is audited", async () => {
  await using core = await startCore("empty");
  const entity_id = "asset:edge:shared";
  for (const source of ["first", "second"]) {
    const entities = [{ id: entity_id, type: "asset", properties: { owner: source, team: source } }];
    await callApi(
      core,
      "ontology/sync",
      { schema_version: "svc.ontology.v1", workspace: "default", source, entities, relationships: [] },
      "bridge",
    );
  }
  const properties = async (query: string): Promise<string[]> =>
    (await callApi<ConflictsPage>(core, `ontology/conflicts?${query}`)).items.map(({ property }) => property);
  const { next_cursor } = await callApi<ConflictsPage>(core, "ontology/conflicts?limit=1");
  expect(await properties(`cursor=${encodeURIComponent(next_cursor ?? "")}`)).toEqual(["team"]);
  expect(await callApi<object>(core, "ontology/conflicts?cursor=made-up")).toMatchObject({ status: 422 });

  const choice = { entity_id, property: "owner", source: "first" };
  expect(await callApi<object>(core, "conflicts/resolve", { ...choice, source: "third" })).toMatchObject({
    status: 422,
  });
  expect(await callApi<object>(core, "conflicts/resolve", choice)).toMatchObject({
    state: "resolved",
    resolved_to: "first",
  });
  expect([await properties(""), await properties("state=all")]).toEqual([["team"], ["owner", "team"]]);
  expect((await callApi<AuditPage>(core, "audit")).items).toMatchObject([
    { action: "ontology.conflict_resolved", subject: entity_id, detail: { property: "owner", source: "first" } },
  ]);
});

test("the outbox is paged, and says when it has more pages than are served", async () => {
  await using core = await startCore("empty");
  const entry = { kind: "sync", sequence: 1, key: "k", bytes: 2, queuedAt: 0, body: "{}" } as const;
  core.store.write(() => core.store.db.insert(tables.outbox).values(Array(101).fill(entry)).run());
  let page = await callApi<OutboxPage>(core, "outbox?limit=1");
  const ids = page.items.map(({ id }) => id);
  while (page.next_cursor) {
    page = await callApi<OutboxPage>(core, `outbox?limit=1&cursor=${page.next_cursor}`);
    ids.push(...page.items.map(({ id }) => id));
  }
  expect(ids).toEqual(Array.from({ length: 100 }, (_, n) => n + 1));
  expect(page.truncated).toBe(true);
});
