import { expect, test } from "bun:test";
import { join } from "node:path";
import { openStore, sqliteDriver } from "../../../db/mod.ts";
import { EDGE_MIGRATIONS, migrateEdge } from "../../../scripts/edge/migrate.ts";
import type { Sql } from "../../../src/base/mod.ts";
import { batch, clientFor, entityPath, expectProblem, get } from "../http/conformance/target.ts";
import { runSql, toDeployment, useEdges } from "./edges.ts";

const EDGE_ONLY = /^(?:fleet_|finding_summarised$|entity_events_by_age$|d1_migrations$|edge_)/;

const { root, launch } = useEdges();

/** Each object's definition, with a table's columns in any order, since `ALTER TABLE` adds them last. */
async function readSchema(sql: Sql): Promise<Map<string, string[]>> {
  const rows = await sql.query<{ type: string; name: string; sql: string }>(
    "SELECT type, name, sql FROM sqlite_schema WHERE sql IS NOT NULL AND name NOT GLOB 'sqlite_*' AND name NOT GLOB '_cf_*'",
  );
  return new Map(
    rows.map(({ type, name, sql }) => {
      const text = sql.replace(/--.*/g, "").replace(/\s+/g, " ");
      return [name, type === "table" ? text.split(/\s*[(),]\s*/).sort() : [text]];
    }),
  );
}

test("they leave the shared tables, indexes and triggers as the core has them, and apply once", async () => {
  expect(EDGE_MIGRATIONS.map((name) => name.slice(0, 4))).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9].map((n) => `000${n}`));
  const { sql } = await launch();
  using store = openStore(join(root, "core.db"));
  const [edge, core] = [await readSchema(sql), await readSchema(sqliteDriver(store))];
  const shared = [...edge].filter(([name]) => !EDGE_ONLY.test(name));
  expect(shared).toEqual(shared.map(([name]) => [name, core.get(name) ?? []]));
  const ofSharedTables = await sqliteDriver(store).query<{ name: string }>(
    "SELECT name FROM sqlite_schema WHERE sql IS NOT NULL AND tbl_name IN (SELECT value FROM json_each(?1))",
    [JSON.stringify([...edge.keys()])],
  );
  expect(ofSharedTables.map(({ name }) => name).sort()).toEqual(shared.map(([name]) => name).sort());

  expect(await migrateEdge(sql)).toEqual([]);
  await runSql(sql, "INSERT INTO d1_migrations (name) VALUES ('0099_future.sql')");
  await expect(migrateEdge(sql)).rejects.toThrow("a newer secops wrote it (0099_future.sql)");
});

test("0006 and 0007 keep the rows of a database in use, and add evidence by source and validity windows", async () => {
  const edge = await launch({ migrations: 5 });
  const [target, id] = [toDeployment(edge), "asset:edge:old"];
  const client = clientFor(target);
  await runSql(
    edge.sql,
    `INSERT INTO entities (n, workspace, id, type, live, last_seen) VALUES (1, 'default', '${id}', 'asset', 1, 2000)`,
    `INSERT INTO entity_claims VALUES (1, 'suite', 2000, 7, 0, 1000, 2000, '{"name":"Old"}', 2000, 'earlier')`,
    "INSERT INTO evidence_references VALUES (1, 'first', 'event:1', 2000, 7, NULL, 'Kept')",
  );
  expect((await expectProblem(get(target, entityPath(id)), "unavailable")).detail).toContain("lacks a migration");

  expect(await migrateEdge(edge.sql)).toEqual(EDGE_MIGRATIONS.slice(5));
  const kept = await client.entity(id);
  expect(kept.entity).toMatchObject({ name: "Old", first_seen: "1970-01-01T00:00:01.000Z", valid_to: null });

  const valid_to = "2020-01-01T00:00:00.000Z";
  const evidence = [{ entity_id: id, locator: "event:1", summary: "Added" }];
  await client.sync(batch(target, { entities: [{ id, type: "asset", valid_to }], evidence }));
  const after = await client.entity(id);
  expect(after.entity).toMatchObject({ valid_to, freshness: { state: "expired" } });
  expect(after.evidence.map(({ summary }) => summary)).toEqual(["Kept", "Added"]);
  expect(after.history).toMatchObject([{ action: "updated", after: { valid_to } }, { action: "created" }]);
});
