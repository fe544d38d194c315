import { and, between, eq, inArray, isNotNull } from "drizzle-orm";
import { type Store, tables } from "../../../db/mod.ts";
import { MATCHES_FETCHED, notFound, onlyMatch } from "../../base/ids/mod.ts";
import type { AdvisoryDetail } from "../../contracts/mod.ts";
import { advisoryGroup, formatOptionalTime } from "./alias-group.ts";
import { IS_AFFECTED, PACKAGE_NAME, toAdvisory } from "./list.ts";
import type { Affected } from "./match-version.ts";
import { listMatchedVersions } from "./matched-versions.ts";
import type { AdvisoryBody } from "./parse-osv.ts";

const { advisories, advisoryAliases, advisoryPackages, kevEntries } = tables;

/** The record with this key, or else one that has it as an alias. A record that is not withdrawn is preferred. */
function findExactKey({ db }: Store, wanted: string): string | undefined {
  const { key, withdrawn } = advisories;
  const own = db.select({ key }).from(advisories).where(eq(key, wanted));
  const aliased = db
    .select({ key })
    .from(advisoryAliases)
    .innerJoin(advisories, eq(key, advisoryAliases.advisory))
    .where(eq(advisoryAliases.alias, wanted))
    .orderBy(isNotNull(withdrawn), key)
    .limit(1);
  return (own.get() ?? aliased.get())?.key;
}

/** The key of the record with this ID or alias, or else of the only record whose ID starts with this text. */
function resolveKey(store: Store, typed: string): string {
  const wanted = typed
    .trim()
    .replace(/^(?:advisory|vulnerability):[^:]+:/i, "")
    .toUpperCase();
  const hyphenated = wanted.replaceAll("_", "-");
  const exact = findExactKey(store, wanted) ?? findExactKey(store, hyphenated);
  if (exact) return exact;
  const matches = store.db
    .select({ key: advisories.key, id: advisories.id })
    .from(advisories)
    .where(between(advisories.key, hyphenated, `${hyphenated}~`))
    .orderBy(advisories.key)
    .limit(MATCHES_FETCHED)
    .all();
  if (matches.length === 0)
    throw notFound("advisory", typed, "no advisory has that ID or alias, and no ID starts that way");
  return onlyMatch("advisory", typed, matches).key;
}

function listAffected({ db }: Store, key: string): AdvisoryDetail["affected"] {
  return db
    .select({ ecosystem: advisoryPackages.ecosystem, name: PACKAGE_NAME, affected: advisoryPackages.affected })
    .from(advisoryPackages)
    .where(and(eq(advisoryPackages.advisory, key), IS_AFFECTED))
    .orderBy(advisoryPackages.ecosystem, PACKAGE_NAME)
    .all()
    .flatMap(({ ecosystem, name, affected }) =>
      (JSON.parse(affected ?? "[]") as Affected[]).map(({ release = null, versions, ranges }) => ({
        ecosystem,
        name,
        release,
        versions,
        ranges: ranges.map(({ type, events }) => ({ type, events: events.map(([kind, at]) => ({ [kind]: at })) })),
      })),
    );
}

/** Finds an advisory by its ID, an alias, or a unique start of its ID, in any letter case. */
export function readAdvisory(store: Store, typed: string): AdvisoryDetail {
  return store.read(() => {
    const key = resolveKey(store, typed);
    const row = store.db.select().from(advisories).where(eq(advisories.key, key)).get();
    const group = advisoryGroup(store, key);
    if (!row || !group) throw new Error(`Cannot read the advisory ${key}: it vanished during a read transaction`);
    const exploited = store.db.select().from(kevEntries).where(inArray(kevEntries.cve, group.cves)).all();
    return {
      ...toAdvisory(store, row),
      ...(JSON.parse(row.body) as AdvisoryBody),
      group,
      affected: listAffected(store, key),
      matched_versions: listMatchedVersions(store, group),
      kev_entries: exploited.map(({ cve, name, added, due, ransomware }) => ({
        cve,
        name,
        added: formatOptionalTime(added),
        due: formatOptionalTime(due),
        ransomware,
      })),
    };
  });
}
