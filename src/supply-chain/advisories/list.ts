import {
  and,
  desc,
  eq,
  exists,
  getTableColumns,
  gt,
  gte,
  inArray,
  isNotNull,
  isNull,
  lt,
  lte,
  not,
  notInArray,
  or,
  type SQL,
  sql,
} from "drizzle-orm";
import { eachRow, perStore, type Store, tables } from "../../../db/mod.ts";
import { formatTime, type Severity } from "../../base/mod.ts";
import type { Advisory } from "../../contracts/mod.ts";
import { advisoryGroup, formatOptionalTime } from "./alias-group.ts";
import { aliasGroupKeys } from "./aliases.ts";
import { type AdvisoryPackage, lookupName, normaliseEcosystem, normalisePackage } from "./package-names.ts";
import type { OsvRecord } from "./parse-osv.ts";

const { advisories, advisoryAliases, advisoryPackages, matchedAdvisories } = tables;

export interface AdvisoryFilter {
  ecosystem?: string | undefined;
  /** A package's name, in any spelling. */
  package?: string | undefined;
  severities?: Severity[] | undefined;
  malicious?: boolean | undefined;
  kev?: boolean | undefined;
  withdrawn?: boolean | undefined;
  /** Whether it is in force, and it or an alias has matched a version that we have or had. */
  matched?: boolean | undefined;
  /** Modified at or after. */
  since?: number | undefined;
  /** Only what comes after this record in the list. */
  after?: { modified: number; key: string } | undefined;
  /** Text to find in the ID, an alias or the summary. */
  search?: string | undefined;
  limit?: number | undefined;
}

type Row = Omit<OsvRecord, "malicious" | "packages" | "body"> & { malicious: number | boolean };

const { body: _body, digest: _digest, revision: _revision, ...COLUMNS } = getTableColumns(advisories);
const MAX_PACKAGES_LISTED = 20;
/** Leaves out the packages that a record no longer names, whose rows stay in the table. */
export const IS_AFFECTED = isNotNull(advisoryPackages.affected);
export const PACKAGE_NAME = sql<string>`coalesce(${advisoryPackages.spelled}, ${advisoryPackages.name})`;

const selectPackages = perStore(({ db }) =>
  db
    .select({ ecosystem: advisoryPackages.ecosystem, name: PACKAGE_NAME })
    .from(advisoryPackages)
    .where(and(eq(advisoryPackages.advisory, sql.placeholder("key")), IS_AFFECTED))
    .orderBy(advisoryPackages.ecosystem, advisoryPackages.name)
    .limit(MAX_PACKAGES_LISTED + 1)
    .prepare(),
);

/** The packages of this name that any record names, in every ecosystem. */
export function findPackagesByName({ db }: Store, name: string): AdvisoryPackage[] {
  const spellings = ["npm", "pypi", "nuget", "maven", "cargo", "github"].flatMap((ecosystem) => {
    const named = normalisePackage(ecosystem, name);
    return named ? lookupName(named) : [];
  });
  return db
    .selectDistinct({ ecosystem: advisoryPackages.ecosystem, name: advisoryPackages.name })
    .from(advisoryPackages)
    .where(and(inArray(advisoryPackages.name, spellings), IS_AFFECTED))
    .orderBy(advisoryPackages.ecosystem)
    .all()
    .filter((stored) => {
      const wanted = normalisePackage(stored.ecosystem, name);
      return wanted !== undefined && lookupName(wanted) === stored.name;
    });
}

