/** The packages that are waiting to be matched again. Call all of these inside `store.write`. */
import { and, exists, gt, inArray, isNull, type Query, sql } from "drizzle-orm";
import { perStore, placeholders, readNumber, type Store, tables, writeMeta } from "../../../db/mod.ts";
import { countStep } from "../../base/memory/mod.ts";
import { type AdvisoryPackage, advisoriesRevision, packageRevision } from "../advisories/mod.ts";

const { dependencies, installs, manifests, matchQueue, packageFindings } = tables;

type Selection = { toSQL(): Query };

const PACKAGES_PER_BATCH = 250;

const insertPackage = perStore(({ db }) =>
  db.insert(matchQueue).values(placeholders("ecosystem", "name")).onConflictDoNothing().prepare(),
);

const deleteBatch = perStore(({ db }) => {
  const batch = db.select({ rowid: sql`rowid` }).from(matchQueue).limit(PACKAGES_PER_BATCH);
  return db.delete(matchQueue).where(inArray(sql`rowid`, batch)).returning().prepare();
});

export function queuePackage(store: Store, { ecosystem, name }: AdvisoryPackage): void {
  insertPackage(store).run({ ecosystem, name });
}

/** Removes the next batch from the queue and returns it. */
export function takeQueued(store: Store): AdvisoryPackage[] {
  return deleteBatch(store).all();
}

function selectPackages({ db }: Store, table: typeof dependencies | typeof installs | typeof packageFindings) {
  return db.select({ ecosystem: table.ecosystem, name: table.name }).from(table);
}

/** Queues the packages whose manifests or advisories have changed since the last call, and says whether there were any. */
export function queueChangedPackages(store: Store): boolean {
  const after = readNumber(store, "queued_revision");
  const latest = advisoriesRevision(store);
  let hasChanges = false;
  function queueFrom(packages: Iterable<AdvisoryPackage>): void {
    for (const named of packages) {
      countStep();
      queuePackage(store, named);
      hasChanges = true;
    }
  }
  if (latest > 0) queueFrom(iterate(store, selectInventoryChanges(store, after)));
  // We have far fewer packages than an import can bring, so we go through ours and not through the import's.
  if (latest > after)
    queueFrom(iterate(store, selectOwnPackages(store)).filter((named) => packageRevision(store, named) > after));
  writeMeta(store, "queued_revision", readNumber(store, "revision"));
  return hasChanges;
}

/** Drizzle can only return all the rows at once. */
function* iterate({ sqlite }: Store, query: Selection): Generator<AdvisoryPackage> {
  const { sql: text, params } = query.toSQL();
  using statement = sqlite.prepare<AdvisoryPackage, number[]>(text);
  yield* statement.iterate(...(params as number[]));
}

function selectInventoryChanges(store: Store, after: number): Selection {
  // A manifest that has moved, or was seen again, also changes the findings that cite it.
  const changedManifests = store.db.select({ id: manifests.id }).from(manifests).where(gt(manifests.revision, after));
  return selectPackages(store, dependencies)
    .where(gt(dependencies.revision, after))
    .unionAll(
      selectPackages(store, packageFindings).where(and(isNull(packageFindings.sessionId), exists(changedManifests))),
    );
}

function selectOwnPackages(store: Store): Selection {
  return selectPackages(store, dependencies)
    .where(isNull(dependencies.validTo))
    .union(selectPackages(store, installs))
    .union(selectPackages(store, packageFindings));
}
