import { expect, test } from "bun:test";
import { join } from "node:path";
import { openStore, type Store } from "../../../db/mod.ts";
import { restore } from "../../../src/app/backup/mod.ts";
import { writeState } from "../../../src/app/evaluation/mod.ts";
import { createRunner } from "../../../src/app/runner/mod.ts";
import { MASK, redact } from "../../../src/base/redact/mod.ts";
import { SCHEMA_VERSION } from "../../../src/contracts/mod.ts";
import { listFindings, setStatus } from "../../../src/findings/mod.ts";
import { collectCycle, listOutbox, OUTBOX_LIMITS, readBackoff, runCycle } from "../../../src/fleet/runner/mod.ts";
import { enqueue, type OutboxRequest } from "../../../src/fleet/runner/outbox.ts";
import { runnerSource } from "../../../src/ontology/mod.ts";
import { useFolders } from "../../db/scratch.ts";
import { INCIDENT, session } from "../../e2e/stories.ts";
import { M2, useFleets } from "./fleets.ts";

const fleet = useFleets();
const newFolder = useFolders();
const DELIVERED = { state: "succeeded", outbox: { depth: 0, set_aside: 0, full: false } };

function findingIds(store: Store): string[] {
  return [...listFindings(store, {})].map(({ id }) => id);
}

function findingEntityId(finding = ""): string {
  return `finding:svc:${finding}`;
}

function enqueueBodies(store: Store, bodies: string[]): boolean {
  const requests = bodies.map(
    (body): OutboxRequest => ({ kind: "snapshot", sequence: 1, key: crypto.randomUUID(), body }),
  );
  return store.write(() => enqueue(store, requests));
}

test("a batch that names another machine's finding is set aside, and those behind it go on", async () => {
  const { store, runner, once, edge } = await fleet();
  await collectCycle(runner());
  const entities = [{ id: findingEntityId(findingIds(store)[0]), type: "finding" }];
  const header = { schema_version: SCHEMA_VERSION, workspace: "default", source: runnerSource("m2") } as const;
  await edge.sync({ ...header, entities, relationships: [] });
  expect(await once()).toMatchObject({ state: "degraded", outbox: { depth: 0, set_aside: 1 } });
  expect(listOutbox(store)[0]?.reason).toEndWith("may only act for m1");
  // What else the batch held still arrives, and the finding stays the other machine's.
  expect((await edge.search({ type: "automation_run" })).items).not.toEqual([]);
  const { provenance } = await edge.entity(findingEntityId(findingIds(store)[0]));
  expect(provenance.map(({ source }) => source)).toEqual([runnerSource("m2")]);
  expect((await edge.search({ type: "evidence" })).items).not.toEqual([]);
  expect(await once()).toMatchObject({ state: "succeeded", outbox: { depth: 0, sent: 1 } });
});

test("under a new label everything waits, until an operator renames the machine", async () => {
  const { store, once, edge } = await fleet();
  await once();
  const [finding = ""] = findingIds(store);
  const { id } = await edge.queueCommand({ kind: "triage", payload: { finding, status: "closed" } });
  const held = await once({ SECOPS_EDGE_TOKEN: M2 });
  expect(held).toMatchObject({ state: "degraded", outbox: { depth: 1, set_aside: 0 } });
  expect(held.edge?.problem).toContain("commands rename OLD m2 --edge");
  expect(redact(held.edge?.problem ?? "")).not.toContain(MASK);

  await edge.renameRunner({ from: "m1", to: "m2" });
  expect(await once({ SECOPS_EDGE_TOKEN: M2 })).toMatchObject({ ...DELIVERED, commands: [{ id, state: "succeeded" }] });
  expect(await edge.entity(findingEntityId(finding))).toMatchObject({ entity: { properties: { status: "closed" } } });
  expect((await edge.status()).runners).toMatchObject([{ runner: "m2" }]);
});

test("another edge gets the whole projection, and so does the first on coming back", async () => {
  const [{ store, traffic, once }, other] = [await fleet(), await fleet()];
  await once();
  expect(await once({ SECOPS_EDGE_URL: other.url })).toMatchObject(DELIVERED);
  expect(await other.edge.entity(findingEntityId(findingIds(store)[0]))).toMatchObject({ entity: { type: "finding" } });
  expect(await once()).toMatchObject(DELIVERED);
  expect(traffic.syncs).toHaveLength(2);
});

