/** Applies the hosted migrations as `wrangler d1 migrations apply` does, and records them in the same table. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf, SecopsError, type Sql } from "../../src/base/mod.ts";

const FOLDER = join(import.meta.dir, "../../migrations/edge");
const CREATE_MIGRATIONS_TABLE = `CREATE TABLE IF NOT EXISTS d1_migrations (
  id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT UNIQUE, applied_at TIMESTAMP DEFAULT CURRENT_TIMESTAMP NOT NULL)`;

export const EDGE_MIGRATIONS: readonly string[] = readdirSync(FOLDER)
  .filter((name) => name.endsWith(".sql"))
  .sort();

/** Applies each of the first `count` migrations that is missing, each in one transaction, and returns their names. */
export async function migrateEdge(sql: Sql, count = EDGE_MIGRATIONS.length): Promise<string[]> {
  await sql.batch([{ sql: CREATE_MIGRATIONS_TABLE, params: [] }]);
  const applied = (await sql.query<{ name: string }>("SELECT name FROM d1_migrations")).map(({ name }) => name);
  const unknown = applied.find((name) => !EDGE_MIGRATIONS.includes(name));
  if (unknown) throw new SecopsError(`Cannot use the edge's database: a newer secops wrote it (${unknown}). Upgrade`);
  const missing = EDGE_MIGRATIONS.slice(0, count).filter((name) => !applied.includes(name));
  for (const name of missing) {
    // D1 itself splits a text of several statements, with SQLite's parser.
    const statements = [
      { sql: readFileSync(join(FOLDER, name), "utf8").trim(), params: [] },
      { sql: "INSERT INTO d1_migrations (name) VALUES (?1)", params: [name] },
    ];
    await sql.batch(statements).catch((cause) => {
      throw new SecopsError(`Cannot apply the migration ${name}: ${messageOf(cause.cause ?? cause)}`, { cause });
    });
  }
  return missing;
}
