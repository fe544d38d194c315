import { cannotRead, readTextFile } from "../../base/files/mod.ts";
import { errorAtLine, lineAt, MANIFEST_LIMITS, type ManifestFile } from "./manifest.ts";

const CONFLICT = /^(?:<{7}|>{7})(?: |$)|^={7}$/m;

/** Reads a manifest's text, and refuses what is wrong in any format: binary content and unresolved merge conflicts. */
export function readManifestFile(path: string): ManifestFile {
  // Names and versions are ASCII, so a comment in an old code page is no reason to refuse the file.
  const saved = readTextFile(path, { maxMib: MANIFEST_LIMITS.mib, lossy: true });
  // Concatenated files keep their byte order marks, and text pasted from a web page may have no-break spaces.
  const text = saved.replace(/^\uFEFF/gm, "").replaceAll("\u00A0", " ");
  const zero = text.indexOf("\0");
  if (zero >= 0) throw errorAtLine(path, lineAt(text, zero), "it is not text, or it mixes UTF-8 and UTF-16");
  const conflict = CONFLICT.exec(text);
  if (conflict) throw errorAtLine(path, lineAt(text, conflict.index), "a merge conflict is not resolved");
  return { path, text };
}

export function readNonEmptyFile(path: string): ManifestFile {
  const source = readManifestFile(path);
  if (source.text.trim() === "") throw cannotRead(path, "it is empty");
  return source;
}
