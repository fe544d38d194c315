import { MIB, SecopsError } from "../../../base/mod.ts";
import type { EpssRow } from "../write-epss.ts";

/**
 * What a reader finds: parsed JSON (a record, a list of records or a KEV catalogue), a problem, or an EPSS score.
 * `place` names the file, and the line or archive entry in it.
 */
export type ImportItem = { place: string; value: unknown } | { place: string; reason: string } | { epss: EpssRow };

export type ImportItems = Iterable<ImportItem> | AsyncIterable<ImportItem>;

const FILE_ERRORS: Record<string, string> = { ENOENT: "there is no such file or folder", EACCES: "permission denied" };

/** Turns a failure to read into a problem, so that the import goes on. Any other error is a bug, and is thrown again. */
export function toProblem(place: string, error: unknown): ImportItem {
  const { code = "", syscall, message } = error as NodeJS.ErrnoException;
  if (!(error instanceof SecopsError) && !syscall) throw error;
  return { place, reason: FILE_ERRORS[code] ?? message };
}

export function tooLarge(what: string, bytes: number): SecopsError {
  return new SecopsError(`${what} is larger than ${bytes / MIB} MiB`);
}
