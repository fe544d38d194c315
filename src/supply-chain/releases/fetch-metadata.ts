/** Fetches a package's metadata, which can exceed 100 MB. Each version is reduced to a `Release` as it arrives. */
import { MIB } from "../../base/mod.ts";
import { type FeedContext, type FeedResponse, getJson } from "../feeds/mod.ts";
import type { PackageMetadata, PackageName } from "./metadata.ts";
import { createPackumentReader } from "./npm.ts";
import { createProjectReader } from "./pypi.ts";

const MAX_BYTES = 1024 * MIB;

export async function fetchMetadata(
  context: FeedContext,
  { ecosystem, name }: PackageName,
  etag: string | null | undefined,
): Promise<FeedResponse<PackageMetadata>> {
  const path = ecosystem === "npm" ? name.replace("/", "%2f") : `pypi/${name}/json`;
  const { shape, finish } = ecosystem === "npm" ? createPackumentReader() : createProjectReader(name);
  const response = await getJson(context, { path, etag, shape, maxBytes: MAX_BYTES });
  if (response.kind !== "body") return response;
  const body = finish(response.body);
  return body ? { ...response, body } : { kind: "missing" };
}
