import { describe, expect, test } from "bun:test";
import * as fc from "fast-check";
import { ago, entity, ids, link, NOW, useGraphs } from "./graph.ts";

const newGraph = useGraphs();
const [A, B, C] = ["asset:edge:a", "asset:edge:b", "asset:edge:c"];
const FINDING = "finding:svc:f";

test("an entity takes its defaults from the batch, and keeps the spelling that was sent", async () => {
  const graph = newGraph();
  await graph.send({ entities: [entity("pkg:pypi:Foo_Bar")] });
  expect((await graph.entity("pkg:pypi/foo.bar")).entity).toEqual({
    id: "pkg:pypi:foo-bar",
    type: "package",
    name: "foo-bar",
    aliases: ["pkg:pypi:Foo_Bar"],
    source: "test",
    source_record_id: null,
    first_seen: ago(0),
    last_seen: ago(0),
    observed_at: ago(0),
    valid_from: null,
    valid_to: null,
    confidence: 1,
    properties: {},
    freshness: { state: "fresh", age_seconds: 0 },
    workspace: "default",
    schema_version: "svc.ontology.v1",
  });
});

test("untimed batches count in the order of arrival, and a change is history", async () => {
  const graph = newGraph();
  for (const step of [1, 2, 2, 3, 0]) await graph.send({ entities: [entity(A, { properties: { step } })] });
  const { entity: shown, history } = await graph.entity(A);
  expect(shown.properties).toEqual({ step: 0 });
  expect(history.map(({ action, after }) => [action, after?.properties.step])).toEqual([
    ["updated", 0],
    ["updated", 3],
    ["updated", 2],
    ["created", undefined],
  ]);
  expect(history[0]).toMatchObject({ actor: "tester", before: { properties: { step: 3 } } });
});

test("freshness is worked out when reading", async () => {
  const graph = newGraph();
  await graph.send({ entities: [entity(A), entity(B, { valid_to: ago(-1) })] });
  graph.clock.now = NOW + 8 * 86_400_000;
  expect((await graph.search({})).items.map(({ freshness }) => freshness.state)).toEqual(["stale", "expired"]);
});

test.each([
  [{ entities: [entity(A), { id: B, type: "machine" }] }, "unknown_entity_type", "/entities/1/type"],
  [{ entities: [entity(A), { id: B, type: "team" }] }, "invalid_id", "/entities/1/id"],
  [{ entities: [entity(A, { workspace: "other" })] }, "workspace_out_of_scope", "/entities/0/workspace"],
  [{ entities: [entity(A, { observed_at: "2026-02-30T00:00:00Z" })] }, "invalid_request", "/entities/0/observed_at"],
  [{ entities: [entity(A, { valid_from: ago(1), valid_to: ago(2) })] }, "invalid_request", "/entities/0/valid_to"],
  [{ entities: [entity(A, { confidence: 2 })] }, "invalid_request", "/entities/0/confidence"],
  [
    { entities: [entity(A, { properties: { a: { b: { c: { d: 1 } } } } })] },
    "invalid_request",
    "/entities/0/properties",
  ],
  [{ entities: [entity(A, { properties: { a: "é".repeat(2100) } })] }, "invalid_request", "/entities/0/properties"],
  [{ entities: [entity(`ioc:url:https://user:${"fake"}@example.com/`)] }, "invalid_id", "/entities/0/id"],
  [{ entities: Array(501).fill(entity(A)) }, "payload_too_large", "/entities"],
  [
    { entities: [entity(A)], relationships: [link(FINDING, "constructor", A)] },
    "unknown_relationship_type",
    "/relationships/0/type",
  ],
  [
    { entities: [entity(A)], relationships: [link(A, "FINDING_ON_ASSET", B)] },
    "invalid_request",
    "/relationships/0/from",
  ],
  [{ entities: [entity(A)], merges: [{ from: A, into: FINDING }] }, "invalid_request", "/merges/0/into"],
  [{ entities: [entity(A)], withdrawals: [{ type: "OWNED_BY" }] }, "invalid_request", "/withdrawals/0"],
])("a bad record refuses its whole batch, by code and path: %#", async (parts, code, path) => {
  const graph = newGraph();
  await expect(graph.send(parts, "k")).rejects.toMatchObject({ code, errors: [{ path }] });
  expect((await graph.quality()).entities).toBe(0);
  expect((await graph.send({}, "k")).replayed).toBe(false);
});

test("secrets are redacted before they are stored", async () => {
  const graph = newGraph();
  const token = ["ghp", "Fake".repeat(9)].join("_");
  await graph.send({
    entities: [
      entity(A, {
        name: token,
        aliases: [token],
        properties: { note: [token], password: "Fake0pass9", plain: "kept" },
      }),
    ],
    evidence: [{ entity_id: A, locator: `https://example.com/?token=${token}`, summary: token }],
    events: [{ entity_id: A, summary: token }],
  });
  expect(Buffer.from(graph.store.sqlite.serialize()).toString("latin1")).not.toMatch(/fakefake|Fake0pass9/i);
  expect((await graph.entity(A)).entity.properties.plain).toBe("kept");
});

