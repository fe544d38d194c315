import type { Store } from "../../../db/mod.ts";
import { appendAudit } from "../../audit/mod.ts";
import { formatTime, SEVERITIES, type Severity, UsageError } from "../../base/mod.ts";
import { cleanText } from "../../base/redact/mod.ts";
import type { Asset, AssetChange, Deployment, OpenFinding } from "../../contracts/mod.ts";
import { isOwnerName, ownerId } from "../../ontology/mod.ts";
import { type AssetName, findAssetRow, listAssetNames, thisMachine, touchAsset } from "./asset-rows.ts";

const MAX_ACTOR_LENGTH = 100;
const MAX_WORST_FINDINGS = 10;
const OWNERS = ["owner", "team"] as const;
const FIELDS = [...OWNERS, "criticality", "exposure"] as const;

const OPEN = "dependencies d JOIN manifests m ON m.id = d.manifest_id WHERE m.asset = ?1 AND d.valid_to IS NULL";
const PACKAGES = `SELECT count(*) AS total FROM (SELECT DISTINCT d.ecosystem, d.name, d.version FROM ${OPEN})`;
// A finding about the inventory is on each asset that has the version. Any other is this machine's.
const STANDING = `
  findings f LEFT JOIN package_findings p ON p.finding_id = f.id
  WHERE f.status != 'closed' AND f.disposition IN ('unreviewed', 'true_positive') AND iif(
    p.finding_id IS NULL OR p.session_id IS NOT NULL, ?2,
    EXISTS (SELECT 1 FROM ${OPEN} AND d.ecosystem = p.ecosystem AND d.name = p.name AND d.version = p.version))`;
const FINDINGS = `SELECT f.severity, count(*) AS total FROM ${STANDING} GROUP BY f.severity`;
const WORST = `
  SELECT f.id, f.title, f.severity, f.last_seen FROM ${STANDING}
  ORDER BY instr('${SEVERITIES}', f.severity), f.last_seen DESC, f.id LIMIT ${MAX_WORST_FINDINGS}`;
const DEPLOYMENTS = `
  SELECT r.name AS repository, b.name AS build, b.artifact, b.valid_from AS since
  FROM builds b JOIN repositories r ON r.entity = b.repository
  WHERE b.asset = ? AND b.deployed AND b.valid_to IS NULL ORDER BY r.name`;

export function readAsset(store: Store, { id, name }: AssetName): Asset {
  const { sqlite } = store;
  const row = findAssetRow(store, id);
  const isThisMachine = id === thisMachine(store).id;
  const open = sqlite.query<{ severity: Severity; total: number }, [string, boolean]>(FINDINGS).all(id, isThisMachine);
  const deployments = sqlite.query<Omit<Deployment, "since"> & { since: number }, [string]>(DEPLOYMENTS).all(id);
  return {
    id,
    name,
    this_machine: isThisMachine,
    owner: row?.owner ?? null,
    team: row?.team ?? null,
    criticality: row?.criticality ?? null,
    exposure: row?.exposure ?? null,
    packages: sqlite.query<{ total: number }, [string]>(PACKAGES).get(id)?.total ?? 0,
    open_findings: Object.fromEntries(
      SEVERITIES.map((level) => [level, open.find(({ severity }) => severity === level)?.total ?? 0]),
    ),
    deployments: deployments.map((deployment) => ({ ...deployment, since: formatTime(deployment.since) })),
  };
}

/** The first of an asset's open findings: the most severe, and among equals the latest. */
export function listWorstFindings(store: Store, id: string): OpenFinding[] {
  return store.sqlite
    .query<Omit<OpenFinding, "last_seen"> & { last_seen: number }, [string, boolean]>(WORST)
    .all(id, id === thisMachine(store).id)
    .map((finding) => ({ ...finding, last_seen: formatTime(finding.last_seen) }));
}

/** This machine, and then the others by name. */
export function listAssets(store: Store): Asset[] {
  return store.read(() => listAssetNames(store).map((asset) => readAsset(store, asset)));
}

/** An owner's or a team's name as it is kept. It may leave the machine, so it has no room for a path. */
export function parseOwnerName(typed: string): string {
  const name = typed.normalize().trim().replace(/\s+/g, " ");
  if (isOwnerName(name) && isOwnerName(name.toLowerCase())) return name;
  throw new UsageError(
    "An owner or a team is a name or an e-mail address: up to 80 letters, digits, spaces and . , ' ( ) & + _ @ -, and no secret.",
  );
}

/** Changes the given fields, with an entry in the audit trail for each. Names must have passed `parseOwnerName`. */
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
