import { gt } from "drizzle-orm";
import { tables } from "../../../db/mod.ts";
import { formatTime } from "../../base/mod.ts";
import type { Registry } from "../../contracts/mod.ts";
import { addPackage } from "../packages.ts";
import { type BatchDraft, claimTimes, decidedAt, observedAt, type RevisionRange, toSummary } from "../records.ts";

const { releases, candidates } = tables;

const REGISTRY_NAMES: Record<Registry, string> = { npm: "npm", pypi: "PyPI" };

function packageIds(row: { ecosystem: Registry; name: string; version: string }): { id: string; version: string } {
  return { id: `pkg:${row.ecosystem}:${row.name}`, version: `pkgver:${row.ecosystem}:${row.name}@${row.version}` };
}

/** Each release, with its package, its registry and its files. */
export function readReleases({ store, records }: BatchDraft, { after, limit }: RevisionRange): number[] {
  const { revision } = releases;
  const rows = store.db.select().from(releases).where(gt(revision, after)).orderBy(revision).limit(limit).all();
  const { entities, relationships, events } = records;
  for (const row of rows) {
    const { ecosystem, publisher, seenAt } = row;
    const times = claimTimes(observedAt(seenAt, row.revision), Math.min(row.publishedAt, seenAt), seenAt);
    const [named, key] = [packageIds(row), `${row.name}@${row.version}`];
    const [id, registry] = [`release_event:${ecosystem}:${key}`, `registry:svc:${ecosystem}`];
    const [name, time] = [REGISTRY_NAMES[ecosystem], formatTime(row.publishedAt)];
    addPackage(records, named, times);
    const properties = { published_at: time, ...(publisher && { publisher }) };
    entities.push(
      { id: registry, type: "registry", name, source_record_id: ecosystem, hosted: { name }, ...times },
      { id, type: "release_event", source_record_id: key, properties, ...times },
    );
    relationships.push(
      { type: "PACKAGE_IN_REGISTRY", from: named.id, to: registry, ...times },
      { type: "VERSION_HAS_RELEASE_EVENT", from: named.version, to: id, ...times },
    );
    for (const { algorithm, digest } of row.artifacts) {
      const file = `artifact:${ecosystem}:${digest}`;
      entities.push({ id: file, type: "artifact", source_record_id: digest, properties: { algorithm }, ...times });
      relationships.push({ type: "VERSION_HAS_ARTIFACT", from: named.version, to: file, ...times });
    }
    const summary = toSummary(`${key} was published${publisher ? ` by ${publisher}` : ""}`);
    // The version needs no event of its own, because its timeline includes those of its release events.
    for (const entity_id of [id, named.id])
      events.push({ entity_id, type: "release.published", time, summary, properties: { package: named.version } });
  }
  return rows.map((row) => row.revision);
}

export function readCandidates({ store, records }: BatchDraft, { after, limit }: RevisionRange): number[] {
  const { revision } = candidates;
  const rows = store.db.select().from(candidates).where(gt(revision, after)).orderBy(revision).limit(limit).all();
  for (const row of rows) {
    const { severity, state } = row;
    const times = claimTimes(decidedAt(store, row.updatedAt, row.revision), row.createdAt, row.updatedAt);
    const [id, named, reasons] = [`candidate:svc:${row.id}`, packageIds(row), row.reasons.map(({ code }) => code)];
    const name = toSummary(`${row.name}@${row.version}: ${reasons.join(", ").replaceAll("_", " ")}`);
    const properties = { severity, state, reasons };
    records.entities.push({
      id,
      type: "candidate",
      name,
      aliases: [row.id],
      source_record_id: row.id,
      properties,
      ...times,
    });
    records.relationships.push({ type: "CANDIDATE_ON_VERSION", from: id, to: named.version, ...times });
    const event = { type: "candidate.raised", time: formatTime(row.createdAt), summary: name };
    for (const entity_id of [id, named.version, named.id])
      records.events.push({ ...event, entity_id, properties: { candidate: id, severity, reasons } });
  }
  return rows.map((row) => row.revision);
}
