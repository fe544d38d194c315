import { expect, test } from "bun:test";
import { entity, link, useGraphs } from "./graph.ts";

const newGraph = useGraphs();
const ASSET = "asset:edge:a";

function times(length, make) {
  return Array.from({ length }, (_, n) => make(n));
}

test("an entity says when it has more sources or aliases than are shown", async () => {
  const graph = newGraph();
  const claim = (n) => entity(ASSET, { source: `s${n}`, aliases: [`alias-${n}`] });
  await graph.send({ entities: times(64, claim) });
  const whole = await graph.entity(ASSET);
  expect(whole).not.toHaveProperty("provenance_truncated");
  expect(whole.entity).not.toHaveProperty("aliases_truncated");

  await graph.send({ entities: [claim(64)] });
  const cut = await graph.entity(ASSET);
  expect(cut).toMatchObject({ provenance_truncated: true, entity: { aliases_truncated: true } });
  expect([cut.provenance.length, cut.entity.aliases.length]).toEqual([64, 64]);
});

test("an entity says when more of its relationships lack their other end than are named", async () => {
  const graph = newGraph();
  const orphan = (n) => link(`finding:svc:${n}`, "FINDING_ON_ASSET", ASSET);
  await graph.send({ entities: [entity(ASSET)], relationships: times(10, orphan) });
  expect(await graph.entity(ASSET)).not.toHaveProperty("missing_context_truncated");

  await graph.send({ relationships: [orphan(10)] });
  const { missing_context, missing_context_truncated } = await graph.entity(ASSET);
  expect(missing_context.filter((text) => text.endsWith("which is not known"))).toHaveLength(10);
  expect(missing_context_truncated).toBe(true);
});

test("an entity says when it has more conflicts than are shown, and the listing says when its pages end early", async () => {
  const graph = newGraph();
  // One claim holds at most 32 properties, so each pair of sources disagrees on 26 of its own.
  const claim = (n) =>
    entity(ASSET, { source: `s${n}`, properties: Object.fromEntries(times(26, (at) => [`p${n >> 1}-${at}`, n])) });
  await graph.send({ entities: times(8, claim) });
  const { contradictions, contradictions_truncated } = await graph.entity(ASSET);
  expect([contradictions.length, contradictions_truncated]).toEqual([100, true]);

  let page = await graph.conflicts({ limit: 1 });
  const properties = new Set([page.items[0].property]);
  while (page.next_cursor) {
    page = await graph.conflicts({ limit: 1, cursor: page.next_cursor });
    properties.add(page.items[0].property);
  }
  expect([properties.size, page.truncated]).toEqual([100, true]);
});

test("a search for a text too short for the index says when it did not look at every term", async () => {
  const graph = newGraph();
  await graph.send({ entities: [entity(ASSET)] });
  expect(await graph.search({ q: "zq" })).toEqual({ items: [], next_cursor: null });

  const aliases = times(32, (n) => `alias-${n}`);
  for (const batch of [0, 1]) {
    await graph.send({ entities: times(320, (n) => entity(`asset:edge:${batch}-${n}`, { aliases })) });
  }
  await graph.send({ entities: [entity("asset:edge:azqa")] });
  expect(await graph.search({ q: "zq" })).toEqual({ items: [], next_cursor: null, truncated: true });
  const longer = await graph.search({ q: "zqa" });
  expect(longer.items).toMatchObject([{ id: "asset:edge:azqa" }]);
  expect(longer).not.toHaveProperty("truncated");
});
