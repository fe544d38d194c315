/** Checks one package: fetches its metadata, assesses its new releases, and stores the outcome in one transaction. */
import { and, eq, isNull } from "drizzle-orm";
import { incrementCounter, type Store, tables } from "../../../db/mod.ts";
import { DAY_MS } from "../../base/mod.ts";
import { cleanText } from "../../base/redact/mod.ts";
import type { CandidateReason } from "../../contracts/mod.ts";
import { findImitatedPackage } from "../../detection/analyser/mod.ts";
import { type FeedContext, invalidResponse } from "../feeds/mod.ts";
import { candidateId, listCandidates } from "./candidates.ts";
import { fetchMetadata } from "./fetch-metadata.ts";
import type { PackageMetadata, PackageName, Release } from "./metadata.ts";
import { fetchProvenance } from "./pypi.ts";
import { candidateSeverity, findBaseline, findSignals } from "./signals.ts";
import { readWatch, saveWatch } from "./watchlist.ts";

const { candidates, dependencies, releases } = tables;

/** The first check of a package assesses only the releases that are at most this old. */
const RECENT_MS = 7 * DAY_MS;
const NEW_PACKAGE_MS = 90 * DAY_MS;
const MAX_RELEASES_PER_CHECK = 50;

export interface PackageCheck {
  missing: boolean;
  releases: number;
  /** The IDs of the new candidates. */
  candidates: string[];
}

interface Assessment {
  release: Release;
  baseline?: Release;
  reasons: CandidateReason[];
}

/** `inventory` holds the names of the ecosystem's packages that we depend on. */
export async function checkPackageReleases(
  context: FeedContext,
  named: PackageName,
  inventory: string[],
): Promise<PackageCheck> {
  const { store } = context;
  const { ecosystem } = named;
  const watch = readWatch(store, named);
  const response = await fetchMetadata(context, named, watch?.etag);
  const now = Date.now();
  const checked = { triedAt: now, checkedAt: now, problem: null };
  if (response.kind !== "body") {
    const missing = response.kind !== "unchanged";
    const gone = missing && { etag: null, problem: "Not in the registry" };
    store.write(() => saveWatch(store, named, { ...checked, ...gone }));
    return { missing, releases: 0, candidates: [] };
  }
  const metadata = response.body;
  if (metadata.releases.length === 0) throw invalidResponse(context, "its response holds no release with a date");

  const known = storedReleases(store, named);
  const listed = new Set(metadata.releases.map(({ version }) => version));
  const unlisted = [...known.values()].filter(({ version }) => !listed.has(version));
  // A version that npm has removed may have been the malicious one, so it is never the baseline for the next.
  if (ecosystem === "pypi") metadata.releases.push(...unlisted);
  metadata.releases.sort((a, b) => a.publishedAt - b.publishedAt);

  const horizon = watch?.horizon ?? now - RECENT_MS;
  const unseen = metadata.releases.filter(({ version }) => !known.has(version));
  const fresh = unseen.filter(({ publishedAt }) => publishedAt >= horizon);
  const owners = metadata.owners?.map((owner) => cleanText(owner, 100));
  let newOwners = owners?.filter((owner) => watch?.owners?.includes(owner) === false) ?? [];
  const imitates = findImitatedName(named, metadata, inventory);
  const assessments: Assessment[] = releasesToKeep(store, named, metadata)
    .filter((release) => release.publishedAt < horizon && !known.has(release.version))
    .map((release) => ({ release, reasons: [] }));
  for (const release of fresh.slice(0, MAX_RELEASES_PER_CHECK)) {
    const baseline = findBaseline(ecosystem, release, metadata.releases);
    if (baseline) await fetchProvenance(context, baseline);
    if (baseline?.attested) await fetchProvenance(context, release);
    const reasons = findSignals(release, { ...metadata, baseline, newOwners, imitates });
    // A look-alike name on its own is reported once, below, and not for every release.
    assessments.push({
      release,
      baseline,
      reasons: reasons.some(({ code }) => code !== "look_alike_name") ? reasons : [],
    });
    newOwners = [];
  }
  const last = assessments.at(-1);
  const reported = [...listCandidates(store, { package: named }), ...assessments].flatMap(({ reasons }) => reasons);
  if (last && imitates && !reported.some(({ code }) => code === "look_alike_name"))
    last.reasons = findSignals(last.release, {
      releases: [],
      removed: [],
      baseline: undefined,
      newOwners: [],
      imitates,
    });

  return store.write(() => {
    const hasBacklog = fresh.length > MAX_RELEASES_PER_CHECK;
    saveWatch(store, named, {
      ...checked,
      ...(hasBacklog ? { etag: null, checkedAt: null } : { etag: response.etag }),
      horizon,
      // A new owner counts as new until a release has been assessed with that owner.
      owners: (fresh.length > 0 ? (owners ?? watch?.owners) : (watch?.owners ?? owners)) ?? null,
    });
    return saveAssessments(store, named, assessments);
  });
}

