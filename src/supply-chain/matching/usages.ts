/** Who has a package: the inventory as a whole, and each session that installed it, version by version. */

import { readMeta, type Store } from "../../../db/mod.ts";
import { sha256 } from "../../base/hash/mod.ts";
import type { RaisedEvidence } from "../../findings/mod.ts";
import type { AdvisoryPackage } from "../advisories/mod.ts";

/** An install whose version is not known. */
export interface UnpinnedInstall {
  time: number;
  wanted: string | null;
}

export interface PackageUsage extends AdvisoryPackage {
  /** Empty when it is not known. */
  version: string;
  session: { row: number; runtime: string; id: string; key: string | null } | undefined;
  /** Leaves out what only may have fetched the package. */
  installs: UnpinnedInstall[];
  evidence: RaisedEvidence[];
  /** The IDs of the repositories and assets that have it. */
  places: string[];
  confirmedAt?: number;
}

interface Listed {
  version: string;
  time: number;
  entity: string;
  repository: string | null;
  asset: string | null;
  assetName: string | null;
  path: string;
  dev: number | null;
  lastSeen: number;
}

interface Installed extends Omit<RaisedEvidence, "kind">, UnpinnedInstall {
  version: string;
  maybeLocal: number;
  row: number;
  runtime: string;
  session: string;
  key: string | null;
}

const LISTED = `
  SELECT d.version, d.valid_from AS time, d.dev, m.entity, m.repository, m.asset, a.name AS assetName, m.path,
    m.last_seen AS lastSeen
  FROM dependencies d JOIN manifests m ON m.id = d.manifest_id LEFT JOIN assets a ON a.entity = m.asset
  WHERE d.ecosystem = ? AND d.name = ? AND d.valid_to IS NULL ORDER BY m.id`;
const INSTALLED = `
  SELECT i.version, i.event_id AS id, i.time, i.wanted, i.maybe_local AS maybeLocal, i.outcome, i.tool, i.summary,
    i.locator, s.id AS row, s.runtime, s.session, s.key
  FROM installs i JOIN sessions s ON s.id = i.session_id WHERE i.ecosystem = ? AND i.name = ? ORDER BY i.time, i.event_id`;

/** Its `pkgver:` ID, or its `pkg:` ID if the version is not known. */
export function packageId({ ecosystem, name, version }: AdvisoryPackage & { version: string }): string {
  return version === "" ? `pkg:${ecosystem}:${name}` : `pkgver:${ecosystem}:${name}@${version}`;
}

export function findUsages(store: Store, named: AdvisoryPackage): PackageUsage[] {
  const machine = `asset:edge:${readMeta(store, "asset_key")}`;
  const listed = store.sqlite.query<Listed, [string, string]>(LISTED).all(named.ecosystem, named.name);
  const installed = store.sqlite.query<Installed, [string, string]>(INSTALLED).all(named.ecosystem, named.name);
  const usages: PackageUsage[] = [];
  for (const [version, rows] of Map.groupBy(listed, (row) => row.version)) {
    const places = rows.flatMap(({ repository, asset }) => [asset ?? machine, ...(repository ? [repository] : [])]);
    const confirmedAt = Math.max(...rows.map(({ lastSeen }) => lastSeen));
    const evidence = rows.map((row) => listing(named, row));
    usages.push({
      ...named,
      version,
      session: undefined,
      installs: [],
      evidence,
      places: [...new Set(places)],
      confirmedAt,
    });
  }
  for (const rows of Map.groupBy(installed, ({ row, version }) => `${row} ${version}`).values()) {
    const [{ version, row, runtime, session: id, key }] = rows as [Installed];
    usages.push({
      ...named,
      version,
      session: { row, runtime, id, key },
      installs: rows.filter(({ maybeLocal }) => !maybeLocal),
      evidence: rows.map(({ id, time, tool, summary, outcome, locator }) => {
        return { id, kind: "call", time, tool, summary, outcome, locator };
      }),
      places: [machine],
    });
  }
  return usages;
}

function listing({ ecosystem, name }: AdvisoryPackage, row: Listed): RaisedEvidence {
  const { version, time, entity, path, dev, assetName } = row;
  const what = `${name} ${version || "with no version"}${dev ? " for development" : ""}`;
  return {
    id: sha256(`${entity} ${packageId({ ecosystem, name, version })}`, 16),
    kind: "record",
    time,
    tool: "lock",
    summary: `${path} lists ${what}${assetName ? `, on ${assetName}` : ""}`,
    outcome: "succeeded",
    locator: path,
  };
}
