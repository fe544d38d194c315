import { Database } from "bun:sqlite";
import { beforeAll, expect, test } from "bun:test";
import { join } from "node:path";
import { tables } from "../../../../db/mod.ts";
import { writeDemo } from "../../../../src/app/evaluation/mod.ts";
import { type Client, createClient } from "../../../../src/client/mod.ts";
import type { Finding, FindingsQuery, Triage } from "../../../../src/contracts/mod.ts";
import type { Machine } from "../../../e2e/harness.ts";
import { FindingFixture, ruleMatch } from "../../../findings/finding-fixture.ts";
import { operationsAt, schemaViolations } from "../conformance/document.ts";
import { configure, TOKENS, useServers } from "./serving.ts";

const { newMachine, serve } = useServers();
let machine: Machine;
let url: string;
let client: Client;
let worst: Finding;

beforeAll(async () => {
  machine = configure(newMachine());
  writeDemo(machine.state, new Date());
  await machine.scan();
  ({ url } = await serve(machine));
  client = createClient({ url, tokens: TOKENS });
  worst = await client.finding((await client.findings()).items[0]?.id ?? "");
});

async function allPages<Item>(page: (cursor?: string) => Promise<{ items: Item[]; next_cursor: string | null }>) {
  const all: Item[] = [];
  for (let cursor: string | null | undefined; cursor !== null; ) {
    const { items, next_cursor } = await page(cursor);
    all.push(...items);
    cursor = next_cursor;
  }
  return all;
}

test("a summary says when no attempt succeeded", async () => {
  expect((await client.findings()).items.map(({ attempt }) => attempt)).toEqual([undefined, "denied", undefined]);
});

test.each<FindingsQuery>([
  {},
  { severity: "critical,medium" },
  { min_severity: "high" },
  { search: "AWS", since: "7d" },
])("pages of findings with %j are the command line's list", async (query) => {
  const flags = Object.entries(query).map(([name, value]) => `--${name}=${value}`);
  const listed = await machine.json<{ findings: Finding[]; severity_breakdown: object }>("findings", "list", ...flags);
  const paged = await allPages((cursor) => client.findings({ ...query, limit: 1, cursor }));
  expect(paged).not.toEqual([]);
  expect(listed.findings).toMatchObject(paged);
  expect(listed.severity_breakdown).toEqual((await client.findings({ ...query, limit: 1 })).severity_breakdown);
});

test.each<FindingsQuery>([{ severity: "dire" }, { since: "2026-02-30" }, { limit: 101 }, { cursor: "x" }])(
  "%j is refused by name",
  async (query) => {
    const errors = [{ path: Object.keys(query)[0] }];
    await expect(client.findings(query)).rejects.toMatchObject({ code: "invalid_request", errors });
  },
);

test("sessions and their timelines page through what the command line shows", async () => {
  const sessions = await allPages((cursor) => client.sessions({ limit: 2, cursor }));
  expect({ sessions }).toEqual(await machine.json("sessions", "list"));
  const events = await allPages(async (cursor) => {
    const { events, next_cursor } = await client.session("agent:main:charts", { limit: 3, cursor });
    return { items: events, next_cursor };
  });
  expect(events).toEqual(
    (await machine.json<{ events: typeof events }>("sessions", "show", "agent:main:charts")).events,
  );
  await expect(client.session("absent")).rejects.toMatchObject({ code: "not_found" });
});

test("sessions that ended at the same time, and a session's threads, are paged in order and each once", async () => {
  const other = configure(newMachine());
  using book = new FindingFixture(other.data);
  const { db } = book.store;
  const first = db.select().from(tables.sessions).get();
  const copies = [
    ["codex", "session-1"],
    ["codex", "é"],
    ["codex", "z"],
  ].map(([runtime, session], index) => ({ ...first, id: index + 2, runtime, session, key: null }));
  db.insert(tables.sessions).values(copies).run();
  // The main thread is stored last, and the threads' events are interleaved.
  db.update(tables.threads).set({ name: "first" }).run();
  const threads = ["second", ""].map((name, index) => ({ id: index + 2, runtime: "openclaw", sessionId: 1, name }));
  db.insert(tables.threads).values(threads).run();
  for (let minute = 0; minute < 7; minute++) book.event(minute);
  book.store.sqlite.run("UPDATE events SET thread_id = 1 + seq % 3");

  const paged = createClient({ url: (await serve(other)).url, tokens: TOKENS });
  const sessions = await allPages((cursor) => paged.sessions({ limit: 1, cursor }));
  expect(sessions.map(({ id, runtime }) => `${id} ${runtime}`)).toEqual([
    "session-1 codex",
    "session-1 openclaw",
    "z codex",
    "é codex",
  ]);
  for (const limit of [1, 2, 3, 7]) {
    const events = await allPages(async (cursor) => {
      const { events, next_cursor } = await paged.session("main", { limit, cursor });
      return { items: events, next_cursor };
    });
    expect(events.map(({ id }) => Number(id))).toEqual([2, 5, 3, 6, 1, 4, 7]);
  }
});

