import { eq, sql } from "drizzle-orm";
import { sha256 } from "../src/base/hash/mod.ts";
import { placeholders } from "./placeholders.ts";
import { cursors } from "./schema/mod.ts";
import { perStore, type Store } from "./store.ts";

const statements = perStore(({ db }) => ({
  read: db
    .select({ value: cursors.value })
    .from(cursors)
    .where(eq(cursors.name, sql.placeholder("name")))
    .prepare(),
  write: db
    .insert(cursors)
    .values(placeholders("name", "value"))
    .onConflictDoUpdate({ target: cursors.name, set: { value: sql`excluded.value` } })
    .prepare(),
}));

export function readCursor(store: Store, name: string): string | undefined {
  return statements(store).read.get({ name: storedName(name) })?.value;
}

/** Call it in the transaction that stores the events which the cursors have passed. */
export function writeCursors(store: Store, moved: ReadonlyMap<string, string>): void {
  for (const [name, value] of moved) statements(store).write.run({ name: storedName(name), value });
}

function storedName(name: string): string {
  return sha256(name, 32);
}
