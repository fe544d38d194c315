/** Parses a packument, which is npm's full metadata document for a package. */

import { sha256 } from "../../base/hash/mod.ts";
import { fieldsOf } from "../../base/mod.ts";
import { createBudget, eachValue, fields, keepIf, prune, SCALAR } from "../../base/parsing/mod.ts";
import type { Artifact } from "../../contracts/mod.ts";
import { optionalTime } from "../advisories/mod.ts";
import {
  canonicalVersion,
  countRelease,
  type MetadataReader,
  nonBlankText,
  type PackageMetadata,
  type Release,
} from "./metadata.ts";

const HOOKS = ["preinstall", "install", "postinstall"];
const POINTER_BYTES = 8;
const VERSION_MANIFEST = fields("hasInstallScript", {
  _npmUser: fields("name trustedPublisher"),
  dist: fields("integrity shasum", { attestations: fields("provenance") }),
  scripts: fields(HOOKS.join(" ")),
  dependencies: eachValue(SCALAR),
  optionalDependencies: eachValue(SCALAR),
});

export function createPackumentReader(): MetadataReader {
  const budget = createBudget();
  const versions = new Map<string, Omit<Release, "version" | "publishedAt">>();
  const names = new Set<string>();
  // Thousands of versions share a few lists of dependencies.
  const lists = new Map<string, string[]>();

  function addVersion(manifest: unknown, spelled: string | number): boolean {
    if (!manifest) return false;
    const { dependencies = [], ...release } = parseVersionManifest(fieldsOf(manifest));
    countRelease(budget, [spelled, release]);
    const digest = sha256(JSON.stringify(dependencies), 32);
    if (!lists.has(digest)) {
      // The names are shared too, so a list costs little more than a pointer for each.
      for (const name of dependencies.filter((one) => !names.has(one))) {
        budget.spend(name.length);
        names.add(name);
      }
      budget.spend(dependencies.length * POINTER_BYTES);
      lists.set(digest, dependencies);
    }
    versions.set(String(spelled), { ...release, dependencies: lists.get(digest) });
    return false;
  }

  function finish(body: unknown): PackageMetadata | undefined {
    const times = fieldsOf(fieldsOf(body).time);
    // The registry still responds for a package of which every version was unpublished.
    if (times.unpublished) return undefined;
    const metadata: PackageMetadata = { releases: [], removed: [] };
    for (const spelled of Object.keys(times)) {
      const [version, publishedAt] = [canonicalVersion("npm", spelled), optionalTime(times[spelled])];
      if (version === undefined || publishedAt === undefined) continue;
      const release = versions.get(spelled);
      if (release) metadata.releases.push({ version, publishedAt, ...release });
      else metadata.removed.push(publishedAt);
    }
    return metadata;
  }

  return {
    shape: fields("", { time: eachValue(SCALAR), versions: eachValue(keepIf(VERSION_MANIFEST, addVersion)) }),
    finish,
  };
}

export function parsePackument(body: unknown): PackageMetadata {
  const { shape, finish } = createPackumentReader();
  return finish(prune(body, shape, createBudget())) ?? { releases: [], removed: [] };
}

function parseVersionManifest(manifest: Record<string, unknown>): Omit<Release, "version" | "publishedAt"> {
  const [user, dist, scripts] = [fieldsOf(manifest._npmUser), fieldsOf(manifest.dist), fieldsOf(manifest.scripts)];
  const hooks = HOOKS.filter((hook) => nonBlankText(scripts[hook])).map((hook) => [hook, String(scripts[hook])]);
  return {
    artifacts: parseArtifacts(dist),
    publisher: nonBlankText(user.name),
    // A mirror may keep the flag and drop the scripts.
    scripts: manifest.hasInstallScript && hooks.length === 0 ? undefined : Object.fromEntries(hooks),
    dependencies: Object.keys({ ...fieldsOf(manifest.dependencies), ...fieldsOf(manifest.optionalDependencies) }),
    attested: manifest.dist ? Boolean(fieldsOf(dist.attestations).provenance) : undefined,
    trusted: manifest._npmUser ? Boolean(user.trustedPublisher) : undefined,
  };
}

function parseArtifacts({ integrity, shasum }: Record<string, unknown>): Artifact[] {
  const [, base64] = /\bsha512-([\w+/]{86}==)/.exec(nonBlankText(integrity) ?? "") ?? [];
  if (base64) return [{ algorithm: "sha512", digest: Buffer.from(base64, "base64").toString("hex") }];
  const digest = nonBlankText(shasum)?.toLowerCase() ?? "";
  return /^[\da-f]{40}$/.test(digest) ? [{ algorithm: "sha1", digest }] : [];
}