test("a key gives one receipt for one JSON value, for thirty days", async () => {
  const graph = newGraph();
  const first = await graph.send({ entities: [{ id: A, type: "asset" }] }, "k");
  expect(await graph.send({ entities: [{ type: "asset", id: A }] }, '"k"')).toEqual({ ...first, replayed: true });
  await expect(graph.send({ entities: [entity(B)] }, "k")).rejects.toMatchObject({ code: "idempotency_key_reused" });
  expect((await graph.inWorkspace("other").send({}, "k")).replayed).toBe(false);
  graph.clock.now = NOW + 31 * 86_400_000;
  expect((await graph.send({ entities: [entity(B)] }, "k")).replayed).toBe(false);
});

test("a relationship waits, as an orphan, for its end", async () => {
  const graph = newGraph();
  await graph.send({ entities: [entity(FINDING)], relationships: [link(FINDING, "FINDING_ON_ASSET", A)] });
  expect(await graph.quality()).toMatchObject({ entities: 1, orphan_relationships: 1, canonical_id_coverage: 0.5 });
  expect((await graph.entity(FINDING)).missing_context).toContain(`FINDING_ON_ASSET names ${A}, which is not known`);
  await expect(graph.entity(A)).rejects.toMatchObject({ code: "not_found" });
  await graph.send({ entities: [entity(A)] });
  expect(await graph.quality()).toMatchObject({
    orphan_relationships: 0,
    canonical_id_coverage: 1,
    linked_findings: 1,
    orphan_entities: 0,
  });
});

test("a source withdraws only its own claim", async () => {
  const graph = newGraph();
  const parts = { entities: [entity(FINDING), entity(A)], relationships: [link(FINDING, "FINDING_ON_ASSET", A)] };
  for (const source of ["one", "two"]) await graph.send({ ...parts, source });
  const withdrawals = [{ id: FINDING }, ...parts.relationships];
  await graph.send({ source: "one", withdrawals });
  expect((await graph.entity(A)).related).toMatchObject([
    { entity: { source: "two" }, relationship: { source: "two" } },
  ]);
  await graph.send({ source: "two", withdrawals });
  expect((await graph.entity(A)).related).toEqual([]);
  expect(await graph.quality()).toMatchObject({ entities: 1, orphan_entities: 1, orphan_relationships: 0 });
  expect(ids((await graph.search({})).items)).toEqual([A]);
});

describe("sources that disagree", () => {
  async function disagreeing() {
    const graph = newGraph();
    await graph.send({
      source: "cmdb",
      observed_at: ago(2),
      entities: [entity(A, { properties: { tier: 1, os: { a: 1, b: [true] }, rack: "r1" } })],
    });
    await graph.send({
      source: "scan",
      observed_at: ago(1),
      entities: [entity(A, { properties: { tier: "1", os: { b: [true], a: 1 } } })],
    });
    return graph;
  }

  test("open a conflict on that property alone, while the latest is shown", async () => {
    const view = await (await disagreeing()).entity(A);
    expect(view.entity).toMatchObject({ source: "scan", first_seen: ago(2), properties: { tier: "1", rack: "r1" } });
    expect(view.provenance.map(({ source }) => source)).toEqual(["scan", "cmdb"]);
    expect(view.contradictions).toMatchObject([
      {
        property: "tier",
        state: "open",
        claims: [
          { source: "cmdb", value: 1 },
          { source: "scan", value: "1" },
        ],
      },
    ]);
  });

  test("a choice holds until one of them changes its value, and agreement ends it", async () => {
    const graph = await disagreeing();
    const scan = (tier) => graph.send({ source: "scan", entities: [entity(A, { properties: { tier } })] });
    await expect(graph.resolveConflict(A, { property: "tier", source: "nobody", actor: "me" })).rejects.toMatchObject({
      code: "invalid_request",
    });
    await graph.resolveConflict(A, { property: "tier", source: "cmdb", actor: "me" });
    await scan("1");
    expect(await graph.entity(A)).toMatchObject({ entity: { properties: { tier: 1 } }, contradictions: [] });
    expect((await graph.conflicts({ all: true })).items).toMatchObject([{ state: "resolved", resolved_by: "me" }]);
    await scan(3);
    expect((await graph.quality()).open_conflicts).toBe(1);
    await scan(1);
    expect(await graph.conflicts({ all: true })).toEqual({ items: [], next_cursor: null });
  });
});

