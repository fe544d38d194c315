import { cannotRead } from "../../base/files/mod.ts";
import { type SecopsError, visible } from "../../base/mod.ts";
import { redact } from "../../base/redact/mod.ts";
import type { Skip } from "../../contracts/mod.ts";

export type ManifestFormat = "npm" | "pnpm" | "yarn" | "bun" | "requirements" | "poetry" | "uv" | "cyclonedx" | "spdx";

/** Spelled as in the ontology's IDs. A flag is absent when the file does not tell. */
export interface ManifestPackage {
  ecosystem: string;
  name: string;
  /** Undefined when no exact release is named: a range, a git commit, a bare URL. */
  version: string | undefined;
  /** Needed for development only. */
  dev?: boolean;
  /** Asked for by the project itself. */
  direct?: boolean;
}

export interface Manifest {
  format: ManifestFormat;
  packages: ManifestPackage[];
  /** The project that the file describes. */
  root?: { name: string; version: string | undefined };
  skipped: Skip[];
}

/** A package as its file spells it, not yet checked. */
export interface ManifestEntry extends ManifestPackage {
  locator: string;
}

/** What the reader of one format gives. */
export interface ParsedManifest {
  entries: ManifestEntry[];
  root?: { name: unknown; version: unknown };
  skipped?: Skip[];
}

export interface ManifestFile {
  path: string;
  text: string;
}

export const MANIFEST_LIMITS = { mib: 64, entries: 200_000, includes: 100, depth: 32, folders: 100_000, files: 10_000 };

export const TRUNCATED = "the file is cut short or was edited; generate it again";

export function errorAtLine(path: string, line: number, problem: string): SecopsError {
  return cannotRead(path, `line ${line}: ${problem}`);
}

/** For a file that parses but is not whole: the fault is put at its end. */
export function truncatedError({ path, text }: ManifestFile, problem: string): SecopsError {
  return errorAtLine(path, lineAt(text, text.trimEnd().length), `${problem}: ${TRUNCATED}`);
}

export function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let at = text.indexOf("\n"); at >= 0 && at < offset; at = text.indexOf("\n", at + 1)) line++;
  return line;
}

/** A piece of a file, fit for a message. Credentials can sit anywhere in a URL, so none of it is shown. */
export function quoteSafely(text: string): string {
  const bare = text.slice(0, 1000).replace(/\/\/.*/s, "//…");
  return `"${visible(redact(bare.replace(/:[^:@]*@.*/s, ":…")).slice(0, 100))}"`;
}
