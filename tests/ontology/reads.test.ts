import { describe, expect, test } from "bun:test";
import * as fc from "fast-check";
import { ago, entity, ids, link, useGraphs } from "./graph.ts";

const newGraph = useGraphs();
const [PACKAGE, VERSION, ADVISORY] = ["pkg:npm:x", "pkgver:npm:x@1.0.0", "advisory:osv:GHSA-1"];
const [ARTIFACT, ASSET, OWNER, FINDING] = ["artifact:npm:ab", "asset:edge:web", "owner:svc:ops", "finding:svc:f"];

async function supplyChain() {
  const graph = newGraph();
  await graph.draw(
    link(PACKAGE, "PACKAGE_HAS_VERSION", VERSION),
    link(VERSION, "VERSION_AFFECTED_BY_ADVISORY", ADVISORY),
    link(VERSION, "VERSION_HAS_ARTIFACT", ARTIFACT),
    link(ARTIFACT, "ARTIFACT_DEPLOYED_TO_ASSET", ASSET),
    link(ASSET, "OWNED_BY", OWNER),
    link(FINDING, "FINDING_ON_ASSET", ASSET),
  );
  return graph;
}

async function everyPage(read) {
  const items = [];
  let cursor = "";
  do {
    const page = await read(cursor);
    items.push(...page.items);
    cursor = page.next_cursor;
  } while (cursor);
  return items;
}

describe("search", () => {
  test("gives exact matches, then prefixes, then substrings, each entity once", async () => {
    const graph = newGraph();
    const entities = [
      entity("pkg:npm:a-lodash"),
      entity("pkg:npm:lodash-es", { aliases: ["lodash.es"] }),
      entity("team:svc:t", { name: "LoDash" }),
      entity("pkg:npm:other"),
    ];
    await graph.send({ entities });
    expect(ids((await graph.search({ q: " lodash " })).items)).toEqual([
      "team:svc:t",
      "pkg:npm:lodash-es",
      "pkg:npm:a-lodash",
    ]);
    expect(ids((await graph.search({ q: "odas", type: "team" })).items)).toEqual(["team:svc:t"]);
    expect(ids((await graph.search({ q: "th" })).items)).toEqual(["pkg:npm:other"]);
    expect(ids((await graph.search({ q: "pkg:npm/other" })).items)).toEqual(["pkg:npm:other"]);
  });

  test.each(['"quoted"', "100%", "a*b", "a_b", "x OR y", "NEAR(a b)", "term:x", "it's", "\\"])(
    "%s is text",
    async (text) => {
      const graph = newGraph();
      await graph.send({
        entities: [entity(ASSET, { name: `the ${text} one` }), entity(OWNER, { name: "quoted 1000 aab x y a b" })],
      });
      expect(ids((await graph.search({ q: text })).items)).toEqual([ASSET]);
    },
  );

  test("pages through every match once, whatever the page size", async () => {
    const graph = newGraph();
    const all = Array.from({ length: 900 }, (_, n) =>
      entity(`asset:edge:${n % 9 ? "x-" : ""}box-${n}`, {
        name: n % 2 ? `a box ${n}` : `Box ${n % 9 ? "" : n}`.trim() + n,
      }),
    );
    for (const entities of [all.slice(0, 450), all.slice(450)]) await graph.send({ entities });
    for (const limit of [13, 100]) {
      expect(ids(await everyPage((cursor) => graph.search({ q: "box", limit, cursor }))).sort()).toEqual(
        ids(all).sort(),
      );
    }
    expect(await everyPage((cursor) => graph.search({ q: "asset:edge:box", limit: 7, cursor }))).toHaveLength(100);
    expect(await everyPage((cursor) => graph.search({ limit: 1, cursor }))).toHaveLength(100);
  });
});

test.each([
  ["search", { limit: 101 }, "limit"],
  ["search", { cursor: "e30" }, "cursor"],
  ["neighbors", { depth: 5 }, "depth"],
  ["neighbors", { direction: "up" }, "direction"],
  ["lineage", { depth: 0 }, "depth"],
  ["timeline", { since: "yesterday" }, "since"],
  ["risk", { as_of: "soon" }, "as_of"],
])("%s refuses %j", async (read, query, path) => {
  const graph = await supplyChain();
  await expect(read === "search" ? graph.search(query) : graph[read](ASSET, query)).rejects.toMatchObject({
    code: "invalid_request",
    errors: [{ path }],
  });
});

