import { incrementCounter, perStore, type Store } from "../../../db/mod.ts";
import type { ImportCounts } from "./import-result.ts";
import { lookupName } from "./package-names.ts";
import type { OsvRecord, ParsedOsv } from "./parse-osv.ts";
import { markGroupsChanged } from "./revisions.ts";

/** A record converted to its rows. This is done before the write lock is taken. */
export interface OsvRows extends Omit<OsvRecord, "packages" | "body"> {
  aliases: string[];
  packages: [ecosystem: string, name: string, spelled: string | null, affected: string][];
  body: string;
  digest: string;
  /** In characters. */
  size: number;
}

// Plain SQL, because these run for each record of an export, and an insert through Drizzle takes about 40% longer.
const statements = perStore(({ sqlite }) => ({
  selectStored: sqlite.query<{ modified: number; withdrawn: number | null; digest: string }, [string]>(
    "SELECT modified, withdrawn, digest FROM advisories WHERE key = ?",
  ),
  saveRecord: sqlite.query(
    `REPLACE INTO advisories
       (key, id, modified, published, withdrawn, severity, cvss, malicious, summary, digest, revision, body)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
  ),
  dropPackages: sqlite.query(
    "UPDATE advisory_packages SET affected = NULL, revision = ? WHERE advisory = ? AND affected IS NOT NULL",
  ),
  savePackage: sqlite.query(
    "REPLACE INTO advisory_packages (advisory, revision, ecosystem, name, spelled, affected) VALUES (?, ?, ?, ?, ?, ?)",
  ),
  dropAliases: sqlite.query<{ alias: string }, [string]>(
    "DELETE FROM advisory_aliases WHERE advisory = ? RETURNING alias",
  ),
  saveAlias: sqlite.query("INSERT OR IGNORE INTO advisory_aliases (advisory, alias) VALUES (?, ?)"),
}));

export function toOsvRows({ record, truncated }: ParsedOsv): OsvRows {
  const json = JSON.stringify(record);
  return {
    ...record,
    aliases: record.body.aliases.map((alias) => alias.toUpperCase()),
    packages: record.packages.map((named) => {
      const name = lookupName(named);
      return [named.ecosystem, name, name === named.name ? null : named.name, JSON.stringify(named.affected)];
    }),
    body: JSON.stringify(Object.keys(truncated).length > 0 ? { ...record.body, ...truncated } : record.body),
    digest: Bun.hash.xxHash64(json).toString(36),
    size: json.length,
  };
}

/** Some databases withdraw a record without changing its `modified`, so at the same time the withdrawn one is newer. */
function isOlder(incoming: OsvRows, stored: Pick<OsvRecord, "modified" | "withdrawn">): boolean {
  if (incoming.modified !== stored.modified) return incoming.modified < stored.modified;
  return stored.withdrawn !== null && incoming.withdrawn === null;
}

/** Writes the records in one transaction. */
export function writeOsv(store: Store, records: OsvRows[], counts: ImportCounts): void {
  const { selectStored, saveRecord, dropPackages, savePackage, dropAliases, saveAlias } = statements(store);
  store.write(() => {
    let revision = 0;
    const changedKeys: string[] = [];
    for (const record of records) {
      const { key, id, modified, published, withdrawn, severity, cvss, malicious, summary, digest, body } = record;
      const before = selectStored.get(key);
      if (before && (before.digest === digest || isOlder(record, before))) {
        counts[before.digest === digest ? "unchanged" : "older"]++;
        continue;
      }
      counts[before ? "updated" : "added"]++;
      revision ||= incrementCounter(store, "revision");
      changedKeys.push(key);
      if (before) {
        dropPackages.run(revision, key);
        // Dropping aliases may split the group, and every part of it has then changed.
        changedKeys.push(...dropAliases.all(key).map(({ alias }) => alias));
      }
      saveRecord.run(
        key,
        id,
        modified,
        published,
        withdrawn,
        severity,
        cvss,
        malicious,
        summary,
        digest,
        revision,
        body,
      );
      for (const row of record.packages) savePackage.run(key, revision, ...row);
      for (const alias of record.aliases) saveAlias.run(key, alias);
    }
    if (changedKeys.length > 0) markGroupsChanged(store, changedKeys, revision);
  });
}
