import { SecopsError } from "../../../base/mod.ts";
import type { EpssRow } from "../write-epss.ts";

/** What the readers find. A `value` is parsed JSON: a record, a list of them, or a KEV catalogue. */
export type Item = { place: string; value: unknown } | { place: string; reason: string } | { epss: EpssRow };

const UNREADABLE: Record<string, string> = { ENOENT: "there is no such file or folder", EACCES: "permission denied" };

/** The items, and then, if their source turns out to be unreadable, why. */
export function* orProblem(place: string, items: () => Iterable<Item>): Generator<Item> {
  try {
    yield* items();
  } catch (error) {
    const { code = "", syscall, message } = error as NodeJS.ErrnoException;
    if (!(error instanceof SecopsError) && !syscall) throw error;
    yield { place, reason: UNREADABLE[code] ?? message };
  }
}

export function tooLarge(what: string, bytes: number): SecopsError {
  return new SecopsError(`${what} is larger than ${bytes / 2 ** 20} MiB`);
}