function storedReleases({ db }: Store, { ecosystem, name }: PackageName): Map<string, Release> {
  const rows = db
    .select({ version: releases.version, publishedAt: releases.publishedAt, artifacts: releases.artifacts })
    .from(releases)
    .where(and(eq(releases.ecosystem, ecosystem), eq(releases.name, name)))
    .all();
  return new Map(rows.map((row) => [row.version, row]));
}

/** The only old releases that are stored: the latest one, and those that we depend on. */
function releasesToKeep(
  { db }: Store,
  { ecosystem, name }: PackageName,
  { releases: all }: PackageMetadata,
): Release[] {
  const rows = db
    .select({ version: dependencies.version })
    .from(dependencies)
    .where(and(eq(dependencies.ecosystem, ecosystem), eq(dependencies.name, name), isNull(dependencies.validTo)))
    .all();
  const pinned = new Set(rows.map(({ version }) => version));
  return all.filter((release) => release === all.at(-1) || pinned.has(release.version));
}

function findImitatedName(
  { ecosystem, name }: PackageName,
  metadata: PackageMetadata,
  inventory: string[],
): string | undefined {
  // An inventory has many legitimate names that are alike, such as safe-buffer and safer-buffer. So a package in it is
  // compared with the others only while it is new.
  const established =
    inventory.includes(name) && (metadata.releases[0]?.publishedAt ?? 0) < Date.now() - NEW_PACKAGE_MS;
  const scope = /^@[^/]+\//.exec(name)?.[0];
  const others = established ? [] : inventory.filter((other) => other !== name && !(scope && other.startsWith(scope)));
  return findImitatedPackage(ecosystem, name) ?? findImitatedPackage(ecosystem, name, others);
}

function saveAssessments(store: Store, named: PackageName, assessments: Assessment[]): PackageCheck {
  const now = Date.now();
  // Another process may have checked the same package meanwhile.
  const known = storedReleases(store, named);
  const result: PackageCheck = { missing: false, releases: 0, candidates: [] };
  for (const { release, baseline, reasons } of assessments) {
    const { version, publishedAt, artifacts } = release;
    if (known.has(version)) continue;
    known.set(version, release);
    const row = { ecosystem: named.ecosystem, name: named.name, version, publishedAt };
    const publisher = release.publisher && cleanText(release.publisher, 100);
    const seen = { ...row, publisher, artifacts, seenAt: now, revision: incrementCounter(store, "revision") };
    store.db.insert(releases).values(seen).run();
    result.releases++;
    if (reasons.length === 0) continue;
    const id = candidateId(named, version);
    const candidate = {
      id,
      baseline: baseline?.version,
      reasons,
      severity: candidateSeverity(reasons),
      state: "new" as const,
    };
    const times = { createdAt: now, updatedAt: now, revision: incrementCounter(store, "revision") };
    store.db
      .insert(candidates)
      .values({ ...row, ...candidate, ...times })
      .run();
    result.candidates.push(id);
  }
  return result;
}