test("neighbours go by depth, direction and type", async () => {
  const graph = await supplyChain();
  const around = async (query) => ids((await graph.neighbors(ASSET, query)).nodes);
  expect(await around({})).toEqual([ASSET, ARTIFACT, FINDING, OWNER]);
  expect(await around({ depth: 2, direction: "in" })).toEqual([ASSET, ARTIFACT, FINDING, VERSION]);
  expect(await around({ type: "OWNED_BY" })).toEqual([ASSET, OWNER]);
  expect(await around({ type: "finding" })).toEqual([ASSET, FINDING]);
  expect(await graph.neighbors(ASSET, { limit: 2 })).toMatchObject({
    nodes: [{}, {}],
    relationships: [{}],
    truncated: true,
  });
  expect((await graph.neighbors(ASSET, { limit: 4 })).truncated).toBe(false);
});

test("in any graph, cycles and loops included, neighbours are what a plain search finds", async () => {
  const store = newGraph();
  const run = (n) => `automation_run:test:${n}`;
  const node = fc.integer({ min: 0, max: 9 }).map(run);
  let count = 0;
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.tuple(node, node), { maxLength: 25 }),
      fc.integer({ min: 1, max: 4 }),
      async (pairs, depth) => {
        const graph = store.inWorkspace(`w${++count}`);
        await graph.draw(...[[run(0), run(0)], ...pairs].map(([from, to]) => link(from, "RUN_STARTED_RUN", to)));
        const reached = new Set([run(0)]);
        for (let hop = 0; hop < depth; hop++)
          for (const id of pairs.filter((pair) => pair.some((end) => reached.has(end))).flat()) reached.add(id);
        const { nodes, relationships, truncated } = await graph.neighbors(run(0), { depth });
        expect([ids(nodes).sort(), truncated]).toEqual([[...reached].sort(), false]);
        expect(new Set(ids(relationships)).size).toBe(relationships.length);
        expect(relationships.every(({ from, to }) => reached.has(from) && reached.has(to))).toBe(true);
      },
    ),
    { seed: 7, numRuns: 150 },
  );
});

test("a hub is cut at the bounds, and says so", async () => {
  const graph = await supplyChain();
  for (let batch = 0; batch < 5; batch++)
    await graph.draw(
      ...Array.from({ length: 400 }, (_, n) => link(`finding:svc:${batch}-${n}`, "FINDING_ON_ASSET", ASSET)),
    );
  const { nodes, truncated } = await graph.neighbors(ASSET, { depth: 4 });
  expect([nodes.length, truncated]).toEqual([500, true]);
  expect(ids(nodes)).toContain(OWNER);
  const lineage = await graph.lineage(ASSET);
  expect([lineage.upstream.length + lineage.downstream.length, lineage.truncated, ids(lineage.downstream)]).toEqual([
    499,
    true,
    [OWNER],
  ]);
  expect((await graph.entity(ASSET)).related).toHaveLength(100);
  expect((await graph.risk(ASSET)).missing_context.join()).toContain("more than one walk covers");
  expect((await graph.lineage(FINDING)).truncated).toBe(false);
});

test("lineage follows the principal paths, and not what has ceased to hold", async () => {
  const graph = await supplyChain();
  expect(ids((await graph.lineage(PACKAGE)).downstream)).toEqual([VERSION, ADVISORY, ARTIFACT, ASSET, OWNER]);
  expect(ids((await graph.lineage(ASSET)).upstream)).toEqual([ARTIFACT, FINDING, VERSION, PACKAGE]);
  expect(ids((await graph.lineage(ADVISORY)).downstream)).toEqual([ARTIFACT, ASSET, OWNER]);
  await graph.send({
    source: "drawn",
    relationships: [link(ARTIFACT, "ARTIFACT_DEPLOYED_TO_ASSET", ASSET, { valid_to: ago(1) })],
  });
  expect(ids((await graph.lineage(ASSET)).upstream)).toEqual([FINDING]);
  expect((await graph.entity(ARTIFACT)).history[0]).toMatchObject({
    action: "relationship_updated",
    after: { to: ASSET, valid_to: ago(1) },
  });
});

test("another workspace's entities, aliases and paths do not exist", async () => {
  const graph = await supplyChain();
  const other = graph.inWorkspace("other");
  await other.send({
    entities: [entity(VERSION, { aliases: ["theirs"] }), entity(ASSET)],
    relationships: [
      link(VERSION, "VERSION_HAS_ARTIFACT", ARTIFACT),
      link(ARTIFACT, "ARTIFACT_DEPLOYED_TO_ASSET", ASSET),
    ],
  });
  expect(ids((await other.neighbors(VERSION, { depth: 4 })).nodes)).toEqual([VERSION]);
  await expect(other.entity(OWNER)).rejects.toMatchObject({ code: "not_found" });
  await expect(graph.entity("theirs")).rejects.toMatchObject({ code: "invalid_id" });
  expect([
    (await graph.search({ q: "heir" })).items,
    (await other.search({ q: "ops" })).items,
    (await other.quality()).entities,
  ]).toEqual([[], [], 2]);
});

