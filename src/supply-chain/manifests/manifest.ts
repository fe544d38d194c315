import { cannotRead } from "../../base/files/mod.ts";
import { countStep } from "../../base/memory/mod.ts";
import { type SecopsError, visible } from "../../base/mod.ts";
import { type Budget, tooMany } from "../../base/parsing/mod.ts";
import { redact } from "../../base/redact/mod.ts";
import type { Skip } from "../../contracts/mod.ts";

/** A package, spelled as in the ontology's IDs. A flag is absent when the file does not say. */
export interface ManifestPackage {
  ecosystem: string;
  name: string;
  /** Undefined when no exact release is named: a range, a git commit, a bare URL. */
  version: string | undefined;
  /** Needed for development only. */
  dev?: boolean;
  /** Declared by the project itself, and not by another dependency. */
  direct?: boolean;
}

/** A package as its file spells it, not yet checked. */
export interface ManifestEntry extends ManifestPackage {
  locator: string;
  /** Where it comes from, if that is not the ecosystem's registry. Advisories about the name then say nothing of it. */
  foreign?: string;
}

/** What the reader of one format returns. */
export interface ParsedManifest {
  /** Read once. A large file's entries would take too much memory as a list. */
  entries: Iterable<ManifestEntry>;
  root?: { name: unknown; version: unknown };
  /** Complete once `entries` has been read. */
  skipped?: Skip[];
}

export interface ManifestFile {
  path: string;
  /** The start of its text, which is all of a file of up to 512 KiB. */
  head: string;
  /** In characters. */
  length: number;
  /** The last line that is not blank, or 0. */
  lastLine: number;
  /** Its text, in pieces that end with a line unless that line is very long. */
  chunks(): Iterable<string>;
  /** Counts what its reader keeps. */
  budget: Budget;
}

export const MANIFEST_LIMITS = {
  mib: 64,
  lineMib: 1,
  entries: 200_000,
  includes: 100,
  depth: 32,
  folders: 100_000,
  files: 10_000,
};

export function checkEntryCount(count: number): void {
  if (count > MANIFEST_LIMITS.entries) throw tooMany(MANIFEST_LIMITS.entries, "entries");
}

export const TRUNCATED = "the file is cut short or was edited; generate it again";

export function errorAtLine(path: string, line: number, problem: string): SecopsError {
  return cannotRead(path, `line ${line}: ${problem}`);
}

/** For a file that parses but is incomplete. The error is reported at its last line. */
export function truncatedError({ path, lastLine }: ManifestFile, problem: string): SecopsError {
  return errorAtLine(path, lastLine, `${problem}: ${TRUNCATED}`);
}

export function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let at = text.indexOf("\n"); at >= 0 && at < offset; at = text.indexOf("\n", at + 1)) line++;
  return line;
}

/** Quotes a piece of a file for a message. Credentials can be anywhere in a URL, so no part of one is shown. */
export function quoteSafely(text: string): string {
  // Every reader calls this for each entry.
  countStep();
  const bare = text.slice(0, 1000).replace(/\/\/.*/s, "//…");
  return `"${visible(redact(bare.replace(/:[^:@]*@.*/s, ":…")).slice(0, 100))}"`;
}
