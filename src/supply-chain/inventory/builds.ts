import { and, eq } from "drizzle-orm";
import { incrementCounter, tables } from "../../../db/mod.ts";
import { sha256Stream } from "../../base/hash/mod.ts";
import { messageOf, SecopsError, UsageError, visible } from "../../base/mod.ts";
import { redactIdentifier } from "../../base/redact/mod.ts";
import type { Recording } from "./manifest-rows.ts";
import { needsRenewal } from "./renewal.ts";

const { builds } = tables;

/** A hash on its own, after its algorithm's name, or at the end of a container image's reference. */
const HASH = /^(?:(?:\S+@)?(?:sha-?\d{1,3}|md5|blake2b|blake3):)?([\da-f]{32,128})$/i;

export interface Build {
  name: string;
  /** The artifact's hash, in lower-case hex. */
  artifact: string;
}

/** Checks a CI build's name and artifact. The artifact is either a hash, or a file whose SHA-256 is taken. */
export async function parseBuild(typed: string, artifact: string): Promise<Build> {
  const name = typed.trim();
  if (!/^[^\p{C}\p{Zl}\p{Zp}]{1,128}$/u.test(name) || redactIdentifier(name) !== name) {
    throw new UsageError("Cannot use that for --build: it takes up to 128 printable characters, and no secret.");
  }
  const hash = HASH.exec(artifact.trim())?.[1];
  if (hash) return { name, artifact: hash.toLowerCase() };
  const file = Bun.file(artifact);
  if (!(await file.stat().catch(() => undefined))?.isFile()) {
    throw new UsageError(`Cannot use "${visible(artifact)}" for --artifact: it is neither a file nor a hash in hex.`);
  }
  try {
    return { name, artifact: await sha256Stream(file.stream()) };
  } catch (cause) {
    throw new SecopsError(`Cannot read the artifact ${visible(artifact)}: ${messageOf(cause)}`, { cause });
  }
}

/** Records the build for each repository that was just read, and returns how many earlier builds it replaced. */
export function recordBuild({ store, asset, now, seen }: Recording, build: Build, deployed: boolean): number {
  let ended = 0;
  for (const [repository, read] of Map.groupBy(seen.values(), (manifest) => manifest.repository)) {
    if (repository === null) continue;
    const sameTarget = and(eq(builds.asset, asset), eq(builds.repository, repository), eq(builds.deployed, deployed));
    const earlier = store.db.select().from(builds).where(sameTarget).all();
    const time = earlier.reduce((latest, row) => Math.max(latest, row.lastSeen, row.validTo ?? 0), now);
    const same = earlier.find(({ name, artifact }) => name === build.name && artifact === build.artifact);
    for (const { id } of earlier.filter((row) => row !== same && row.validTo === null)) {
      const closed = { validTo: time, revision: incrementCounter(store, "revision") };
      store.db.update(builds).set(closed).where(eq(builds.id, id)).run();
      ended++;
    }
    const open = same?.validTo === null ? same : undefined;
    const manifests = [...new Set([...(same?.manifests ?? []), ...read.map(({ entity }) => entity)])];
    if (open && manifests.length === open.manifests.length && !needsRenewal(open, now)) continue;
    const times = { validFrom: open?.validFrom ?? time, lastSeen: time, validTo: null };
    const set = { manifests, ...times, revision: incrementCounter(store, "revision") };
    store.db
      .insert(builds)
      .values({ id: same?.id, ...build, repository, asset, deployed, ...set })
      .onConflictDoUpdate({ target: builds.id, set })
      .run();
  }
  return ended;
}
