export const MIB = 1024 * 1024;

/** Stands where something was left out of a large record. */
export const CUT_MARK = "[cut by secops]";

/** Documented limits. Input that exceeds one is reported, never silently ignored. */
export const LIMITS = {
  /** One transcript record. */
  recordBytes: 64 * MIB,
  /** A larger record is shortened before it is parsed, to about `recordBudget` in memory. */
  wholeRecordBytes: 2 * MIB,
  recordBudget: 16 * MIB,
  /** One command, script or inline program that is analysed. */
  commandLength: MIB,
  /** Shells, substitutions and wrappers inside one another. */
  nesting: 16,
  /** The redacted text kept of a call or a prompt. */
  summaryLength: 2000,
  /** Event time without a match that ends a finding's episode. */
  episodeGapMs: 30 * 60_000,
} as const;
