import { and, eq, gt, sql } from "drizzle-orm";
import { perStore, tables } from "../../../db/mod.ts";
import { formatTime } from "../../base/mod.ts";
import type { BatchDraft, RevisionRange } from "../records.ts";
import { permanentTimes, selectCombinedWindow, validityTimes } from "../validity.ts";

const { builds } = tables;

const deploymentWindow = perStore(({ db }) =>
  db
    .select(selectCombinedWindow(builds))
    .from(builds)
    .where(
      and(
        eq(builds.asset, sql.placeholder("asset")),
        eq(builds.artifact, sql.placeholder("artifact")),
        eq(builds.deployed, true),
      ),
    )
    .prepare(),
);

/**
 * Builds with their artifacts and deployments. A build is linked to the manifests that it was made from, and not to
 * their repository, because a version that is only in someone's checkout has not reached production.
 */
export function readBuilds({ store, records, assetKey }: BatchDraft, { after, limit }: RevisionRange): number[] {
  const { entities, relationships, events } = records;
  const { db } = store;
  const rows = db.select().from(builds).where(gt(builds.revision, after)).orderBy(builds.revision).limit(limit).all();
  for (const row of rows) {
    const { name, repository, asset, revision } = row;
    const [permanent, times] = [permanentTimes(row, revision), validityTimes(row, revision)];
    // CI systems count builds for each repository.
    const build = `${repository.replace(/^repository/, "build")}#${name}`;
    const artifact = `artifact:svc:${row.artifact}`;
    entities.push(
      { id: build, type: "build", name, source_record_id: name, properties: { repository }, ...permanent },
      { id: artifact, type: "artifact", source_record_id: row.artifact, ...permanent },
    );
    relationships.push({ type: "BUILD_PRODUCES_ARTIFACT", from: build, to: artifact, ...permanent });
    for (const to of row.manifests) relationships.push({ type: "BUILD_FROM_REPOSITORY", from: build, to, ...times });
    if (!row.deployed) continue;

    const id = `deployment:svc:${assetKey}-${row.id}`;
    const span = deploymentWindow(store).get({ asset, artifact: row.artifact }) ?? row;
    entities.push({
      id,
      type: "deployment",
      name: `Deployment of build ${name}`,
      source_record_id: String(row.id),
      properties: { repository, build },
      ...times,
    });
    relationships.push(
      { type: "DEPLOYMENT_OF_ARTIFACT", from: id, to: artifact, ...times },
      { type: "DEPLOYMENT_TO_ASSET", from: id, to: asset, ...times },
      { type: "ARTIFACT_DEPLOYED_TO_ASSET", from: artifact, to: asset, ...validityTimes(span, revision) },
    );
    const event = { id, type: "build.deployed", time: formatTime(row.validFrom), summary: `Deployed ${build}` };
    for (const entity_id of [id, asset]) events.push({ ...event, entity_id });
  }
  return rows.map(({ revision }) => revision);
}