test("a timeline is newest first, in pages, within its times, and holds a version's release events", async () => {
  const graph = await supplyChain();
  await graph.draw(link(VERSION, "VERSION_HAS_RELEASE_EVENT", "release_event:npm:r"));
  const events = [5, 1, 3, 3, 2].map((days, n) => ({
    entity_id: n ? VERSION : "release_event:npm:r",
    time: ago(days),
    summary: `${n}`,
  }));
  for (const _ of [1, 2]) await graph.send({ events });
  const times = async (query) =>
    (await everyPage((cursor) => graph.timeline(VERSION, { ...query, limit: 1, cursor }))).map(({ time }) => time);
  expect(await times({})).toEqual([1, 2, 3, 3, 5].map(ago));
  expect(await times({ since: ago(3), until: ago(2) })).toEqual([2, 3, 3].map(ago));
});

describe("risk", () => {
  const values = ({ factors }) => Object.values(factors).map(({ value }) => value);

  test("names what is unknown, and guesses nothing", async () => {
    const graph = newGraph();
    await graph.send({ entities: [entity(PACKAGE)] });
    const risk = await graph.risk(PACKAGE);
    expect([values(risk), risk.score, risk.level, risk.proposal.kind]).toEqual([
      [null, null, null, null, 0, 1],
      0,
      "UNKNOWN",
      "watch",
    ]);
    expect(risk.missing_context.map((line) => line.split(":")[0])).toEqual([
      "severity",
      "exploitability",
      "asset_criticality",
      "reachability",
      "evidence",
    ]);
  });

  test("takes each factor from the graph, by the documented formula", async () => {
    const graph = await supplyChain();
    await graph.send({
      entities: [
        entity(ADVISORY, { properties: { severity: "high", epss: 0.4 } }),
        entity(ASSET, { properties: { criticality: "critical", exposure: "internal" } }),
      ],
      evidence: [{ entity_id: ADVISORY, locator: "osv", summary: "" }],
    });
    for (const id of [PACKAGE, VERSION, ADVISORY, ARTIFACT, ASSET])
      expect([id, values(await graph.risk(id))]).toEqual([id, [0.8, 0.4, 1, 0.6, 0.33, 1]]);
    const risk = await graph.risk(VERSION);
    expect(risk).toMatchObject({
      score: Math.round(80 * (0.5 + 0.5 * (0.12 + 0.25 + 0.15 + 0.033 + 0.1))),
      level: "HIGH",
      missing_context: [],
    });
    expect(risk.proposal).toMatchObject({
      kind: "deny_package",
      target: VERSION,
      reversible: true,
      requires_approval: true,
    });
    expect(risk.factors.severity.reason).toBe(`${ADVISORY} is of HIGH severity`);
  });

  test("depends on as_of and not on the clock, and falls with triage", async () => {
    const graph = await supplyChain();
    const triage = (properties) =>
      graph.send({
        entities: [entity(FINDING, { properties: { severity: "CRITICAL", outcome: "succeeded", ...properties } })],
      });
    await triage({});
    const before = await graph.risk(FINDING, { as_of: ago(-1) });
    graph.clock.now += 365 * 86_400_000;
    expect(await graph.risk(FINDING, { as_of: ago(-1) })).toEqual(before);
    expect((await graph.risk(FINDING)).score).toBeLessThan(before.score);
    await triage({ disposition: "false_positive" });
    expect(await graph.risk(FINDING)).toMatchObject({ score: 0, proposal: { kind: "suppress" } });
    expect((await graph.risk(ASSET)).score).toBe(0);
  });
});

test("quality counts what is there", async () => {
  const graph = await supplyChain();
  await graph.send({
    entities: [entity("finding:svc:alone", { observed_at: ago(30), source_record_id: "7" })],
    evidence: [{ entity_id: FINDING, locator: "l", summary: "s" }],
  });
  expect(await graph.quality()).toEqual({
    workspace: "default",
    entities: 8,
    canonical_id_coverage: 1,
    linked_findings: 1,
    provenance_coverage: 0.125,
    evidence_references: 1,
    orphan_entities: 1,
    orphan_relationships: 0,
    stale_entities: 1,
    open_conflicts: 0,
    change_history: 8,
    counts_by_entity_type: { package: 1, package_version: 1, artifact: 1, advisory: 1, asset: 1, owner: 1, finding: 2 },
  });
});
