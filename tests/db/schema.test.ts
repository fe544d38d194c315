import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { generateSQLiteDrizzleJson, generateSQLiteMigration } from "drizzle-kit/api";
import { MIGRATIONS } from "../../db/migrate.ts";
import { tables } from "../../db/mod.ts";

/** Columns, foreign keys and indexes as SQLite understands them, whatever statements made them. */
function structureOf(statements: readonly string[]): unknown[][] {
  using db = new Database(":memory:");
  for (const statement of statements) db.run(statement);
  return [
    `SELECT t.name AS "table", c.name, c.type, c."notnull", c.dflt_value, c.pk
     FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table' ORDER BY 1, 2`,
    `SELECT t.name, k."from", k."table", k."to", k.on_delete
     FROM sqlite_schema t, pragma_foreign_key_list(t.name) k WHERE t.type = 'table' ORDER BY 1, 2`,
    "SELECT name, sql FROM sqlite_schema WHERE type = 'index' AND sql IS NOT NULL ORDER BY 1",
  ].map((query) => db.query(query).all());
}

test("the migrations build exactly the tables of the Drizzle schema", async () => {
  const nothing = await generateSQLiteDrizzleJson({});
  const schema = await generateSQLiteDrizzleJson({ ...tables }, undefined, "snake_case");
  const expected = structureOf(await generateSQLiteMigration(nothing, schema));
  expect(expected.map((rows) => rows.length > 0)).toEqual([true, true, true]);
  // The tables that D1 also has are plain SQL, and their migrations open with a comment.
  expect(structureOf(MIGRATIONS.filter((sql) => !sql.startsWith("-- ")))).toEqual(expected);
});

test("every migration file is embedded, in order", () => {
  const folder = join(import.meta.dir, "../../migrations/core");
  const names = readdirSync(folder).filter((name) => name.endsWith(".sql"));
  expect(MIGRATIONS).toEqual(names.sort().map((name) => readFileSync(join(folder, name), "utf8")));
});
