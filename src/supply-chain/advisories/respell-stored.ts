/** secops 1.0 stored crates and actions as their advisories spell them. This gives them their lookup names, once. */
import { and, eq, inArray } from "drizzle-orm";
import { incrementCounter, readNumber, type Store, tables, writeMeta } from "../../../db/mod.ts";
import { lookupName } from "./package-names.ts";

const { advisoryPackages } = tables;
const { advisory, ecosystem, name } = advisoryPackages;

function isRow(row: { advisory: string; ecosystem: string; name: string }) {
  return and(eq(advisory, row.advisory), eq(ecosystem, row.ecosystem), eq(name, row.name));
}

/** Every action is then due to be matched again, since 1.0 could not order their versions. */
export function respellStoredPackages(store: Store): void {
  if (readNumber(store, "packages_respelled")) return;
  const { db } = store;
  store.write(() => {
    const keys = db
      .select({ advisory, ecosystem, name })
      .from(advisoryPackages)
      .where(inArray(ecosystem, ["cargo", "github"]))
      .all();
    let revision = 0;
    for (const key of keys) {
      const wanted = { ...key, name: lookupName(key) };
      if (wanted.name === key.name && key.ecosystem === "cargo") continue;
      revision ||= incrementCounter(store, "revision");
      // One record may spell a package in two ways.
      const rows = [key, wanted].flatMap((row) => db.delete(advisoryPackages).where(isRow(row)).returning().all());
      const entries = rows.flatMap((row): unknown[] => JSON.parse(row.affected ?? "[]"));
      const spelled = rows[0]?.spelled ?? (wanted.name === key.name ? null : key.name);
      const affected = entries.length > 0 ? JSON.stringify(entries) : null;
      db.insert(advisoryPackages)
        .values({ ...wanted, spelled, revision, affected })
        .run();
    }
    writeMeta(store, "packages_respelled", 1);
  });
}
