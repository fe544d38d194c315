/**
 * A kind of well-known file: its classes, its name in plain words, and where it lies. A pattern starts at the root
 * (`/`), at any home folder (`~/`), or anywhere (`*` alone before the first slash). It covers what is under it too,
 * unless it ends in `$`. `*` stays within one name, and `+` stands for a space. Letter case is ignored.
 */
export type PathEntry = readonly [classes: string, label: string, patterns: string];