test("a restored store is heard at once, raises the alarm, and its changes are not taken for replays", async () => {
  const { store, state, runner, once, edge } = await fleet();
  await once();
  const [backup, dbPath] = [join(newFolder(), "backup.db"), join(newFolder(), "secops.db")];
  store.sqlite.run("VACUUM INTO ?", [backup]);
  const ids = findingIds(store);
  for (const to of ["triaged", "in_progress", "closed"] as const) {
    setStatus(store, ids, { to, actor: "dana" });
    await once();
  }

  await restore(backup, { dbPath, actor: "dana", withoutChecksum: true });
  using restored = openStore(dbPath);
  const again = createRunner(restored, runner().config, { paths: [state], warn: () => {} });
  expect(await runCycle(again)).toMatchObject({ ...DELIVERED, sequence: 2 });
  expect((await edge.status()).runners).toMatchObject([{ sequence: 2, audit_alarm: { reason: "went_backwards" } }]);
  expect(await edge.entity(findingEntityId(ids[0]))).toMatchObject({ entity: { properties: { status: "open" } } });
  setStatus(restored, ids, { to: "triaged", actor: "dana" });
  expect(await runCycle(again)).toMatchObject(DELIVERED);
  expect(await edge.entity(findingEntityId(ids[0]))).toMatchObject({ entity: { properties: { status: "triaged" } } });
});

test("an edge that does not answer costs one time-out a cycle", async () => {
  const { store, traffic, runner, once } = await fleet();
  const pending = Promise.withResolvers<Response>();
  traffic.fault = () => pending.promise.then((response) => response.clone());
  const cycle = await runCycle(runner({}, { timeoutMs: 50 }));
  pending.resolve(new Response());
  expect(cycle).toMatchObject({ state: "degraded", edge: { problem: expect.stringContaining("did not answer") } });
  expect(listOutbox(store).map(({ attempts }) => attempts)).toEqual([0, 0]);
  traffic.fault = undefined;
  expect(await once()).toMatchObject(DELIVERED);
  expect(readBackoff(store)).toBeUndefined();
});

test("a redirect is not followed, and sets nothing aside", async () => {
  const [{ traffic, once }, other] = [await fleet(), await fleet()];
  traffic.fault = (path) => Response.redirect(new URL(path, other.url).href, 307);
  const { state, outbox, edge } = await once();
  expect([state, outbox]).toMatchObject(["degraded", { depth: 2, set_aside: 0 }]);
  expect(edge?.problem).toContain("HTTP 307");
  expect((await other.edge.status()).runners).toEqual([]);
});

test("the outbox takes 50 MiB and not a byte more", async () => {
  const { store } = await fleet();
  store.sqlite.run("PRAGMA synchronous = OFF");
  expect(enqueueBodies(store, ["é".repeat(OUTBOX_LIMITS.bytes / 2 - 1)])).toBe(true);
  expect([["a", "bc"], ["ab"], ["a"]].map((bodies) => enqueueBodies(store, bodies))).toEqual([false, true, false]);
});

test("a projection with more batches than the outbox has room for arrives whole", async () => {
  const { store, state, traffic, once, edge } = await fleet();
  await once();
  const sessions = Array.from({ length: 80 }, (_, n) => session(`more-${n}`, INCIDENT));
  writeState(state, sessions, "jsonl");
  // Room is left for the cycle's snapshot and one batch.
  enqueueBodies(store, Array(OUTBOX_LIMITS.entries - 2).fill('{"sequence":1,"state":"degraded"}'));
  traffic.fault = () => new Response("", { status: 502 });
  expect((await once()).outbox).toMatchObject({ depth: OUTBOX_LIMITS.entries, full: true });
  traffic.fault = undefined;
  expect(await once()).toMatchObject(DELIVERED);
  const findings = findingIds(store);
  expect(findings.length).toBeGreaterThan(80);
  for (const id of findings)
    expect(await edge.entity(findingEntityId(id))).toMatchObject({ entity: { type: "finding" } });
});