test("each listing says truncated on the last page that is served, and rejects a made-up cursor", async () => {
  const other = configure(newMachine());
  using book = new FindingFixture(other.data);
  const { db } = book.store;
  const first = db.select().from(tables.sessions).get();
  book.store.write(() => {
    for (let n = 0; n < 101; n++) {
      book.record(book.event(n * 60, [ruleMatch("a", "LOW")]));
      db.insert(tables.sessions)
        .values({ ...first, id: n + 2, session: `other-${n}`, key: null })
        .run();
      db.insert(tables.sourcePlaces)
        .values({ place: `/example/${n}`, runtimes: {}, bytes: 0, triedAt: 0 })
        .run();
    }
  });
  const served = await serve(other);
  const headers = { authorization: `Bearer ${TOKENS.read}` };
  for (const path of ["findings", "sessions", "sessions/main", "sources", "audit"]) {
    const get = (query: string) => fetch(`${served.url}/api/v1/${path}?limit=1${query}`, { headers });
    const pages = [await (await get("")).json()];
    while (pages.at(-1).next_cursor) pages.push(await (await get(`&cursor=${pages.at(-1).next_cursor}`)).json());
    const distinct = new Set(pages.map((page) => JSON.stringify(page.items ?? page.events)));
    expect([path, distinct.size]).toEqual([path, 100]);
    expect(pages.map(({ truncated }) => truncated)).toEqual([...Array(99).fill(undefined), true]);
    expect((await get("&cursor=x")).status).toBe(422);
  }
});

test("triage is recorded in the chain under the token's label, and reaches the ontology", async () => {
  const change = { status: "In-Progress", disposition: "true_positive" } as unknown as Triage;
  expect(await client.triage(worst.id.slice(0, 12), change)).toMatchObject({ id: worst.id, status: "in_progress" });
  expect((await client.addNote(worst.id, "Key rotated")).notes).toMatchObject([
    { author: "dana", text: "Key rotated" },
  ]);
  const { entries } = await machine.json<{ entries: { actor: string }[] }>("audit", "list", "--finding", worst.id);
  expect(entries.filter(({ actor }) => actor === "dana")).toHaveLength(3);
  expect(await machine.json("audit", "verify")).toMatchObject({ ok: true });
  const { entity } = await client.entity(`finding:svc:${worst.id}`);
  expect(entity.properties).toMatchObject({ status: "in_progress", disposition: "true_positive" });
});

test("triage between two pages makes the second skip nothing", async () => {
  const [first, second] = (await client.findings({ status: "open" })).items;
  const { next_cursor } = await client.findings({ status: "open", limit: 1 });
  await client.triage(first?.id ?? "", { status: "closed" });
  expect((await client.findings({ status: "open", cursor: next_cursor ?? "" })).items[0]?.id).toBe(second?.id ?? "");
});

test("a bad change, or one that meets a busy store, changes nothing", async () => {
  const before = await client.finding(worst.id);
  for (const change of [{}, { status: "closed", disposition: "maybe" }, { status: "closed", severity: "LOW" }]) {
    await expect(client.triage(worst.id, change as Triage)).rejects.toMatchObject({ code: "invalid_request" });
  }
  await expect(client.addNote(worst.id, " \n")).rejects.toMatchObject({ code: "invalid_request" });
  await expect(client.triage("OCF-0000000000000000", { status: "open" })).rejects.toMatchObject({ code: "not_found" });
  using writer = new Database(join(machine.data, "secops.db"));
  writer.run("PRAGMA busy_timeout = 60000");
  writer.run("BEGIN IMMEDIATE");
  await expect(client.triage(worst.id, { status: "closed" })).rejects.toMatchObject({ code: "unavailable" });
  expect(await client.finding(worst.id)).toEqual(before);
});

test("the core's own routes are published, and their responses satisfy their schemas", async () => {
  const own = (await operationsAt(url)).filter(({ path }) => /^\/api\/v1\/(findings|sessions)/.test(path));
  expect(own.map(({ method, path, role }) => `${method} ${path} ${role}`)).toEqual([
    "GET /api/v1/findings read",
    "GET /api/v1/findings/summary read",
    "POST /api/v1/findings/triage operator",
    "GET /api/v1/findings/{id}/story read",
    "GET /api/v1/findings/{id} read",
    "PATCH /api/v1/findings/{id} operator",
    "POST /api/v1/findings/{id}/notes operator",
    "GET /api/v1/sessions read",
    "GET /api/v1/sessions/{id} read",
    "GET /api/v1/sessions/{id}/secrets read",
  ]);
  const bodies: Record<string, object> = { PATCH: { status: "triaged" }, POST: { text: "Seen" } };
  for (const operation of own) {
    const { method, path, role = "read" } = operation;
    const response = await fetch(
      url + path.replace("{id}", `${path.includes("sessions") ? worst.session : worst.id}`),
      {
        method,
        headers: { authorization: `Bearer ${TOKENS[role]}` },
        body: JSON.stringify(path.endsWith("/triage") ? { ids: [worst.id], ...bodies.PATCH } : bodies[method]),
      },
    );
    expect([path, response.status, schemaViolations(operation, await response.json())]).toEqual([path, 200, []]);
  }
});

test("the client reads the summary and a story, and triages many", async () => {
  expect((await client.findingsSummary({ search: worst.id })).total).toBe(1);
  const { events } = await client.story(worst.id, { context: 1 });
  expect(events.flatMap(({ matches }) => matches.map(({ finding }) => finding))).toContain(worst.id);
  const { status } = await client.finding(worst.id);
  expect(await client.triageMany([worst.id], { status })).toEqual({ ids: [worst.id], changed: 0 });
});
