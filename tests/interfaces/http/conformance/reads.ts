import { expect, test } from "bun:test";
import type { ProblemCode } from "../../../../src/base/mod.ts";
import type { RelationshipInput } from "../../../../src/contracts/mod.ts";
import { batch, clientFor, entityPath, expectProblem, get, ONTOLOGY, type Target } from "./target.ts";

const SPELLINGS: [id: string, type: string, asked: string][] = [
  ["pkg:npm:@example/left-pad", "package", "pkg:npm:@example/left-pad"],
  ["pkgver:npm:@example/pad@1.2.3", "package_version", "pkg:npm/%40example/pad@1.2.3"],
  ["pkg:pypi:foo-bar", "package", "pkg:pypi:Foo_Bar"],
  ["ioc:url:https://example.com/a%2Fb?c=d+e#f", "ioc", "ioc:url:https://example.com/a%2Fb?c=d+e#f"],
  ["asset:edge:100%", "asset", "asset:edge:100%"],
  ["asset:edge:büro/../risk", "asset", "asset:edge:büro/../risk"],
];

const HOSTILE = [
  '"',
  "'; DROP TABLE entities; --",
  "%",
  "z_z",
  "*",
  "a* OR b",
  "NEAR(a b)",
  "term:x",
  "^(",
  "\\",
  "{x}",
];

const BAD_READS: [path: string, code: ProblemCode, fault?: string][] = [
  ["/entities/left-pad", "invalid_id"],
  ["/entities/pkgver:npm:a", "invalid_package_version"],
  ["/entities/asset:edge:absent", "not_found"],
  ["/entities/asset:edge:%E0%A4%A", "malformed_payload", "id"],
  ["/entities/asset:edge:a/neighbors?depth=5", "invalid_request", "depth"],
  ["/entities/asset:edge:a/neighbors?direction=up", "invalid_request", "direction"],
  ["/entities/asset:edge:a/lineage?depth=0", "invalid_request", "depth"],
  ["/entities/asset:edge:a/timeline?since=yesterday", "invalid_request", "since"],
  ["/search?limit=101", "invalid_request", "limit"],
  ["/search?limit=1e1", "invalid_request", "limit"],
  ["/search?q=a&q=b", "invalid_request", "q"],
  ["/search?cursor=made-up", "invalid_request", "cursor"],
  ["/search?type=spaceship", "unknown_entity_type", "type"],
];

const run = (key: string) => ({ id: `automation_run:scope:${key}`, type: "automation_run" });

function started(from: string, to: string): RelationshipInput {
  return { type: "RUN_STARTED_RUN", from: run(from).id, to: run(to).id };
}

export function readsSuite(target: () => Target): void {
  test.each(SPELLINGS)("%s is found through a path that is decoded once", async (id, type, asked) => {
    const client = clientFor(target());
    await client.sync(batch(target(), { entities: [{ id, type }] }));
    expect((await client.entity(asked)).entity.id).toBe(id);
    expect((await client.neighbors(asked)).root).toBe(id);
  });

  test("an ID that was encoded twice is another ID", async () => {
    await clientFor(target()).sync(batch(target(), { entities: [{ id: "asset:edge:a/b", type: "asset" }] }));
    await expectProblem(get(target(), entityPath("asset:edge:a%2Fb")), "not_found");
  });

  test.each(BAD_READS.map(([path, code, fault]) => ({ path, code, fault })))("$path is $code", async (bad) => {
    await expectProblem(get(target(), ONTOLOGY + bad.path), bad.code, bad.fault);
  });

  test("search text is text", async () => {
    const client = clientFor(target());
    const entities = HOSTILE.map((text, index) => ({ id: `team:text:${index}`, type: "team", name: `zzz ${text} z` }));
    await client.sync(batch(target(), { entities }));
    for (const q of [...HOSTILE, "\0"]) {
      const { items } = await client.search({ q, type: "team" });
      const holders = entities.filter(({ name }) => name.includes(q));
      expect([q, items.map(({ id }) => id).sort()]).toEqual([q, holders.map(({ id }) => id).sort()]);
    }
  });

  test("pages hold each match once", async () => {
    const client = clientFor(target());
    const entities = ["a", "b", "c", "d", "e"].map((key) => ({ id: `task:paged:${key}`, type: "task" }));
    await client.sync(batch(target(), { entities }));
    const first = await client.search({ q: "task:paged:", limit: 3 });
    const last = await client.search({ q: "task:paged:", limit: 3, cursor: first.next_cursor ?? "" });
    expect([...first.items, ...last.items].map(({ id }) => id)).toEqual(entities.map(({ id }) => id));
    expect(last.next_cursor).toBeNull();
  });

  test("another workspace's entities, and paths through them, do not exist", async () => {
    const { neighbour } = target();
    const [ours, theirs] = [clientFor(target()), clientFor(neighbour)];
    await ours.sync(batch(target(), { entities: ["start", "end"].map(run) }), { key: "shared-key" });
    const before = await ours.quality();
    const path = {
      entities: ["start", "secret", "end"].map(run),
      relationships: [started("start", "secret"), started("secret", "end")],
      events: [{ entity_id: run("start").id, type: "private" }],
    };
    await theirs.sync(batch(neighbour, path), { key: "shared-key" });
    expect((await theirs.neighbors(run("start").id, { depth: 4 })).nodes).toHaveLength(3);

    for (const view of ["", "/neighbors", "/timeline", "/lineage"]) {
      await expectProblem(get(target(), entityPath(run("secret").id, view)), "not_found");
    }
    await expectProblem(get(target(), entityPath(run("secret").id, "/risk"), "intelligence"), "not_found");
    expect((await ours.search({ q: "scope:secret" })).items).toEqual([]);
    expect((await ours.timeline(run("start").id)).items.map(({ type }) => type)).not.toContain("private");
    expect(await ours.quality()).toEqual(before);

    // Even links of our own that name their node do not lead through it.
    await ours.sync(batch(target(), { relationships: path.relationships }));
    const { nodes } = await ours.neighbors(run("start").id, { depth: 4 });
    expect(nodes.map(({ id }) => id)).toEqual([run("start").id]);
  });
}
