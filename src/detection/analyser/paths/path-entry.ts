import type { EffectClass } from "../../../contracts/mod.ts";
import type { RuntimePathRole } from "../runtime-profile.ts";

/**
 * A kind of well-known file: its classes, its name in plain words, and where it is. That is either a list of patterns
 * separated by spaces, or a role, for which the runtimes' profiles supply the patterns.
 *
 * A pattern starts at the root (`/`), at any home folder (`~/`), or anywhere (`*` alone before the first slash).
 * It also covers everything under it, unless it ends in `$`. `*` matches within one name, and `+` stands for a space.
 * Letter case is ignored.
 */
export type PathEntry = readonly [
  classes: readonly EffectClass[],
  label: string,
  patterns: string | { role: RuntimePathRole },
];
