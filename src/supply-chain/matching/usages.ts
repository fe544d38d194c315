/**
 * Where a package is used. Each version has one usage for the whole inventory, and one for each session that installed
 * it.
 */

import { and, eq, isNull, sql } from "drizzle-orm";
import { perStore, readMeta, type Store, tables } from "../../../db/mod.ts";
import { sha256 } from "../../base/hash/mod.ts";
import type { RaisedEvidence } from "../../findings/mod.ts";
import { type AdvisoryPackage, packageId } from "../advisories/mod.ts";
import { AGENT_SETTINGS } from "../inventory/mod.ts";

const { agentServers, assets, dependencies, installs, manifests, sessions } = tables;

/** An install whose version is not known. */
export interface UnpinnedInstall {
  time: number;
  wanted: string | null;
}

export interface PackageUsage extends AdvisoryPackage {
  /** Empty when it is not known. */
  version: string;
  session: { row: number; runtime: string; id: string; key: string | null } | undefined;
  /** Leaves out the calls that may have run a local copy and not fetched the package. */
  installs: UnpinnedInstall[];
  evidence: RaisedEvidence[];
  /** The IDs of the repositories and assets that have it. */
  places: string[];
  confirmedAt?: number;
  /** From when an agent has fetched whichever version was the newest, each time that it started. */
  floatingSince?: number;
}

const statements = perStore(({ db }) => {
  const [ecosystem, name] = [sql.placeholder("ecosystem"), sql.placeholder("name")];
  const { entity, repository, asset, path, format, lastSeen } = manifests;
  const { version, time, wanted, maybeLocal, outcome, tool, summary, locator } = installs;
  return {
    selectDependencies: db
      .select({
        ...{ version: dependencies.version, time: dependencies.validFrom, dev: dependencies.dev },
        ...{ entity, repository, asset, assetName: assets.name, path, format, lastSeen },
      })
      .from(dependencies)
      .innerJoin(manifests, eq(manifests.id, dependencies.manifestId))
      .leftJoin(assets, eq(assets.entity, asset))
      .where(and(eq(dependencies.ecosystem, ecosystem), eq(dependencies.name, name), isNull(dependencies.validTo)))
      .orderBy(manifests.id)
      .prepare(),
    selectRanges: db
      .selectDistinct({ wanted: agentServers.wanted })
      .from(agentServers)
      .where(
        and(eq(agentServers.entity, sql.placeholder("id")), isNull(agentServers.version), isNull(agentServers.validTo)),
      )
      .prepare(),
    selectInstalls: db
      .select({
        ...{ version, id: installs.eventId, time, wanted, maybeLocal, outcome, tool, summary, locator },
        session: { row: sessions.id, runtime: sessions.runtime, id: sessions.session, key: sessions.key },
      })
      .from(installs)
      .innerJoin(sessions, eq(sessions.id, installs.sessionId))
      .where(and(eq(installs.ecosystem, ecosystem), eq(installs.name, name)))
      .orderBy(time, installs.eventId)
      .prepare(),
  };
});

type DependencyRow = ReturnType<ReturnType<typeof statements>["selectDependencies"]["all"]>[number];

export function findUsages(store: Store, named: AdvisoryPackage): PackageUsage[] {
  const machine = `asset:edge:${readMeta(store, "asset_key")}`;
  const { selectDependencies, selectInstalls, selectRanges } = statements(store);
  const [listed, installed] = [selectDependencies.all({ ...named }), selectInstalls.all({ ...named })];
  const usages: PackageUsage[] = [];
  for (const [version, rows] of Map.groupBy(listed, (row) => row.version)) {
    const places = rows.flatMap(({ repository, asset }) => [asset ?? machine, ...(repository ? [repository] : [])]);
    const confirmedAt = Math.max(...rows.map(({ lastSeen }) => lastSeen));
    const evidence = rows.map((row) => manifestEvidence(named, row));
    const floating = rows.filter(({ format }) => version === "" && format === AGENT_SETTINGS).map(({ time }) => time);
    usages.push({
      ...named,
      version,
      session: undefined,
      installs: floating.flatMap((time) =>
        selectRanges.all({ id: packageId({ ...named, version }) }).map(({ wanted }) => ({ time, wanted })),
      ),
      floatingSince: floating.length > 0 ? Math.min(...floating) : undefined,
      evidence,
      places: [...new Set(places)],
      confirmedAt,
    });
  }
  for (const rows of Map.groupBy(installed, ({ session, version }) => `${session.row} ${version}`).values()) {
    const [{ version, session }] = rows as [(typeof rows)[number]];
    usages.push({
      ...named,
      version,
      session,
      installs: rows.filter(({ maybeLocal }) => !maybeLocal),
      evidence: rows.map(({ id, time, tool, summary, outcome, locator }) => {
        return { id, kind: "call", time, tool, summary, outcome, locator };
      }),
      places: [machine],
    });
  }
  return usages;
}

function manifestEvidence({ ecosystem, name }: AdvisoryPackage, row: DependencyRow): RaisedEvidence {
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
