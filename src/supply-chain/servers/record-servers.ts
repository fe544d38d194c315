/** Keeps `agent_servers` and the inventory in step with what scans found in the agents' settings. */
import { statSync } from "node:fs";
import { and, eq, isNull, lt, max } from "drizzle-orm";
import { incrementCounter, readMeta, readNumber, type Store, tables, writeMeta } from "../../../db/mod.ts";
import { DAY_MS } from "../../base/mod.ts";
import { type ConfiguredItemRow, listConfiguredItems } from "../../findings/mod.ts";
import { idKey } from "../../ontology/mod.ts";
import type { AdvisoryPackage } from "../advisories/mod.ts";
import { AGENT_SETTINGS, closeManifest, needsRenewal, recordInventory } from "../inventory/mod.ts";
import { recountCallsSince } from "./count-calls.ts";
import { type Identity, identify } from "./identity.ts";

const { agentServers, configuredItems, manifests } = tables;

type ServerRow = typeof agentServers.$inferSelect;
type Server = Identity & { item: ConfiguredItemRow };

const isOpen = isNull(agentServers.validTo);

/** The revision that is now recorded, if there was anything to do. A row is renewed only while scans still run. */
function findDueRevision(store: Store): number | undefined {
  const latest =
    store.db
      .select({ revision: max(configuredItems.revision) })
      .from(configuredItems)
      .get()?.revision ?? 0;
  const isOld = and(isOpen, lt(agentServers.lastSeen, readNumber(store, "last_run_at") - DAY_MS));
  const isDue =
    latest > readNumber(store, "servers_revision") || store.db.select().from(agentServers).where(isOld).get();
  return isDue ? latest : undefined;
}

/** A scan may come long after the change, and the calls in between went to the new server. */
function changeTime(file: string | undefined, now: number): number {
  try {
    return Math.min(now, Math.floor(statSync(file ?? "").ctimeMs));
  } catch {
    return now;
  }
}

function isRowOf(row: ServerRow, { item, entity, version, wanted }: Server): boolean {
  return row.item === item.id && row.entity === entity && row.version === version && row.wanted === wanted;
}

function saveServers(store: Store, servers: Server[], now: number): void {
  const { db } = store;
  const open = db.select().from(agentServers).where(isOpen).all();
  const update = ({ id }: ServerRow, change: Partial<ServerRow>): void => {
    const revision = incrementCounter(store, "revision");
    db.update(agentServers)
      .set({ ...change, revision })
      .where(eq(agentServers.id, id))
      .run();
  };
  const changes: number[] = [];
  for (const row of open.filter((row) => !servers.some((server) => isRowOf(row, server)))) {
    const item = db.select().from(configuredItems).where(eq(configuredItems.id, row.item)).get();
    const validTo = Math.max(row.validFrom, changeTime(item?.file, now));
    update(row, { validTo });
    changes.push(validTo);
  }
  for (const server of servers) {
    const { item, ...identity } = server;
    const row = open.find((other) => isRowOf(other, server));
    const seen = { enabled: item.enabled, lastSeen: Math.max(now, row?.lastSeen ?? 0) };
    if (!row) {
      const replaced = open.filter((other) => other.item === item.id).map(({ validFrom }) => validFrom + 1);
      const validFrom = Math.max(changeTime(item.file, now), ...replaced);
      const revision = incrementCounter(store, "revision");
      db.insert(agentServers)
        .values({ ...identity, ...seen, item: item.id, validFrom, revision })
        .run();
      changes.push(validFrom);
    } else if (row.enabled !== item.enabled || needsRenewal(row, now)) update(row, seen);
  }
  if (changes.length > 0) recountCallsSince(store, Math.min(...changes));
}

function packageOf({ entity }: Server): AdvisoryPackage {
  return { ecosystem: entity.split(":")[1] ?? "", name: idKey(entity) };
}

/** Each settings file that names a package is a manifest. */
function saveManifests(store: Store, servers: Server[], now: number): void {
  const packaged = servers.filter(({ entity }) => entity.startsWith("pkg:"));
  const byFile = Map.groupBy(packaged, ({ item }) => item.file);
  const read = Array.from(byFile, ([path, own]) => ({
    path,
    format: AGENT_SETTINGS,
    packages: own.map((server) => ({ ...packageOf(server), version: server.version ?? undefined, direct: true })),
  }));
  if (read.length > 0) recordInventory(store, read, { now });
  const open = and(eq(manifests.format, AGENT_SETTINGS), isNull(manifests.validTo));
  for (const row of store.db.select().from(manifests).where(open).all())
    if (!byFile.has(row.path)) closeManifest(store, row, now);
}

/** Returns the unpinned packages, whose range may have changed unseen by the inventory. Call it inside `store.write`. */
export function recordServers(store: Store): AdvisoryPackage[] {
  const [revision, now] = [findDueRevision(store), Date.now()];
  if (revision === undefined) return [];
  const assetKey = readMeta(store, "asset_key") ?? "";
  const servers = listConfiguredItems(store).flatMap((item) =>
    identify(item, assetKey).map((identity) => ({ ...identity, item })),
  );
  saveManifests(store, servers, now);
  writeMeta(store, "servers_revision", revision);
  saveServers(store, servers, now);
  return servers.filter(({ target, version }) => target === null && version === null).map(packageOf);
}
