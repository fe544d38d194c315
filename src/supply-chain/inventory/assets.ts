import { and, count, desc, eq, exists, inArray, isNull, ne, type SQL, sql } from "drizzle-orm";
import { type Store, tables } from "../../../db/mod.ts";
import { appendAudit } from "../../audit/mod.ts";
import { formatTime, SEVERITIES, UsageError } from "../../base/mod.ts";
import { cleanText } from "../../base/redact/mod.ts";
import type { Asset, AssetChange, AssetView, Deployment } from "../../contracts/mod.ts";
import { isOwnerName, ownerId } from "../../ontology/mod.ts";
import { type AssetName, findAssetRow, listAssetNames, thisMachine, touchAsset } from "./asset-rows.ts";

const { builds, dependencies, findings, manifests, packageFindings, repositories } = tables;

const MAX_ACTOR_LENGTH = 100;
const MAX_WORST_FINDINGS = 10;
const OWNERS = ["owner", "team"] as const;
const FIELDS = [...OWNERS, "criticality", "exposure"] as const;

const { ecosystem, name: packageName, version } = dependencies;

/** The packages that are on the asset now, and that also meet `condition`. */
function selectPackages({ db }: Store, asset: string, condition?: SQL) {
  return db
    .selectDistinct({ ecosystem, name: packageName, version })
    .from(dependencies)
    .innerJoin(manifests, eq(manifests.id, dependencies.manifestId))
    .where(and(eq(manifests.asset, asset), isNull(dependencies.validTo), condition));
}

/**
 * For `findings` joined to `packageFindings`. A finding about the inventory belongs to each asset that has that version,
 * and any other finding belongs to this machine.
 */
function isOpenOn(store: Store, asset: string): SQL | undefined {
  const isSameVersion = and(
    eq(ecosystem, packageFindings.ecosystem),
    eq(packageName, packageFindings.name),
    eq(version, packageFindings.version),
  );
  const isAboutInventory = sql`${packageFindings.findingId} IS NOT NULL AND ${packageFindings.sessionId} IS NULL`;
  const hasVersion = exists(selectPackages(store, asset, isSameVersion));
  return and(
    ne(findings.status, "closed"),
    inArray(findings.disposition, ["unreviewed", "true_positive"]),
    sql`iif(${isAboutInventory}, ${hasVersion}, ${Number(asset === thisMachine(store).id)})`,
  );
}

function listDeployments({ db }: Store, asset: string): Deployment[] {
  return db
    .select({ repository: repositories.name, build: builds.name, artifact: builds.artifact, since: builds.validFrom })
    .from(builds)
    .innerJoin(repositories, eq(repositories.entity, builds.repository))
    .where(and(eq(builds.asset, asset), eq(builds.deployed, true), isNull(builds.validTo)))
    .orderBy(repositories.name)
    .all()
    .map((deployment) => ({ ...deployment, since: formatTime(deployment.since) }));
}

export function readAsset(store: Store, { id, name }: AssetName): Asset {
  const { db } = store;
  const row = findAssetRow(store, id);
  const open = db
    .select({ severity: findings.severity, total: count() })
    .from(findings)
    .leftJoin(packageFindings, eq(packageFindings.findingId, findings.id))
    .where(isOpenOn(store, id))
    .groupBy(findings.severity)
    .all();
  return {
    id,
    name,
    this_machine: id === thisMachine(store).id,
    owner: row?.owner ?? null,
    team: row?.team ?? null,
    criticality: row?.criticality ?? null,
    exposure: row?.exposure ?? null,
    packages: db.select({ total: count() }).from(selectPackages(store, id).as("packages")).get()?.total ?? 0,
    open_findings: Object.fromEntries(
      SEVERITIES.map((level) => [level, open.find(({ severity }) => severity === level)?.total ?? 0]),
    ),
    deployments: listDeployments(store, id),
  };
}

/** An asset's most severe open findings, and among equals the latest. */
export function listWorstFindings(store: Store, asset: string): Pick<AssetView, "findings" | "findings_truncated"> {
  const { id, title, severity, lastSeen } = findings;
  const rows = store.db
    .select({ id, title, severity, lastSeen })
    .from(findings)
    .leftJoin(packageFindings, eq(packageFindings.findingId, id))
    .where(isOpenOn(store, asset))
    .orderBy(sql`instr(${SEVERITIES.join()}, ${severity})`, desc(lastSeen), id)
    .limit(MAX_WORST_FINDINGS + 1)
    .all();
  return {
    findings: rows
      .slice(0, MAX_WORST_FINDINGS)
      .map(({ lastSeen, ...row }) => ({ ...row, last_seen: formatTime(lastSeen) })),
    ...(rows.length > MAX_WORST_FINDINGS && { findings_truncated: true }),
  };
}

/** This machine, and then the others by name. */
export function listAssets(store: Store): Asset[] {
  return store.read(() => listAssetNames(store).map((asset) => readAsset(store, asset)));
}

/**
 * Normalises the name of an owner or a team. The name may be sent to the edge, so anything that could be a path is
 * refused.
 */
export function parseOwnerName(typed: string): string {
  const name = typed.normalize().trim().replace(/\s+/g, " ");
  if (isOwnerName(name) && isOwnerName(name.toLowerCase())) return name;
  throw new UsageError(
    "An owner or a team is a name or an e-mail address: up to 80 letters, digits, spaces and . , ' ( ) & + _ @ -, and no secret.",
  );
}

/**
 * Changes the given fields, with an entry in the audit trail for each. Names must have come through `parseOwnerName`.
 */
export function setAsset(store: Store, asset: AssetName, change: AssetChange & { actor: string }): void {
  store.write(() => {
    const row = findAssetRow(store, asset.id);
    const changed = FIELDS.filter((field) => change[field] !== undefined && change[field] !== (row?.[field] ?? null));
    if (changed.length === 0) return;
    const values: AssetChange = Object.fromEntries(changed.map((field) => [field, change[field]]));
    const ownerIds = (from: AssetChange = {}): string[] =>
      OWNERS.flatMap((type) => (from[type] ? [ownerId(type, from[type])] : []));
    const current = ownerIds({ ...row, ...values });
    const formerOwners = [...new Set([...(row?.formerOwners ?? []), ...ownerIds(row)])].filter(
      (id) => !current.includes(id),
    );
    touchAsset(store, asset, Date.now(), { ...values, formerOwners });
    for (const field of changed) {
      const detail = { from: row?.[field] ?? null, to: change[field] };
      const actor = cleanText(change.actor, MAX_ACTOR_LENGTH);
      appendAudit(store, { actor, action: `asset.${field}`, subject: asset.id, detail });
    }
  });
}