function packageCondition(store: Store, filter: AdvisoryFilter): SQL | undefined {
  const ecosystem = filter.ecosystem && normaliseEcosystem(filter.ecosystem);
  const select = (where: SQL | undefined) =>
    store.db.select({ key: advisoryPackages.advisory }).from(advisoryPackages).where(and(where, IS_AFFECTED));
  if (filter.package !== undefined) {
    const packages = findPackagesByName(store, filter.package)
      .filter((stored) => !ecosystem || stored.ecosystem === ecosystem)
      .map((stored) => and(eq(advisoryPackages.name, stored.name), eq(advisoryPackages.ecosystem, stored.ecosystem)));
    return packages.length > 0 ? inArray(advisories.key, select(or(...packages))) : sql`false`;
  }
  if (!ecosystem) return undefined;
  return exists(select(and(eq(advisoryPackages.advisory, advisories.key), eq(advisoryPackages.ecosystem, ecosystem))));
}

function* filterConditions(store: Store, filter: AdvisoryFilter): Generator<SQL | undefined> {
  const { db } = store;
  const { key, modified } = advisories;
  const { severities, malicious, kev, withdrawn, matched, since, after, search } = filter;
  yield packageCondition(store, filter);
  if (severities) yield inArray(advisories.severity, severities);
  if (malicious !== undefined) yield eq(advisories.malicious, malicious);
  if (withdrawn !== undefined) yield (withdrawn ? isNotNull : isNull)(advisories.withdrawn);
  if (kev !== undefined) yield (kev ? inArray : notInArray)(key, aliasGroupKeys(sql`SELECT cve FROM kev_entries`));
  if (matched !== undefined) {
    const keys = db
      .select({ key: sql`upper(${matchedAdvisories.advisory})` })
      .from(matchedAdvisories)
      .where(eq(matchedAdvisories.state, "affected"));
    const isMatched = sql`(${inArray(key, aliasGroupKeys(keys.getSQL()))} AND ${isNull(advisories.withdrawn)})`;
    yield matched ? isMatched : not(isMatched);
  }
  if (since !== undefined) yield gte(modified, since);
  if (after) yield and(lte(modified, after.modified), or(lt(modified, after.modified), gt(key, after.key)));
  if (search) {
    const aliased = db
      .select({ key: advisoryAliases.advisory })
      .from(advisoryAliases)
      .where(sql`instr(${advisoryAliases.alias}, upper(${search}))`);
    const text = sql`upper(${key} || ' ' || coalesce(${advisories.summary}, ''))`;
    yield or(sql`instr(${text}, upper(${search}))`, inArray(key, aliased));
  }
}

export function toAdvisory(store: Store, row: Row): Advisory {
  const { key, id, summary, severity, cvss } = row;
  const group = advisoryGroup(store, key);
  const packages = selectPackages(store).all({ key });
  return {
    ...{ id, summary, severity, cvss },
    malicious: Boolean(row.malicious),
    published: formatOptionalTime(row.published),
    modified: formatTime(row.modified),
    withdrawn: formatOptionalTime(row.withdrawn),
    cves: group?.cves ?? [],
    kev: group?.kev ?? null,
    epss: group?.epss ?? null,
    packages: packages.slice(0, MAX_PACKAGES_LISTED).map(({ ecosystem, name }) => `pkg:${ecosystem}:${name}`),
    ...(packages.length > MAX_PACKAGES_LISTED && { packages_truncated: true }),
  };
}

/** Whether more advisories pass the filter than its limit allows. */
export function hasMoreAdvisories(store: Store, filter: AdvisoryFilter): boolean {
  if (filter.limit === undefined) return false;
  const query = store.db
    .select({ key: advisories.key })
    .from(advisories)
    .where(and(...filterConditions(store, filter)));
  return query.limit(1).offset(filter.limit).get() !== undefined;
}

/** The most recently modified first, and then by ID in upper case. */
export function* listAdvisories(store: Store, filter: AdvisoryFilter = {}): Generator<Advisory> {
  const query = store.db
    .select(COLUMNS)
    .from(advisories)
    .where(and(...filterConditions(store, filter)))
    .orderBy(desc(advisories.modified), advisories.key)
    .limit(filter.limit ?? -1);
  for (const row of eachRow<Row>(store, query)) yield toAdvisory(store, row);
}
