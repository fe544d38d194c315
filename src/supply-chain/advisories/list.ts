import type { SQLQueryBindings } from "bun:sqlite";
import type { Store } from "../../../db/mod.ts";
import { formatTime, type Severity } from "../../base/mod.ts";
import type { Advisory } from "../../contracts/mod.ts";
import { advisoryGroup, formatOptionalTime } from "./alias-group.ts";
import { withAliasGroup } from "./aliases.ts";
import { type AdvisoryPackage, lookupName, normaliseEcosystem, normalisePackage } from "./package-names.ts";
import type { OsvRecord } from "./parse-osv.ts";

export interface AdvisoryFilter {
  ecosystem?: string | undefined;
  /** A name, in any spelling. */
  package?: string | undefined;
  severities?: Severity[] | undefined;
  malicious?: boolean | undefined;
  kev?: boolean | undefined;
  withdrawn?: boolean | undefined;
  /** Whether it has matched a version that we have or had. */
  matched?: boolean | undefined;
  /** Modified at or after. */
  since?: number | undefined;
  /** Only what comes after this record in the list. */
  after?: { modified: number; key: string } | undefined;
  /** In the ID, an alias or the summary. */
  search?: string | undefined;
  limit?: number | undefined;
}

type Row = Omit<OsvRecord, "malicious" | "packages" | "body"> & { malicious: number };
type Clause = [sql: string, ...params: SQLQueryBindings[]];

const COLUMNS = "key, id, summary, severity, cvss, malicious, published, modified, withdrawn";
const PACKAGES_SHOWN = 20;

/** The packages of this name that a record names, in whichever ecosystem. */
export function findPackagesByName({ sqlite }: Store, name: string): AdvisoryPackage[] {
  const spellings = ["npm", "pypi", "nuget", "maven"].flatMap(
    (ecosystem) => normalisePackage(ecosystem, name)?.name ?? [],
  );
  return sqlite
    .query<AdvisoryPackage, [string]>(
      `SELECT DISTINCT ecosystem, name FROM advisory_packages
       WHERE name IN (SELECT value FROM json_each(?)) AND affected IS NOT NULL ORDER BY ecosystem`,
    )
    .all(JSON.stringify(spellings))
    .filter((held) => {
      const wanted = normalisePackage(held.ecosystem, name);
      return wanted !== undefined && lookupName(wanted) === held.name;
    });
}

function* clausesOf(store: Store, filter: AdvisoryFilter): Generator<Clause> {
  const ecosystem = filter.ecosystem && normaliseEcosystem(filter.ecosystem);
  if (filter.package !== undefined) {
    const named = findPackagesByName(store, filter.package).filter(
      (held) => !ecosystem || held.ecosystem === ecosystem,
    );
    yield [
      `key IN (SELECT advisory FROM json_each(?) j JOIN advisory_packages
         ON name = j.value ->> 'name' AND ecosystem = j.value ->> 'ecosystem' WHERE affected IS NOT NULL)`,
      JSON.stringify(named),
    ];
  } else if (ecosystem) {
    yield [
      "EXISTS (SELECT 1 FROM advisory_packages WHERE advisory = key AND ecosystem = ? AND affected IS NOT NULL)",
      ecosystem,
    ];
  }
  const { severities, malicious, kev, withdrawn, matched, since, after, search } = filter;
  if (severities) yield ["severity IN (SELECT value FROM json_each(?))", JSON.stringify(severities)];
  if (malicious !== undefined) yield ["malicious = ?", malicious];
  if (withdrawn !== undefined) yield ["(withdrawn IS NOT NULL) = ?", withdrawn];
  if (kev !== undefined) {
    yield [`key ${kev ? "" : "NOT"} IN (${withAliasGroup("SELECT cve FROM kev_entries")} SELECT key FROM linked)`];
  }
  if (matched !== undefined) {
    yield [`key ${matched ? "" : "NOT"} IN (SELECT upper(advisory) FROM matched_advisories WHERE state = 'affected')`];
  }
  if (since !== undefined) yield ["modified >= ?", since];
  if (after) yield ["modified <= ? AND (modified < ? OR key > ?)", after.modified, after.modified, after.key];
  if (search) {
    yield [
      `(instr(upper(key || ' ' || coalesce(summary, '')), upper(?))
        OR key IN (SELECT advisory FROM advisory_aliases WHERE instr(alias, upper(?))))`,
      search,
      search,
    ];
  }
}

function advisoryOf(store: Store, { key, ...row }: Row): Advisory {
  const group = advisoryGroup(store, key);
  const packages = store.sqlite.query<{ id: string }, [string]>(
    `SELECT 'pkg:' || ecosystem || ':' || coalesce(spelled, name) AS id FROM advisory_packages
     WHERE advisory = ? AND affected IS NOT NULL ORDER BY ecosystem, name LIMIT ${PACKAGES_SHOWN}`,
  );
  return {
    ...row,
    malicious: row.malicious === 1,
    published: formatOptionalTime(row.published),
    modified: formatTime(row.modified),
    withdrawn: formatOptionalTime(row.withdrawn),
    cves: group?.cves ?? [],
    kev: group?.kev ?? null,
    epss: group?.epss ?? null,
    packages: packages.all(key).map(({ id }) => id),
  };
}

export function findAdvisory(store: Store, key: string): Advisory | undefined {
  const row = store.sqlite.query<Row, [string]>(`SELECT ${COLUMNS} FROM advisories WHERE key = ?`).get(key);
  return row ? advisoryOf(store, row) : undefined;
}

/** Records, the last modified first, and among equals by their ID in upper case. */
export function* listAdvisories(store: Store, filter: AdvisoryFilter = {}): Generator<Advisory> {
  const clauses: Clause[] = [["true"], ...clausesOf(store, filter)];
  using statement = store.sqlite.prepare<Row, SQLQueryBindings[]>(
    `SELECT ${COLUMNS} FROM advisories WHERE ${clauses.map(([sql]) => sql).join(" AND ")}
     ORDER BY modified DESC, key LIMIT ?`,
  );
  const params = clauses.flatMap(([, ...values]) => values);
  for (const row of statement.iterate(...params, filter.limit ?? -1)) yield advisoryOf(store, row);
}
