/** One look at one package: fetch its metadata, judge what is new, and store it all or nothing. */
import { and, eq } from "drizzle-orm";
import { nextCount, type Store, tables } from "../../../db/mod.ts";
import { DAY_MS, MIB } from "../../base/mod.ts";
import { cleanText } from "../../base/redact/mod.ts";
import type { CandidateReason } from "../../contracts/mod.ts";
import { imitated } from "../../detection/analyser/mod.ts";
import { brokenReply, getJson, type Visit } from "../feeds/mod.ts";
import { candidateId, listCandidates } from "./candidates.ts";
import type { Metadata, PackageName, Release } from "./metadata.ts";
import { isUnpublished, readPackument } from "./npm.ts";
import { askProvenance, readProject } from "./pypi.ts";
import { baselineOf, reasonsFor, severityOf } from "./signals.ts";
import { readWatch, saveWatch } from "./watchlist.ts";

const { releases, candidates } = tables;

/** How far back the first look judges. */
const RECENT_MS = 7 * DAY_MS;
const YOUNG_MS = 90 * DAY_MS;
const RELEASES_PER_LOOK = 50;
const PINNED = "SELECT version FROM dependencies WHERE ecosystem = ? AND name = ? AND valid_to IS NULL";

export interface Look {
  missing: boolean;
  releases: number;
  /** The IDs of the new ones. */
  candidates: string[];
}

interface Verdict {
  release: Release;
  baseline?: Release;
  reasons: CandidateReason[];
}

/** `inventory` holds the names of the ecosystem's packages that we depend on. */
export async function lookAt(visit: Visit, named: PackageName, inventory: string[]): Promise<Look> {
  const { store } = visit;
  const { ecosystem, name } = named;
  const watch = readWatch(store, named);
  const path = ecosystem === "npm" ? name.replace("/", "%2f") : `pypi/${name}/json`;
  const reply = await getJson(visit, { path, etag: watch?.etag, maxBytes: 64 * MIB });
  const now = Date.now();
  const checked = { triedAt: now, checkedAt: now, problem: null };
  if (reply.kind !== "body" || isUnpublished(reply.body)) {
    const missing = reply.kind !== "unchanged";
    const gone = missing && { etag: null, problem: "Not in the registry" };
    store.write(() => saveWatch(store, named, { ...checked, ...gone }));
    return { missing, releases: 0, candidates: [] };
  }
  const metadata = ecosystem === "npm" ? readPackument(reply.body) : readProject(reply.body, name);
  if (metadata.releases.length === 0) throw brokenReply(visit, "its reply holds no release with a date");

  const known = storedReleases(store, named);
  const listed = new Set(metadata.releases.map(({ version }) => version));
  const unlisted = [...known.values()].filter(({ version }) => !listed.has(version));
  // A version that npm has removed may have been the bad one, so it is no measure for the next.
  if (ecosystem === "pypi") metadata.releases.push(...unlisted);
  metadata.releases.sort((a, b) => a.publishedAt - b.publishedAt);

  const horizon = watch?.horizon ?? now - RECENT_MS;
  const unseen = metadata.releases.filter(({ version }) => !known.has(version));
  const fresh = unseen.filter(({ publishedAt }) => publishedAt >= horizon);
  const owners = metadata.owners?.map((owner) => cleanText(owner, 100));
  let newOwners = owners?.filter((owner) => watch?.owners?.includes(owner) === false) ?? [];
  const imitates = imitationOf(named, metadata, inventory);
  const verdicts: Verdict[] = landmarks(store, named, metadata)
    .filter((release) => release.publishedAt < horizon && !known.has(release.version))
    .map((release) => ({ release, reasons: [] }));
  for (const release of fresh.slice(0, RELEASES_PER_LOOK)) {
    const baseline = baselineOf(ecosystem, release, metadata.releases);
    if (baseline) await askProvenance(visit, baseline);
    if (baseline?.attested) await askProvenance(visit, release);
    const reasons = reasonsFor(release, { ...metadata, baseline, newOwners, imitates });
    // The name alone is told once, below, and not with every release.
    verdicts.push({
      release,
      baseline,
      reasons: reasons.some(({ code }) => code !== "look_alike_name") ? reasons : [],
    });
    newOwners = [];
  }
  const last = verdicts.at(-1);
  const told = [...listCandidates(store, { package: named }), ...verdicts].flatMap(({ reasons }) => reasons);
  if (last && imitates && !told.some(({ code }) => code === "look_alike_name"))
    last.reasons = reasonsFor(last.release, {
      releases: [],
      removed: [],
      baseline: undefined,
      newOwners: [],
      imitates,
    });

  return store.write(() => {
    const behind = fresh.length > RELEASES_PER_LOOK;
    saveWatch(store, named, {
      ...checked,
      ...(behind ? { etag: null, checkedAt: null } : { etag: reply.etag }),
      horizon,
      // A new owner stays new until a release has been judged with it.
      owners: (fresh.length > 0 ? (owners ?? watch?.owners) : (watch?.owners ?? owners)) ?? null,
    });
    return record(store, named, verdicts);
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

/** All that is kept of a package's history: its latest release, and those that we depend on. */
function landmarks({ sqlite }: Store, { ecosystem, name }: PackageName, { releases: all }: Metadata): Release[] {
  const pinned = new Set(sqlite.query(PINNED).values(ecosystem, name).flat());
  return all.filter((release) => release === all.at(-1) || pinned.has(release.version));
}

function imitationOf({ ecosystem, name }: PackageName, metadata: Metadata, inventory: string[]): string | undefined {
  // An inventory is full of honest neighbours, such as safe-buffer and safer-buffer, so within it only a newcomer counts.
  const established = inventory.includes(name) && (metadata.releases[0]?.publishedAt ?? 0) < Date.now() - YOUNG_MS;
  const scope = /^@[^/]+\//.exec(name)?.[0];
  const others = established ? [] : inventory.filter((other) => other !== name && !(scope && other.startsWith(scope)));
  return imitated(ecosystem, name) ?? imitated(ecosystem, name, others);
}

function record(store: Store, named: PackageName, verdicts: Verdict[]): Look {
  const now = Date.now();
  // Another process may have looked meanwhile.
  const known = storedReleases(store, named);
  const look: Look = { missing: false, releases: 0, candidates: [] };
  for (const { release, baseline, reasons } of verdicts) {
    const { version, publishedAt, artifacts } = release;
    if (known.has(version)) continue;
    known.set(version, release);
    const row = { ecosystem: named.ecosystem, name: named.name, version, publishedAt };
    const publisher = release.publisher && cleanText(release.publisher, 100);
    const seen = { ...row, publisher, artifacts, seenAt: now, revision: nextCount(store, "revision") };
    store.db.insert(releases).values(seen).run();
    look.releases++;
    if (reasons.length === 0) continue;
    const id = candidateId(named, version);
    const judged = { id, baseline: baseline?.version, reasons, severity: severityOf(reasons), state: "new" as const };
    const times = { createdAt: now, updatedAt: now, revision: nextCount(store, "revision") };
    store.db
      .insert(candidates)
      .values({ ...row, ...judged, ...times })
      .run();
    look.candidates.push(id);
  }
  return look;
}
