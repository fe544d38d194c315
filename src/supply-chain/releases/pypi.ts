/** Reads PyPI's JSON for a project, and asks for a file's provenance. */

import { type Fields, fieldsOf, listOf, MIB } from "../../base/mod.ts";
import { createBudget, eachItem, eachValue, fields, keepIf, prune } from "../../base/parsing/mod.ts";
import { optionalTime } from "../advisories/mod.ts";
import { type FeedContext, FeedError, getJson } from "../feeds/mod.ts";
import {
  canonicalVersion,
  countRelease,
  type MetadataReader,
  nonBlankText,
  type PackageMetadata,
  type Release,
} from "./metadata.ts";

const MAX_ARTIFACTS = 20;

const FILES = eachItem(fields("upload_time_iso_8601 upload_time packagetype filename", { digests: fields("sha256") }));

export function createProjectReader(name: string): MetadataReader {
  const budget = createBudget();
  const listed = new Map<string, Release | undefined>();
  function addRelease(files: unknown, spelled: string | number): boolean {
    const release = parseRelease(name, String(spelled), listOf(files).map(fieldsOf));
    countRelease(budget, [spelled, release]);
    listed.set(String(spelled), release);
    return false;
  }
  const shape = fields("", {
    info: fields("version"),
    urls: FILES,
    releases: eachValue(keepIf(FILES, addRelease)),
    ownership: fields("organization", { roles: eachItem(fields("user")) }),
  });
  return { shape, finish: (body) => toMetadata(fieldsOf(body), name, listed) };
}

export function parsePypiProject(body: unknown, name: string): PackageMetadata {
  const { shape, finish } = createProjectReader(name);
  return finish(prune(body, shape, createBudget())) ?? { releases: [], removed: [] };
}

function toMetadata(project: Fields, name: string, listed: Map<string, Release | undefined>): PackageMetadata {
  const latest = nonBlankText(fieldsOf(project.info).version);
  // `releases` is deprecated. Without it there is still the latest version.
  const fromUrls = latest ? [[latest, parseRelease(name, latest, listOf(project.urls).map(fieldsOf))] as const] : [];
  const releases = [...new Map([...fromUrls, ...listed]).values()].flatMap((release) => release ?? []);
  const { roles, organization } = fieldsOf(project.ownership);
  const owners = [...listOf(roles).map((role) => fieldsOf(role).user), organization].flatMap(
    (owner) => nonBlankText(owner) ?? [],
  );
  return { releases, removed: [], owners: owners.length > 0 ? owners : undefined };
}

function parseRelease(name: string, spelled: string, files: Record<string, unknown>[]): Release | undefined {
  const version = canonicalVersion("pypi", spelled);
  const dates = files.flatMap(
    (file) => optionalTime(file.upload_time_iso_8601) ?? optionalTime(file.upload_time) ?? [],
  );
  if (version === undefined || dates.length === 0) return undefined;
  const digests = new Set(files.map((file) => nonBlankText(fieldsOf(file.digests).sha256)?.toLowerCase() ?? ""));
  const kinds = files.map(({ packagetype }) => packagetype);
  const filename = nonBlankText(files[0]?.filename);
  // A wheel is only unpacked. Without one, the installer runs the project's own build code.
  const built = kinds.includes("sdist") ? { build: "it has no wheel, so installing runs its code" } : undefined;
  return {
    version,
    publishedAt: dates.reduce((a, b) => Math.min(a, b)),
    artifacts: [...digests]
      .filter((digest) => /^[\da-f]{64}$/.test(digest))
      .slice(0, MAX_ARTIFACTS)
      .map((digest) => ({ algorithm: "sha256", digest })),
    scripts: kinds.includes("bdist_wheel") ? {} : built,
    provenancePath:
      filename && /^\w[\w.+!-]*$/.test(filename)
        ? `integrity/${name}/${encodeURIComponent(spelled)}/${filename}/provenance`
        : undefined,
  };
}

/** Sets `attested`. It stays unknown if a mirror does not serve provenance. A temporary failure throws. */
export async function fetchProvenance(context: FeedContext, release: Release): Promise<void> {
  const path = release.provenancePath;
  if (path === undefined || release.attested !== undefined) return;
  try {
    const response = await getJson(context, { path, maxBytes: 4 * MIB });
    release.attested = response.kind === "body" && listOf(fieldsOf(response.body).attestation_bundles).length > 0;
  } catch (error) {
    if (!(error instanceof FeedError && [400, 401, 403, 405, 406, 501].includes(error.status ?? 0))) throw error;
  }
}
