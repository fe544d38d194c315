/** Parses a packument, which is npm's full metadata document for a package. */

import { fieldsOf } from "../../base/mod.ts";
import type { Artifact } from "../../contracts/mod.ts";
import { optionalTime } from "../advisories/mod.ts";
import { canonicalVersion, nonBlankText, type PackageMetadata, type Release } from "./metadata.ts";

const HOOKS = ["preinstall", "install", "postinstall"];

export function parsePackument(body: unknown): PackageMetadata {
  const packument = fieldsOf(body);
  const versions = fieldsOf(packument.versions);
  const metadata: PackageMetadata = { releases: [], removed: [] };
  for (const [spelled, date] of Object.entries(fieldsOf(packument.time))) {
    const [version, publishedAt] = [canonicalVersion("npm", spelled), optionalTime(date)];
    if (version === undefined || publishedAt === undefined) continue;
    if (versions[spelled])
      metadata.releases.push({ version, publishedAt, ...parseVersionManifest(fieldsOf(versions[spelled])) });
    else metadata.removed.push(publishedAt);
  }
  return metadata;
}

/** The registry still responds for a package of which every version was unpublished. */
export function isUnpublished(body: unknown): boolean {
  return Boolean(fieldsOf(fieldsOf(body).time).unpublished);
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
