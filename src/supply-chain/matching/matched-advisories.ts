/** Records which advisories affect a version that we have. Only these are projected into the ontology. */
import { and, eq, sql } from "drizzle-orm";
import { incrementCounter, perStore, placeholders, type Store, tables } from "../../../db/mod.ts";
import type { AdvisoryPackage } from "../advisories/mod.ts";
import { isWithdrawn, type Threat } from "./threats.ts";

const { matchedAdvisories } = tables;

type Row = Pick<typeof matchedAdvisories.$inferSelect, "advisory" | "state" | "notice">;

const statements = perStore(({ db }) => {
  const { ecosystem, name, version, advisory, state, notice, lastSeen } = matchedAdvisories;
  const given = placeholders("ecosystem", "name", "version", "advisory", "state", "notice", "revision");
  const now = sql.placeholder("now");
  return {
    select: db
      .select({ advisory, state, notice })
      .from(matchedAdvisories)
      .where(and(eq(ecosystem, given.ecosystem), eq(name, given.name), eq(version, given.version)))
      .prepare(),
    upsert: db
      .insert(matchedAdvisories)
      .values({ ...given, firstSeen: now, lastSeen: now })
      .onConflictDoUpdate({
        target: [ecosystem, name, version, advisory],
        set: {
          state: sql`excluded.state`,
          notice: sql`excluded.notice`,
          lastSeen: sql`max(${lastSeen}, ${now})`,
          revision: sql`excluded.revision`,
        },
      })
      .prepare(),
  };
});

/** Call it inside `store.write`. */
export function saveMatchedAdvisories(
  store: Store,
  named: AdvisoryPackage & { version: string },
  threats: Threat[],
): void {
  const { select, upsert } = statements(store);
  const stored = new Map(select.all({ ...named }).map((row) => [row.advisory, row]));
  function save(row: Row): void {
    const before = stored.get(row.advisory);
    stored.delete(row.advisory);
    if (before?.state === row.state && before.notice === row.notice) return;
    upsert.run({ ...named, ...row, now: Date.now(), revision: incrementCounter(store, "revision") });
  }
  for (const hit of threats.flatMap(({ hits }) => hits).filter(({ certain }) => certain)) {
    save({ advisory: hit.id, state: "affected", notice: JSON.stringify(hit) });
  }
  for (const row of [...stored.values()]) {
    save({ ...row, state: isWithdrawn(store, row.advisory) ? "withdrawn" : "unaffected" });
  }
}
