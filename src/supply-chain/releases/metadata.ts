/**
 * A package's metadata, in one shape for every registry. An absent field is unknown, which never counts as a change.
 */

import { ProblemError, UsageError } from "../../base/mod.ts";
import type { Budget, Shape } from "../../base/parsing/mod.ts";
import { type Artifact, REGISTRIES, type Registry } from "../../contracts/mod.ts";
import { parseId } from "../../ontology/mod.ts";

const NAMES: Record<Registry, RegExp> = {
  npm: /^(?=.{1,214}$)(?:@[\w~-][\w.~-]*\/[\w.~-]+|[\w~-][\w.~-]*)$/,
  pypi: /^(?=.{1,214}$)[a-z\d](?:[a-z\d-]*[a-z\d])?$/,
};

export interface PackageName {
  ecosystem: Registry;
  name: string;
}

export interface Release {
  /** As in the ontology's IDs. */
  version: string;
  publishedAt: number;
  artifacts: Artifact[];
  publisher?: string;
  /** The scripts that run when it is installed, by hook. */
  scripts?: Record<string, string>;
  dependencies?: string[];
  /** It has a provenance attestation. */
  attested?: boolean;
  /** It came from a trusted publisher, and not from someone's token. */
  trusted?: boolean;
  /** The path at which to ask for its provenance, if the metadata does not include that. */
  provenancePath?: string;
}

export interface PackageMetadata {
  releases: Release[];
  /** When the versions that have since been removed were published. */
  removed: number[];
  owners?: string[];
}

/** Turns one registry response into metadata, without holding the whole of it. */
export interface MetadataReader {
  shape: Shape;
  /** Takes what `shape` kept. Undefined if the package has been removed. */
  finish(body: unknown): PackageMetadata | undefined;
}

/** Counts a release against the limits on what is kept. It takes about as much memory as ten values. */
export function countRelease(budget: Budget, release: object): void {
  budget.spend(JSON.stringify(release).length, 10);
}

/** Whether the registry allows this name. No other name is ever put into a URL. */
export function isRegistryName({ ecosystem, name }: PackageName): boolean {
  return NAMES[ecosystem].test(name);
}

/** Reads `npm:name`, a package's or a version's ID, or a package URL. */
export function parsePackageName(typed: string): PackageName {
  const [, namespace, key = ""] = /^[^:]+:([^:]+):(.+)$/.exec(canonical(toPackageId(typed.trim())) ?? "") ?? [];
  const ecosystem = REGISTRIES.find((registry) => registry === namespace);
  const name = key.replace(/(?<=.)@.*/, "");
  if (ecosystem && isRegistryName({ ecosystem, name })) return { ecosystem, name };
  throw new UsageError(`Cannot use "${typed}" for a package: expected one like npm:left-pad or pypi:requests.`);
}

function toPackageId(typed: string): string {
  if (/^pkg(?:ver)?:/i.test(typed)) return typed;
  return `pkg:${typed.replace(/^(\w+)\//, "$1:").replace(/(?<=[^:])@.*/, "")}`;
}

function canonical(id: string): string | undefined {
  try {
    return parseId(id).id;
  } catch (error) {
    if (error instanceof ProblemError) return undefined;
    throw error;
  }
}

/** Undefined for a version that is not valid in its ecosystem. */
export function canonicalVersion(ecosystem: Registry, version: string): string | undefined {
  return canonical(`pkgver:${ecosystem}:x@${version}`)?.split("@")[1];
}

export function nonBlankText(value: unknown): string | undefined {
  return typeof value === "string" && value.trim() !== "" ? value : undefined;
}
