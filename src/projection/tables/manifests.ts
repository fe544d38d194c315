import { basename, isAbsolute } from "node:path";
import { eq, gt } from "drizzle-orm";
import { tables } from "../../../db/mod.ts";
import { addPackage } from "../packages.ts";
import { type BatchDraft, type RevisionRange, shorten } from "../records.ts";
import { permanentTimes, selectCombinedWindow, type ValidityWindow, validityTimes } from "../validity.ts";

const { manifests, repositories } = tables;

interface Row extends ValidityWindow {
  manifest: string;
  repository: string | null;
  ecosystem: string;
  name: string;
  version: string;
  dev: number | null;
  direct: number | null;
  revision: number;
}

const DEPENDENCIES = `
  SELECT m.entity AS manifest, m.repository, d.ecosystem, d.name, d.version, d.dev, d.direct,
    d.valid_from AS validFrom, d.last_seen AS lastSeen, d.valid_to AS validTo, d.revision
  FROM dependencies d JOIN manifests m ON m.id = d.manifest_id WHERE d.revision > ? ORDER BY d.revision LIMIT ?`;
const IN_REPOSITORY = `
  SELECT ${selectCombinedWindow("d")} FROM dependencies d CROSS JOIN manifests m ON m.id = d.manifest_id
  WHERE d.ecosystem = ? AND d.name = ? AND d.version = ? AND m.repository = ?`;

/** Manifests, each with its repository and the asset that it is on. */
export function readManifests({ store, records }: BatchDraft, { after, limit }: RevisionRange): number[] {
  const rows = store.db
    .select({ row: manifests, project: repositories })
    .from(manifests)
    .leftJoin(repositories, eq(repositories.entity, manifests.repository))
    .where(gt(manifests.revision, after))
    .orderBy(manifests.revision)
    .limit(limit)
    .all();
  for (const { row, project } of rows) {
    const { entity: id, asset, format, revision } = row;
    const window = { ...row, validFrom: row.firstSeen };
    const times = validityTimes(window, revision);
    const projectName = project && (isAbsolute(project.name) ? basename(project.name) : project.name);
    records.entities.push({
      id,
      type: "manifest",
      name: shorten(projectName ? `${projectName}/${row.file}` : row.path),
      source_record_id: String(row.id),
      properties: { format, path: shorten(row.path) },
      ...times,
    });
    if (asset !== null) records.relationships.push({ type: "MANIFEST_ON_ASSET", from: id, to: asset, ...times });
    if (!project) continue;
    records.entities.push({
      id: project.entity,
      type: "repository",
      name: shorten(project.name),
      source_record_id: String(project.id),
      ...permanentTimes(window, revision),
    });
    records.relationships.push({ type: "REPOSITORY_HAS_MANIFEST", from: project.entity, to: id, ...times });
  }
  return rows.map(({ row }) => row.revision);
}

/** What each manifest declares, and for how long. */
export function readDependencies(
  { store: { sqlite }, records }: BatchDraft,
  { after, limit }: RevisionRange,
): number[] {
  const rows = sqlite.query<Row, [number, number]>(DEPENDENCIES).all(after, limit);
  for (const row of rows) {
    const { manifest, repository, ecosystem, name, revision } = row;
    const id = `pkg:${ecosystem}:${name}`;
    const version = row.version === "" ? undefined : `pkgver:${ecosystem}:${name}@${row.version}`;
    addPackage(records, { id, version }, permanentTimes(row, revision));
    const flags = (["dev", "direct"] as const).filter((flag) => row[flag] !== null);
    records.relationships.push({
      type: "MANIFEST_DECLARES_DEPENDENCY",
      from: manifest,
      to: version ?? id,
      properties: flags.length > 0 ? Object.fromEntries(flags.map((flag) => [flag, row[flag] === 1])) : undefined,
      ...validityTimes(row, revision),
    });
    if (version === undefined || repository === null) continue;
    const span =
      sqlite.query<ValidityWindow, string[]>(IN_REPOSITORY).get(ecosystem, name, row.version, repository) ?? row;
    const type = "REPOSITORY_DEPENDS_ON_VERSION";
    records.relationships.push({ type, from: repository, to: version, ...validityTimes(span, revision) });
  }
  return rows.map(({ revision }) => revision);
}
