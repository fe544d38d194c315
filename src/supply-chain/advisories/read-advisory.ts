import { inArray } from "drizzle-orm";
import { type Store, tables } from "../../../db/mod.ts";
import { MATCHES_FETCHED, notFound, onlyMatch } from "../../base/ids/mod.ts";
import type { AdvisoryDetail } from "../../contracts/mod.ts";
import { advisoryGroup, formatOptionalTime } from "./alias-group.ts";
import { findAdvisory } from "./list.ts";
import type { AdvisoryBody } from "./parse-osv.ts";
import type { Affected } from "./ranges.ts";

const { kevEntries } = tables;

/** The key of the record with this ID or alias, or else of the only one that starts so. */
function keyOf(store: Store, typed: string): string {
  const wanted = typed
    .trim()
    .replace(/^(?:advisory|vulnerability):[^:]+:/i, "")
    .toUpperCase();
  const { sqlite } = store;
  const exact = sqlite.query<{ key: string }, [string]>(
    `SELECT key, 0 AS turn FROM advisories WHERE key = ?1
     UNION ALL SELECT key, 1 + (withdrawn IS NOT NULL) FROM advisory_aliases JOIN advisories ON key = advisory
     WHERE alias = ?1 ORDER BY turn, key LIMIT 1`,
  );
  const starting = sqlite.query<{ key: string; id: string }, [string]>(
    `SELECT key, id FROM advisories WHERE key > ?1 AND key < ?1 || '~' ORDER BY key LIMIT ${MATCHES_FETCHED}`,
  );
  const hyphenated = wanted.replaceAll("_", "-");
  const known = exact.get(wanted) ?? exact.get(hyphenated);
  if (known) return known.key;
  const matches = starting.all(hyphenated);
  if (matches.length === 0) throw notFound("advisory", typed, "it is no ID, start of an ID or alias");
  return onlyMatch("advisory", typed, matches).key;
}

function affectedBy({ sqlite }: Store, key: string): AdvisoryDetail["affected"] {
  return sqlite
    .query<{ ecosystem: string; name: string; affected: string }, [string]>(
      `SELECT ecosystem, coalesce(spelled, name) AS name, affected FROM advisory_packages
       WHERE advisory = ? AND affected IS NOT NULL ORDER BY ecosystem, name`,
    )
    .all(key)
    .flatMap(({ ecosystem, name, affected }) =>
      (JSON.parse(affected) as Affected[]).map(({ release = null, versions, ranges }) => ({
        ecosystem,
        name,
        release,
        versions,
        ranges: ranges.map(({ type, events }) => ({ type, events: events.map(([kind, at]) => ({ [kind]: at })) })),
      })),
    );
}

/** By its ID, an alias, or a unique start of its ID, in any case. */
export function readAdvisory(store: Store, typed: string): AdvisoryDetail {
  return store.read(() => {
    const key = keyOf(store, typed);
    const [advisory, group] = [findAdvisory(store, key), advisoryGroup(store, key)];
    const row = store.sqlite.query<{ body: string }, [string]>("SELECT body FROM advisories WHERE key = ?").get(key);
    if (!advisory || !group || !row) throw new Error(`Cannot read the advisory ${key}: it vanished within a snapshot`);
    const exploited = store.db.select().from(kevEntries).where(inArray(kevEntries.cve, group.cves)).all();
    return {
      ...advisory,
      ...(JSON.parse(row.body) as AdvisoryBody),
      group,
      affected: affectedBy(store, key),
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
