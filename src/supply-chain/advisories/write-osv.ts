import { nextCount, perStore, type Store } from "../../../db/mod.ts";
import type { ImportCounts } from "./import-result.ts";
import { lookupName } from "./package-names.ts";
import type { OsvRecord } from "./parse-osv.ts";
import { markGroupsChanged } from "./revisions.ts";

/** A record as its rows, made before the writer's lock is taken. */
export interface OsvRows extends Omit<OsvRecord, "packages" | "body"> {
  aliases: string[];
  packages: [ecosystem: string, name: string, spelled: string | null, affected: string][];
  body: string;
  digest: string;
  /** In characters. */
  size: number;
}

const statements = perStore(({ sqlite }) => ({
  held: sqlite.query<{ modified: number; withdrawn: number | null; digest: string }, [string]>(
    "SELECT modified, withdrawn, digest FROM advisories WHERE key = ?",
  ),
  put: sqlite.query(
    `REPLACE INTO advisories
       (key, id, modified, published, withdrawn, severity, cvss, malicious, summary, digest, revision, body)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
  ),
  dropPackages: sqlite.query(
    "UPDATE advisory_packages SET affected = NULL, revision = ? WHERE advisory = ? AND affected IS NOT NULL",
  ),
  putPackage: sqlite.query(
    "REPLACE INTO advisory_packages (advisory, revision, ecosystem, name, spelled, affected) VALUES (?, ?, ?, ?, ?, ?)",
  ),
  dropAliases: sqlite.query<{ alias: string }, [string]>(
    "DELETE FROM advisory_aliases WHERE advisory = ? RETURNING alias",
  ),
  putAlias: sqlite.query("INSERT OR IGNORE INTO advisory_aliases (advisory, alias) VALUES (?, ?)"),
}));

export function toOsvRows(record: OsvRecord): OsvRows {
  const whole = JSON.stringify(record);
  return {
    ...record,
    aliases: record.body.aliases.map((alias) => alias.toUpperCase()),
    packages: record.packages.map((named) => {
      const name = lookupName(named);
      return [named.ecosystem, name, name === named.name ? null : named.name, JSON.stringify(named.affected)];
    }),
    body: JSON.stringify(record.body),
    digest: Bun.hash.xxHash64(whole).toString(36),
    size: whole.length,
  };
}

/** Some databases withdraw a record and leave its `modified` as it was. */
function isOlder(offered: OsvRows, held: Pick<OsvRecord, "modified" | "withdrawn">): boolean {
  if (offered.modified !== held.modified) return offered.modified < held.modified;
  return held.withdrawn !== null && offered.withdrawn === null;
}

/** In one transaction. */
export function writeOsv(store: Store, records: OsvRows[], counts: ImportCounts): void {
  const { held, put, dropPackages, putPackage, dropAliases, putAlias } = statements(store);
  store.write(() => {
    let revision = 0;
    const touched: string[] = [];
    for (const record of records) {
      const { key, id, modified, published, withdrawn, severity, cvss, malicious, summary, digest, body } = record;
      const before = held.get(key);
      if (before && (before.digest === digest || isOlder(record, before))) {
        counts[before.digest === digest ? "unchanged" : "older"]++;
        continue;
      }
      counts[before ? "updated" : "added"]++;
      revision ||= nextCount(store, "revision");
      touched.push(key);
      if (before) {
        dropPackages.run(revision, key);
        // The group may fall apart here, and each piece has changed.
        touched.push(...dropAliases.all(key).map(({ alias }) => alias));
      }
      put.run(key, id, modified, published, withdrawn, severity, cvss, malicious, summary, digest, revision, body);
      for (const row of record.packages) putPackage.run(key, revision, ...row);
      for (const alias of record.aliases) putAlias.run(key, alias);
    }
    if (touched.length > 0) markGroupsChanged(store, touched, revision);
  });
}