describe("a merge", () => {
  test("shows two entities as one, and undoing it gives each its own back", async () => {
    const graph = newGraph();
    await graph.draw(link(FINDING, "FINDING_ON_ASSET", A), link(B, "OWNED_BY", "team:svc:t"));
    await graph.send({
      entities: [entity(A, { name: "old box", properties: { rack: 1 } })],
      events: [{ entity_id: A, summary: "booted" }],
    });
    const state = () =>
      Promise.all([graph.neighbors(A, { depth: 4 }), graph.neighbors(B, { depth: 4 }), graph.search({})]);
    const before = await state();

    await graph.merge({ from: A, into: B }, { actor: "me" });
    expect((await graph.entity(A)).entity).toMatchObject({ id: B, aliases: [A], properties: { rack: 1 } });
    expect(ids((await graph.lineage(FINDING)).downstream)).toEqual([B, "team:svc:t"]);
    expect((await graph.timeline(B)).items).toMatchObject([{ summary: "booted" }]);
    expect(ids((await graph.search({ q: "old box" })).items)).toEqual([B]);
    expect((await graph.quality()).counts_by_entity_type.asset).toBe(1);
    await expect(graph.merge({ from: B, into: A }, { actor: "me" })).rejects.toMatchObject({
      code: "invalid_transition",
    });

    await graph.unmerge(A, { actor: "me" });
    expect(await state()).toEqual(before);
    expect((await graph.entity(B)).history.map(({ action }) => action)).toEqual(["unmerged", "merged", "created"]);
    await expect(graph.unmerge(A, { actor: "me" })).rejects.toMatchObject({ code: "invalid_transition" });
  });

  test("in a circle ends at the lowest ID", async () => {
    const graph = newGraph();
    await graph.send({
      entities: [A, B, C].map((id) => entity(id)),
      merges: [
        { from: B, into: C },
        { from: C, into: A },
        { from: A, into: B },
      ],
    });
    for (const id of [A, B, C]) expect((await graph.entity(id)).entity).toMatchObject({ id: A, aliases: [B, C] });
  });
});

test("the order of timed syncs does not change the result", async () => {
  const asset = fc.constantFrom(A, B, C);
  const finding = fc.constantFrom(FINDING, "finding:svc:g");
  const claim = {
    properties: fc.dictionary(fc.constantFrom("p", "q"), fc.constantFrom(1, 2, "1", null, [1])),
    valid_to: fc.constantFrom(null, ago(1)),
  };
  const edge = { type: fc.constant("FINDING_ON_ASSET"), from: finding, to: asset };
  const few = (item) => fc.array(item, { maxLength: 3 });
  const named = fc.record({ name: fc.constantFrom("x1x", "y2y"), aliases: few(fc.constantFrom("k", "l")), ...claim });
  const batch = fc.record({
    source: fc.constantFrom("one", "two"),
    observed_at: fc.constantFrom(ago(1), ago(2), ago(3)),
    entities: few(fc.tuple(fc.oneof(asset, finding), named).map(([id, rest]) => entity(id, rest))),
    relationships: few(fc.record({ ...edge, ...claim })),
    evidence: few(
      fc.record({ entity_id: asset, locator: fc.constantFrom("a", "b"), summary: fc.constantFrom("s", "t") }),
    ),
    events: few(fc.record({ entity_id: asset, summary: fc.constantFrom("s", "t") })),
    merges: fc.array(
      fc.constantFrom({ from: A, into: B }, { from: B, into: A }, { from: B, into: C }, { from: A, into: null }),
      { maxLength: 1 },
    ),
    withdrawals: fc.array(fc.oneof(fc.record({ id: asset }), fc.record(edge)), { maxLength: 1 }),
  });

  /** All that can be read, but for the history, which is the order of arrival. */
  async function result(graph, batches) {
    for (const parts of batches) await graph.send(parts);
    const { change_history: _, ...quality } = await graph.quality();
    const views = [];
    for (const id of [A, B, C, FINDING]) {
      const reads = [
        graph.entity(id).then(({ history: _, ...view }) => view),
        graph.neighbors(id, { depth: 4 }),
        graph.timeline(id),
        graph.risk(id),
      ];
      views.push(await Promise.all(reads.map((read) => read.catch((error) => error.code ?? Promise.reject(error)))));
    }
    return [quality, views, await graph.search({}), await graph.search({ q: "1x" }), await graph.conflicts()];
  }

  const store = newGraph();
  let run = 0;
  const orders = fc
    .array(batch, { minLength: 2, maxLength: 6 })
    .chain((all) => fc.tuple(fc.constant(all), fc.shuffledSubarray(all, { minLength: all.length })));
  await fc.assert(
    fc.asyncProperty(orders, async (both) => {
      const texts = [];
      for (const batches of both)
        texts.push(JSON.stringify(await result(store.inWorkspace(`w${++run}`), batches)).replaceAll(`"w${run}"`, '""'));
      expect(JSON.parse(texts[1])).toEqual(JSON.parse(texts[0]));
    }),
    { seed: 6, numRuns: Number(process.env.ORDER_RUNS ?? 120) },
  );
});
