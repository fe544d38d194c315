import { basename, isAbsolute } from "node:path";
import { and, eq, getTableColumns, gt, sql } from "drizzle-orm";
import { perStore, tables } from "../../../db/mod.ts";
import { addPackage } from "../packages.ts";
import { type BatchDraft, type RevisionRange, toSummary } from "../records.ts";
import { permanentTimes, selectCombinedWindow, validityTimes } from "../validity.ts";

const { dependencies, manifests, repositories } = tables;

// A cross join, so that SQLite starts from the index of dependencies by package.
const windowInRepository = perStore(({ db }) =>
  db
    .select(selectCombinedWindow(dependencies))
    .from(dependencies)
    .crossJoin(manifests)
    .where(
      and(
        eq(manifests.id, dependencies.manifestId),
        eq(dependencies.ecosystem, sql.placeholder("ecosystem")),
        eq(dependencies.name, sql.placeholder("name")),
        eq(dependencies.version, sql.placeholder("version")),
        eq(manifests.repository, sql.placeholder("repository")),
      ),
    )
    .prepare(),
);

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
      name: toSummary(projectName ? `${projectName}/${row.file}` : row.path),
      source_record_id: String(row.id),
      properties: { format, path: toSummary(row.path) },
      ...times,
    });
    if (asset !== null) records.relationships.push({ type: "MANIFEST_ON_ASSET", from: id, to: asset, ...times });
    if (!project) continue;
    records.entities.push({
      id: project.entity,
      type: "repository",
      name: toSummary(project.name),
      source_record_id: String(project.id),
      ...permanentTimes(window, revision),
    });
    records.relationships.push({ type: "REPOSITORY_HAS_MANIFEST", from: project.entity, to: id, ...times });
  }
  return rows.map(({ row }) => row.revision);
}

/** What each manifest declares, and for how long. */
export function readDependencies({ store, records }: BatchDraft, { after, limit }: RevisionRange): number[] {
  const rows = store.db
    .select({ ...getTableColumns(dependencies), manifest: manifests.entity, repository: manifests.repository })
    .from(dependencies)
    .innerJoin(manifests, eq(manifests.id, dependencies.manifestId))
    .where(gt(dependencies.revision, after))
    .orderBy(dependencies.revision)
    .limit(limit)
    .all();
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
      properties: flags.length > 0 ? Object.fromEntries(flags.map((flag) => [flag, row[flag]])) : undefined,
      ...validityTimes(row, revision),
    });
    if (version === undefined || repository === null) continue;
    const span = windowInRepository(store).get({ ecosystem, name, version: row.version, repository }) ?? row;
    const type = "REPOSITORY_DEPENDS_ON_VERSION";
    records.relationships.push({ type, from: repository, to: version, ...validityTimes(span, revision) });
  }
  return rows.map(({ revision }) => revision);
}
